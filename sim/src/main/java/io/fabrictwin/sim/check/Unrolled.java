package io.fabrictwin.sim.check;

import io.fabrictwin.model.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A plan with every op spelled out, which the machine, the proof and the search all read. */
final class Unrolled {
    /** One rank's buffer. */
    record Region(int rank, int buffer) {}

    final Plan plan;
    final List<Track> tracks = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();
    final List<Post> posts = new ArrayList<>();
    final List<Flag> flags = new ArrayList<>();
    final List<Queue> queues = new ArrayList<>();

    /** Numbers the buffers that are allocated or freed. */
    final Map<Region, Integer> lifetimes = new LinkedHashMap<>();

    /** The most round marks of any lane. */
    int rounds;

    boolean hasRelaxedNotify;

    /** Whether an op reads one row over and over, in place of data that has too many slices to list. */
    boolean hasStandIn;

    Unrolled(Plan plan) {
        this.plan = plan;
    }

    /** Whether the order in which lanes reach a send queue can differ. */
    boolean sharesQueues() {
        return queues.stream().anyMatch(queue -> queue.users.size() > 1);
    }

    boolean isCut() {
        return tracks.stream().anyMatch(Track::isCut);
    }

    Stream<Step.Wait> waits() {
        return steps.stream().filter(Step.Wait.class::isInstance).map(Step.Wait.class::cast);
    }
}
