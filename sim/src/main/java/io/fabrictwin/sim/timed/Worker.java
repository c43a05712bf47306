package io.fabrictwin.sim.timed;

import io.fabrictwin.sim.event.Actor;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.Trail;
import org.jspecify.annotations.Nullable;

/** An actor that can wait for something, and that keeps the critical path which led to it. */
abstract class Worker extends Actor {
    final Trail trail = new Trail();
    /** The next in the one list that it waits in. */
    @Nullable
    Worker nextWaiter;

    Worker(Clock clock) {
        super(clock);
    }

    /** Returns true if no time has to pass; otherwise it acts again afterwards. */
    final boolean spend(long delay, Cause cause) {
        if (delay <= 0) {
            return true;
        }
        clock.after(delay, this);
        trail.reach(clock.now() + delay, cause);
        return false;
    }

    final void release(Trail by) {
        trail.follow(by);
        clock.wake(this);
    }

    static void releaseAll(@Nullable Worker first, Trail by) {
        for (Worker worker = first; worker != null; worker = worker.nextWaiter) {
            worker.release(by);
        }
    }
}
