package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.workload.PlanBuilder;

/** What a {@link Cut.Streamed} moves in place of the data: one element, read over and over, into a cell for each writer. */
record StandIn(int buffer) {
    static final StandIn NONE = new StandIn(Op.NONE);

    static StandIn of(PlanBuilder plan, String name, int writers) {
        return new StandIn(plan.buffer("stand-in " + name, (writers + 1L) * Part.ELEMENT));
    }

    /** Points an op's ranges here. They keep their ranks and sizes. */
    void cover(Op op, int writer) {
        cover(op.source(), 0);
        cover(op.addend(), 0);
        cover(op.target(), writer + 1);
    }

    private void cover(Range range, int cell) {
        if (!range.isEmpty()) {
            long rows = range.bytes() / Part.ELEMENT;
            range.set(range.rank(), buffer, (long) cell * Part.ELEMENT, Part.ELEMENT)
                    .strided(rows, 0);
        }
    }
}
