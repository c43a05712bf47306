package io.fabrictwin.sim.state;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.sim.event.Clock;

/** A worker that can wait for a {@link RankFlag}. */
public abstract class FlagWaiter extends Worker {
    protected FlagWaiter(Clock clock) {
        super(clock);
    }

    /** The wait that it is in. */
    protected abstract Op awaited();
}
