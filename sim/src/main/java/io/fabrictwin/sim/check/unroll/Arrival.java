package io.fabrictwin.sim.check.unroll;

import org.jspecify.annotations.Nullable;

/**
 * A raise of a flag that lands in a move of its own: a direct store that is still in its lane's store buffer, or a put's
 * signal that software holds back behind earlier puts.
 */
public final class Arrival implements Agent {
    /** Its place among all arrivals. */
    public final int number;

    /** A notify or a post. */
    public final LaneStep step;

    public final Flag flag;

    /** The lane's direct raise of this flag before this one. Stores to one place keep their order. */
    public final @Nullable Arrival previous;

    Arrival(int number, LaneStep step, Flag flag, @Nullable Arrival previous) {
        this.number = number;
        this.step = step;
        this.flag = flag;
        this.previous = previous;
    }
}
