package io.fabrictwin.sim.state;

import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import org.jspecify.annotations.Nullable;

/** A notify on its way to a flag. */
@SuppressWarnings("NullAway.Init") // It is pooled, and of() sets its fields before each use.
final class PendingNotify extends Timer {
    long arrival;
    long amount;

    @Nullable
    PendingNotify next;

    private final ClusterState state;
    private final CriticalPath criticalPath = new CriticalPath();
    private RankFlag flag;
    private boolean stores;

    PendingNotify(ClusterState state) {
        this.state = state;
    }

    PendingNotify of(RankFlag flag, long arrival, long amount, boolean stores, CriticalPath sender) {
        this.flag = flag;
        this.arrival = arrival;
        this.amount = amount;
        this.stores = stores;
        criticalPath.copy(sender);
        return this;
    }

    @Override
    protected void fire() {
        criticalPath.reach(arrival, Cause.LATENCY);
        flag.raise(amount, stores, criticalPath);
        state.notifies.give(this);
    }
}
