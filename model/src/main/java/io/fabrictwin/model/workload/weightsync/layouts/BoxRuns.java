package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import java.util.ArrayList;
import java.util.List;

/**
 * A box of a stack, and the same again for later experts: as a bucket takes the same local experts from each rank of an
 * expert-parallel group.
 *
 * @param step how many experts each run lies after the one before
 */
public record BoxRuns(TensorStack stack, TensorBox first, int runs, long step) {
    public TensorBox run(long index) {
        return first.with(first.layers(), first.experts().shift(index * step));
    }

    public long bytes() {
        return first.bytes(stack) * runs;
    }

    /** Which of these runs has the other's first. */
    public long indexOf(BoxRuns inner) {
        return (inner.first.experts().from() - first.experts().from()) / step;
    }

    /** What of these lies in a box: the runs that lie wholly among its experts, and any cut ones at both ends. */
    public List<BoxRuns> within(TensorBox held) {
        if (!held.layers().overlaps(first.layers())) {
            return List.of();
        }
        List<BoxRuns> inside = new ArrayList<>(1);
        long index = Math.max(
                0, Math.floorDiv(held.experts().from() - first.experts().to(), step) + 1);
        while (index < runs && run(index).overlaps(held)) {
            TensorBox run = run(index);
            TensorBox cut = run.intersect(held);
            long alike = cut.experts().equals(run.experts())
                    ? Math.min(
                            runs - index, (held.experts().to() - run.experts().to()) / step + 1)
                    : 1;
            inside.add(new BoxRuns(stack, cut, (int) alike, step));
            index += alike;
        }
        return inside;
    }
}
