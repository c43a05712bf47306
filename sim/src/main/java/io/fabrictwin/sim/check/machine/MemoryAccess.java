package io.fabrictwin.sim.check.machine;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step's use of {@code rows} runs of bytes in a buffer. An alloc or a free counts as a write of all of it. */
public record MemoryAccess(
        LaneStep step, int rank, int buffer, boolean writes, long start, long rowBytes, long rows, long stride) {
    /** A step's reads, and then its writes. */
    public static List<MemoryAccess> of(LaneStep step, Op scratch) {
        List<MemoryAccess> accesses = new ArrayList<>();
        if (step instanceof PostedWqe post && post.wqe.bytes() > 0) {
            Op op = step.op(scratch);
            addPiece(accesses, post, op.source(), false);
            addPiece(accesses, post, op.target(), true);
        } else if (step instanceof LaneStep.Touch touch) {
            Op op = step.op(scratch);
            if (touch.lifetime != Op.NONE) {
                return List.of(new MemoryAccess(
                        step, op.target().rank(), op.target().buffer(), true, 0, Long.MAX_VALUE, 1, Long.MAX_VALUE));
            }
            add(accesses, step, op.source(), op.legs(), false);
            add(accesses, step, op.addend(), 1, false);
            add(accesses, step, op.target(), op.kind() == OpKind.REDUCE ? 1 : op.legs(), true);
        }
        return accesses;
    }

    private static void add(List<MemoryAccess> accesses, LaneStep step, Range range, int legs, boolean writes) {
        boolean dense = range.rows() == 1 || range.stride() <= range.rowBytes();
        for (int leg = 0; leg < legs && !range.isEmpty(); leg++) {
            accesses.add(new MemoryAccess(
                    step,
                    range.rank(leg),
                    range.buffer(),
                    writes,
                    range.offset(leg),
                    dense ? range.extent() : range.rowBytes(),
                    dense ? 1 : range.rows(),
                    dense ? range.extent() : range.stride()));
        }
    }

    /** Each WQE of a split, strided range stands for all of it. */
    private static void addPiece(List<MemoryAccess> accesses, PostedWqe post, Range range, boolean writes) {
        if (range.isEmpty() || range.bytes() != range.extent()) {
            add(accesses, post, range, 1, writes);
        } else {
            long bytes = post.wqe.bytes();
            accesses.add(new MemoryAccess(
                    post, range.rank(), range.buffer(), writes, range.offset() + post.wqe.offset(), bytes, 1, bytes));
        }
    }

    public long end() {
        return start + (rows - 1) * stride + rowBytes;
    }

    public UnrolledPlan.Region region() {
        return new UnrolledPlan.Region(rank, buffer);
    }

    /** The step whose end, or whose landing or completion, ends the access. */
    public LaneStep closer() {
        return step instanceof LaneStep.Touch touch && writes && (touch.overtaken || rank != step.lane.rank)
                ? touch.fence
                : step;
    }

    /** The flag that rides in a write, and whose landing ends it before its {@link #closer} does. */
    @Nullable
    public Arrival tag() {
        return writes && step instanceof LaneStep.Touch touch ? touch.tag : null;
    }

    /** The step at whose start a direct access may be under way: for a read, maybe an earlier relaxed wait. */
    public LaneStep opener() {
        return !writes && step instanceof LaneStep.Touch touch && touch.hoistedTo != null ? touch.hoistedTo : step;
    }

    /** The last ordinary wait between the {@link #opener} and the step. */
    public LaneStep.@Nullable Wait guard() {
        return step instanceof LaneStep.Touch touch && opener() != step ? touch.guard : null;
    }

    /** A put's source is in use from the post, before the NIC has seen it, until the put completes. */
    public boolean isPutSource() {
        return step instanceof PostedWqe post && !post.get && !writes;
    }

    /** For a WQE's access, the phase that ends it. */
    public WqeStates.Phase lastsUntil() {
        return isPutSource() ? WqeStates.Phase.COMPLETED : WqeStates.Phase.LANDED;
    }

    public boolean allocates() {
        return step instanceof LaneStep.Touch touch && touch.lifetime != Op.NONE && !touch.frees;
    }

    public boolean frees() {
        return step instanceof LaneStep.Touch touch && touch.frees;
    }

    /** Whether the two would race if both were under way. A lane's direct accesses keep their order among themselves. */
    public boolean conflicts(MemoryAccess other) {
        return (writes || other.writes)
                && rank == other.rank
                && buffer == other.buffer
                && !step.sameOp(other.step)
                && (step.lane != other.step.lane || step instanceof PostedWqe || other.step instanceof PostedWqe)
                && (rows <= other.rows ? meets(other) : other.meets(this));
    }

    private boolean meets(MemoryAccess other) {
        long from = Math.max(start, other.start);
        long to = Math.min(end(), other.end());
        long row = (from - start) / stride;
        // Equal strides repeat one pattern, which two rows show.
        long end = stride == other.stride ? Math.min(rows, row + 2) : rows;
        for (; from < to && row < end && start + row * stride < to; row++) {
            long low = Math.max(from, start + row * stride);
            long high = Math.min(to, start + row * stride + rowBytes);
            long into = (low - other.start) % other.stride;
            if (low < high && (into < other.rowBytes || other.stride - into < high - low)) {
                return true;
            }
        }
        return false;
    }
}
