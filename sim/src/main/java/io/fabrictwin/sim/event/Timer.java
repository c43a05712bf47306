package io.fabrictwin.sim.event;

import org.jspecify.annotations.Nullable;

/** Something that happens at a set time. Timers are linked into the event queue and reused, so an event allocates nothing. */
public abstract class Timer {
    @Nullable
    Instant instant;

    @Nullable
    Timer before;

    @Nullable
    Timer after;

    public static Timer of(Runnable action) {
        return new Timer() {
            @Override
            protected void fire() {
                action.run();
            }
        };
    }

    /** Timers of one instant fire in no particular order, so their effects must commute. */
    protected abstract void fire();

    public final boolean isPending() {
        return instant != null;
    }
}
