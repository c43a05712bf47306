package io.fabrictwin.sim.event;

import java.util.function.Consumer;
import nl.tudelft.simulation.dsol.formalisms.eventscheduling.SimEventInterface;
import org.jspecify.annotations.Nullable;

/** One DSOL event: the timers that are due at one time. Ranks in lock step therefore share one entry of the heap. */
final class Instant implements SimEventInterface<Long> {
    long time;

    /** Whether it is in the event queue's heap. */
    boolean listed;

    private final Consumer<Instant> executor;
    private @Nullable Timer first;
    private @Nullable Timer last;

    Instant(Consumer<Instant> executor) {
        this.executor = executor;
    }

    @Nullable
    Timer first() {
        return first;
    }

    void add(Timer timer) {
        timer.instant = this;
        timer.before = last;
        if (last == null) {
            first = timer;
        } else {
            last.after = timer;
        }
        last = timer;
    }

    void remove(Timer timer) {
        Timer before = timer.before;
        Timer after = timer.after;
        if (before == null) {
            first = after;
        } else {
            before.after = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.before = before;
        }
        timer.instant = null;
        timer.before = null;
        timer.after = null;
    }

    boolean isEmpty() {
        return first == null;
    }

    @Override
    public void execute() {
        executor.accept(this);
    }

    void fireTimers() {
        for (Timer timer = first; timer != null; timer = first) {
            remove(timer);
            timer.fire();
        }
    }

    @Override
    public Long getAbsoluteExecutionTime() {
        return time;
    }

    @Override
    public short getPriority() {
        return NORMAL_PRIORITY;
    }

    /** DSOL orders events of one time by this. The timers of an instant commute, so it may be any. */
    @Override
    public long getId() {
        return time;
    }
}
