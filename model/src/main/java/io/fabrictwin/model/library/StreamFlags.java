package io.fabrictwin.model.library;

import io.fabrictwin.model.workload.PlanBuilder;
import java.util.List;

/** The flags by which a rank's streams start their kernels, see them end, and tell each other of events. */
record StreamFlags(int first) {
    private static final List<String> ROLES = List.of("kernels launched", "blocks finished", "events");

    static StreamFlags of(PlanBuilder plan, List<String> streams) {
        return new StreamFlags(plan.flags(
                streams.size() * ROLES.size(),
                i -> ROLES.get(i % ROLES.size()) + " on " + streams.get(i / ROLES.size())));
    }

    int launched(int stream) {
        return first + stream * ROLES.size();
    }

    int finished(int stream) {
        return launched(stream) + 1;
    }

    int events(int stream) {
        return launched(stream) + 2;
    }
}
