package io.fabrictwin.sim.timed;

import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.Trail;

/** A notify on its way to a flag. */
final class Notice extends Timer {
    final Trail trail = new Trail();
    int rank;
    int flag;
    boolean stores;
    long value;
    int job;

    private final Machine machine;

    Notice(Machine machine) {
        this.machine = machine;
    }

    void send(LaneRun from, int to, long arrival) {
        rank = to;
        flag = from.op.signal();
        stores = from.op.isStore();
        value = from.op.value();
        job = from.lane.job();
        trail.copy(from.trail);
        trail.reach(arrival, Cause.LATENCY);
        machine.clock.at(arrival, this);
    }

    @Override
    protected void fire() {
        Rank target = machine.ranks[rank];
        target.set(flag, stores ? value : target.flags[flag] + 1, trail);
        machine.jobs[job].extend(machine.time(), trail);
        machine.notices.give(this);
    }
}
