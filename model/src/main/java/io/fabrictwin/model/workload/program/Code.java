package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Ops as a user wrote them, for whichever rank runs them. A repeat is never unrolled. */
record Code(long size, Body body) {
    @FunctionalInterface
    interface Body {
        void fill(int rank, long index, Op op);
    }

    Script at(int rank) {
        return Script.times(size, (index, op) -> body.fill(rank, index, op));
    }

    static Code sequence(List<Code> parts) {
        Code[] filled = parts.stream().filter(part -> part.size() > 0).toArray(Code[]::new);
        long[] starts = new long[filled.length + 1];
        for (int i = 0; i < filled.length; i++) {
            starts[i + 1] = Math.addExact(starts[i], filled[i].size());
        }
        return new Code(starts[filled.length], (rank, index, op) -> {
            int found = Arrays.binarySearch(starts, index);
            int part = found >= 0 ? found : -found - 2;
            filled[part].body().fill(rank, index - starts[part], op);
        });
    }

    /** @param takenPerTurn what one turn's waits take of each flag, by which the next turn's totals are higher */
    Code repeated(long times, Map<Integer, Long> takenPerTurn) {
        return new Code(Math.multiplyExact(size, times), (rank, index, op) -> {
            body.fill(rank, index % size, op);
            if (op.kind() == OpKind.WAIT) {
                boolean exact = op.isExact();
                long earlier = index / size * takenPerTurn.getOrDefault(op.signal(), 0L);
                op.await(op.signal(), op.value() + earlier).exact(exact);
            }
        });
    }
}
