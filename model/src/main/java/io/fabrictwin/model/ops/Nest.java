package io.fabrictwin.model.ops;

import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A script of turns that are scripts themselves, all of one size and shape. */
record Nest(long size, long opsPerTurn, LongFunction<Script> turn) implements Script {
    @Override
    public void op(long index, Op op) {
        turn.apply(index / opsPerTurn).op(index % opsPerTurn, op);
    }

    /** If a whole turn has no such stretch, then no later one has. */
    @Override
    public @Nullable SteadyStretch nextSteady(long index, long leastTurns) {
        long first = index - index % opsPerTurn;
        for (long start = first; start < Math.min(size, first + 2 * opsPerTurn); start += opsPerTurn) {
            SteadyStretch found = turn.apply(start / opsPerTurn).nextSteady(Math.max(0, index - start), leastTurns);
            if (found != null) {
                return found.after(start);
            }
        }
        return null;
    }
}
