package io.fabrictwin.sim.state;

import io.fabrictwin.sim.event.Actor;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import org.jspecify.annotations.Nullable;

/** An actor that can wait for something, and that keeps the critical path which led to it. */
public abstract class Worker extends Actor {
    public final CriticalPath criticalPath = new CriticalPath();

    /** The next in the one list that it waits in. */
    @Nullable
    Worker nextWaiter;

    protected Worker(Clock clock) {
        super(clock);
    }

    /** Returns true if no time has to pass; otherwise it acts again afterwards. */
    public final boolean spend(long delay, Cause cause) {
        if (delay <= 0) {
            return true;
        }
        long end = clock.later(delay);
        clock.at(end, this);
        criticalPath.reach(end, cause);
        return false;
    }

    /** Joins the front of a list of waiting workers, and returns the new list. */
    public final Worker waitBefore(@Nullable Worker list) {
        nextWaiter = list;
        return this;
    }

    final void release(CriticalPath by) {
        criticalPath.follow(by);
        clock.wake(this);
    }

    public static void releaseAll(@Nullable Worker list, CriticalPath by) {
        for (Worker worker = list; worker != null; worker = worker.nextWaiter) {
            worker.release(by);
        }
    }
}
