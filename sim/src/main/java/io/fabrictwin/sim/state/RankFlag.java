package io.fabrictwin.sim.state;

import io.fabrictwin.sim.flow.CriticalPath;
import org.jspecify.annotations.Nullable;

/**
 * One signal or counter of one rank. A notify needs an event only if somebody waits while it is on its way. Most credits
 * come back long before they are wanted, so they are only listed here, and added when the flag is next looked at.
 */
public final class RankFlag {
    private final ClusterState state;
    private long value;
    private long awaitedAt = -1;
    private @Nullable FlagWaiter waiting;

    /** Notifies that have no timer. There are none while somebody waits. */
    private @Nullable PendingNotify untimed;

    RankFlag(ClusterState state) {
        this.state = state;
    }

    /** What it holds, apart from notifies that nobody has looked for. That is all of it while a lane waits. */
    public long value() {
        return value;
    }

    /** When a lane last began to wait for it; -1 if none has. */
    public long awaitedAt() {
        return awaitedAt;
    }

    /** The most that it can grow by and release nobody. */
    public long headroom() {
        long least = Long.MAX_VALUE;
        for (FlagWaiter lane = waiting; lane != null; lane = (FlagWaiter) lane.nextWaiter) {
            least = Math.min(least, lane.awaited().value() - value - 1);
        }
        return Math.max(0, least);
    }

    /** Returns whether the lane passes. If not, it acts again once it would. */
    public boolean await(FlagWaiter lane) {
        awaitedAt = state.clock.now();
        addArrived();
        if (lane.awaited().passes(value)) {
            return true;
        }
        for (; untimed != null; untimed = untimed.next) {
            state.clock.at(untimed.arrival, untimed);
        }
        lane.nextWaiter = waiting;
        waiting = lane;
        return false;
    }

    /** Adds the amount, or stores it. */
    public void raise(long amount, boolean stores, CriticalPath by) {
        addArrived();
        value = stores ? amount : value + amount;
        FlagWaiter lane = waiting;
        waiting = null;
        while (lane != null) {
            FlagWaiter next = (FlagWaiter) lane.nextWaiter;
            if (lane.awaited().passes(value)) {
                lane.release(by);
            } else {
                lane.nextWaiter = waiting;
                waiting = lane;
            }
            lane = next;
        }
    }

    /** As {@link #raise}, at a time that may be later. */
    public void raiseAt(long arrival, long amount, boolean stores, CriticalPath by) {
        if (arrival == state.clock.now()) {
            raise(amount, stores, by);
            return;
        }
        addArrived();
        PendingNotify notify = state.notifies.take().of(this, arrival, amount, stores, by);
        // The list stays short, since a lane that notifies in a burst would otherwise search it each time.
        if (waiting != null || stores || (untimed != null && untimed.next != null)) {
            state.clock.at(arrival, notify);
        } else {
            notify.next = untimed;
            untimed = notify;
        }
    }

    private void addArrived() {
        PendingNotify notify = untimed;
        untimed = null;
        while (notify != null) {
            PendingNotify next = notify.next;
            if (notify.arrival <= state.clock.now()) {
                value += notify.amount;
                state.notifies.give(notify);
            } else {
                notify.next = untimed;
                untimed = notify;
            }
            notify = next;
        }
    }
}
