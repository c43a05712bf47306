package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.Optional;

/** A program's contexts. How many it has is known only once every lane has been expanded. */
final class GinContexts {
    static final int MOST = 1024;

    private int count;
    private int first;
    private boolean connected;

    /** The plan's index of the context with this number. */
    int index(long number) {
        if (!connected) {
            count = Math.max(count, (int) number + 1);
        }
        return first + (int) number;
    }

    /** Lower contexts are connected too, since a context's number decides its NIC and pipeline. */
    Optional<Transport> connect(PlanBuilder plan) {
        connected = true;
        if (count == 0) {
            return Optional.empty();
        }
        Transport transport = plan.ginTransport();
        first = plan.ginContexts(count, transport);
        return Optional.of(transport);
    }
}
