package io.fabrictwin.model.ops;

import io.fabrictwin.model.Api;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A lane's ops, each computed from its index when an engine asks. Scripts hold no state and suit any thread. */
@Api({"of", "times", "sequence"})
public interface Script {
    /** No ops at all. */
    Script EMPTY = times(0, (index, op) -> op.skip());

    long size();

    /** Fills {@code op} with the op at {@code index}. */
    void op(long index, Op op);

    /** The same ops for one reader on one thread, quickest when they are read in order. */
    default Script cursor() {
        return new Cursor(this);
    }

    /**
     * The same ops, with a promise that lets the simulator skip turns unread. Each turn repeats the one before: the same
     * kinds, peers, contexts and flags, about the same sizes, and totals that grow by a constant. Offsets are free. Lanes
     * that signal each other must mean the same by a turn, such as one step of a ring.
     */
    default Script steady(long opsPerTurn) {
        return size() == 0 ? this : new SteadyScript(this, opsPerTurn, false);
    }

    /** As {@link #steady}, and from the second turn on the sizes, rates and times are exactly the same too. */
    default Script identical(long opsPerTurn) {
        return size() == 0 ? this : new SteadyScript(this, opsPerTurn, true);
    }

    /**
     * The first {@linkplain #steady steady} stretch that has at least so many whole turns from {@code index} on. Of nested
     * stretches the outer comes first. A script that wraps another forwards this.
     */
    default @Nullable SteadyStretch nextSteady(long index, long leastTurns) {
        return null;
    }

    /** Where the op at an index was written, such as "line 12, k = 3"; empty if nowhere. A wrapper forwards this. */
    default String origin(long index) {
        return "";
    }

    /** Computes the op at an index. */
    @Api("fill")
    @FunctionalInterface
    interface Step {
        void fill(long index, Op op);
    }

    /** Computes the op at an index of one turn of a loop. */
    @FunctionalInterface
    interface LoopStep {
        void fill(long turn, int index, Op op);
    }

    static Script of(Consumer<Op> only) {
        return times(1, (index, op) -> only.accept(op));
    }

    static Script times(long size, Step step) {
        return new Indexed(size, step);
    }

    static Script loop(long turns, int opsPerTurn, LoopStep step) {
        return new Loop(Math.multiplyExact(turns, opsPerTurn), opsPerTurn, step);
    }

    /** Each step makes one op of a turn, and takes the turn for its index. */
    static Script loop(long turns, List<Step> body) {
        return new Body(Math.multiplyExact(turns, body.size()), body.toArray(Step[]::new));
    }

    /** Turns that are scripts of one size, each made when it is read. */
    static Script nest(long turns, LongFunction<Script> turn) {
        long opsPerTurn = turns == 0 ? 0 : turn.apply(0).size();
        return opsPerTurn == 0 ? sequence() : new Nest(Math.multiplyExact(turns, opsPerTurn), opsPerTurn, turn);
    }

    static Script sequence(Script... parts) {
        return sequence(List.of(parts));
    }

    static Script sequence(List<Script> parts) {
        return Sequence.of(parts);
    }

    record Indexed(long size, Step step) implements Script {
        @Override
        public void op(long index, Op op) {
            step.fill(index, op);
        }
    }
}
