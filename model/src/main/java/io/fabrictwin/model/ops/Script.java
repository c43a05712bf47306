package io.fabrictwin.model.ops;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A lane's ops, each computed from its index when an engine asks. Scripts hold no state and suit any thread. */
public interface Script {
    long size();

    /** Fills {@code op} with the op at {@code index}. */
    void op(long index, Op op);

    /** Computes the op at an index. */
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
        return times(
                Math.multiplyExact(turns, opsPerTurn),
                (index, op) -> step.fill(index / opsPerTurn, (int) (index % opsPerTurn), op));
    }

    static Script sequence(Script... parts) {
        return sequence(List.of(parts));
    }

    static Script sequence(List<Script> parts) {
        Script[] scripts = parts.stream().filter(part -> part.size() > 0).toArray(Script[]::new);
        long[] starts = new long[scripts.length + 1];
        for (int i = 0; i < scripts.length; i++) {
            starts[i + 1] = Math.addExact(starts[i], scripts[i].size());
        }
        return times(starts[scripts.length], (index, op) -> {
            int found = Arrays.binarySearch(starts, index);
            int part = found >= 0 ? found : -found - 2;
            scripts[part].op(index - starts[part], op);
        });
    }

    record Indexed(long size, Step step) implements Script {
        @Override
        public void op(long index, Op op) {
            step.fill(index, op);
        }
    }
}
