package io.fabrictwin.sim.timed;

import io.fabrictwin.sim.flow.Trail;
import org.jspecify.annotations.Nullable;

/** One rank's signals and counters, its contexts and its proxy thread. */
final class Rank {
    final int id;
    final long[] flags;
    final @Nullable ContextQueues[] contexts;

    @Nullable
    Proxy proxy;

    private final Machine machine;
    private final @Nullable LaneRun[] waiting;

    Rank(Machine machine, int id) {
        this.machine = machine;
        this.id = id;
        flags = new long[machine.plan.flags().size()];
        waiting = new LaneRun[flags.length];
        contexts = new ContextQueues[machine.plan.contexts().size()];
    }

    void await(int flag, LaneRun lane) {
        lane.nextWaiter = waiting[flag];
        waiting[flag] = lane;
    }

    void add(int flag, Trail by) {
        set(flag, flags[flag] + 1, by);
    }

    void set(int flag, long value, Trail by) {
        flags[flag] = value;
        LaneRun lane = waiting[flag];
        waiting[flag] = null;
        while (lane != null) {
            LaneRun next = (LaneRun) lane.nextWaiter;
            if (lane.passes(value)) {
                lane.release(by);
            } else {
                await(flag, lane);
            }
            lane = next;
        }
    }

    ContextQueues context(int index) {
        ContextQueues context = contexts[index];
        if (context == null) {
            context = new ContextQueues(machine, this, index);
            contexts[index] = context;
        }
        return context;
    }

    Proxy proxy() {
        if (proxy == null) {
            proxy = new Proxy(machine.clock);
        }
        return proxy;
    }
}
