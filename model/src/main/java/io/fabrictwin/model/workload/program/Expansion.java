package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One lane's statements, with their branches taken and their indexed loops unrolled. Ops are still made as they are read. */
sealed interface Expansion extends Script {
    /** Fills the op, and returns whether it is a wait whose total grows with each turn of an enclosing repeat. */
    boolean fill(long index, Op op);

    @Override
    default void op(long index, Op op) {
        fill(index, op);
    }

    /**
     * An action for {@code size} peers in a row.
     *
     * @param total of a wait that counts
     */
    record Ops(Statement.Action action, Bindings bindings, long size, long total) implements Expansion {
        @Override
        public boolean fill(long index, Op op) {
            action.filler().fill(bindings, action.peer().of(bindings, index), op);
            if (action.counts()) {
                op.total(total);
            }
            return action.counts();
        }

        @Override
        public String origin(long index) {
            return action.place(bindings);
        }
    }

    /** An action for one peer, in the ops that it becomes in a buffer with tags. */
    record Tagged(Statement.Action action, Bindings bindings, int peer, long size, TagCells cells)
            implements Expansion {
        @Override
        public boolean fill(long index, Op op) {
            action.filler().fill(bindings, peer, op);
            cells.lower(op, action.tag() == null ? 0 : action.tag().at(bindings), (int) index);
            return false;
        }

        @Override
        public String origin(long index) {
            return action.place(bindings);
        }
    }

    /**
     * A loop that does not use its index, and so is never unrolled.
     *
     * @param takenPerTurn what one turn's waits take of each flag, by which the next turn's totals are higher
     */
    record Repeat(String name, Expansion body, long size, Map<Integer, Long> takenPerTurn) implements Expansion {
        @Override
        public boolean fill(long index, Op op) {
            boolean counts = body.fill(index % body.size(), op);
            if (counts) {
                op.total(op.value() + index / body.size() * takenPerTurn.getOrDefault(op.signal(), 0L));
            }
            return counts;
        }

        @Override
        public String origin(long index) {
            return body.origin(index % body.size()) + ", " + name + " = " + index / body.size();
        }
    }

    /** Parts, none of them empty, one after another. */
    final class Series implements Expansion {
        private final Expansion[] parts;
        private final long[] starts;

        Series(List<Expansion> list) {
            parts = list.toArray(Expansion[]::new);
            starts = new long[parts.length + 1];
            for (int i = 0; i < parts.length; i++) {
                starts[i + 1] = Math.addExact(starts[i], parts[i].size());
            }
        }

        @Override
        public long size() {
            return starts[parts.length];
        }

        @Override
        public boolean fill(long index, Op op) {
            int part = partAt(index);
            return parts[part].fill(index - starts[part], op);
        }

        @Override
        public String origin(long index) {
            int part = partAt(index);
            return parts[part].origin(index - starts[part]);
        }

        private int partAt(long index) {
            int found = Arrays.binarySearch(starts, index);
            return found >= 0 ? found : -found - 2;
        }
    }
}
