package io.fabrictwin.sim.event;

import org.jspecify.annotations.Nullable;

/** Something that happens at a set time. Timers are linked into the agenda and reused, so an event allocates nothing. */
public abstract class Timer {
    @Nullable
    Instant instant;

    @Nullable
    Timer before;

    @Nullable
    Timer after;

    /** Timers of one instant fire in no particular order, so their effects must commute. */
    protected abstract void fire();

    public final boolean isPending() {
        return instant != null;
    }

    /** When it fires; -1 if it is not pending. */
    public final long due() {
        return instant == null ? -1 : instant.time;
    }
}
