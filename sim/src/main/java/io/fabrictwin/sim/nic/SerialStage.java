package io.fabrictwin.sim.nic;

import io.fabrictwin.sim.event.Clock;

/** What works on WQEs one after another, in the order in which they come: a uDMA pipeline, or a proxy thread. */
final class SerialStage {
    private final Clock clock;
    private long busyUntil;
    private long worked;

    SerialStage(Clock clock) {
        this.clock = clock;
    }

    /**
     * A queue pair's use of the stage. A bundle goes on after one member's turn: real channels fall into a file at their first
     * hop, and do not wait for each other again at every later one. The others keep the stage busy after it, unless they may
     * run ahead and it has been idle for long enough since their last turn.
     */
    final class User {
        private final long cost;
        private final long othersCost;
        private final boolean drifts;
        private long idleBefore = Long.MAX_VALUE;

        User(long cost, int members, boolean drifts) {
            this.cost = cost;
            this.drifts = drifts;
            othersCost = (members - 1) * cost;
        }

        /** Returns when a WQE that comes now is through. */
        long take() {
            long done = clock.later(Math.max(0, busyUntil - clock.now()) + cost);
            worked += cost;
            long ahead = drifts ? Math.min(othersCost, Math.max(0, done - worked - idleBefore)) : 0;
            worked += othersCost;
            busyUntil = done + othersCost - ahead;
            idleBefore = busyUntil - worked;
            return done;
        }
    }
}
