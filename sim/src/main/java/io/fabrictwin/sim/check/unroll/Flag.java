package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.ops.Op;
import java.util.ArrayList;
import java.util.List;

/** One rank's signal or counter, with every step that raises it: adds to it, or stores in it. */
public final class Flag {
    /** The index of the flag behind a join. */
    public static final int JOIN = Op.NONE;

    /** One lane's raises of a flag, in program order. */
    public record Source(UnrolledLane lane, List<LaneStep> raises) {}

    public final int id;
    public final int rank;
    public final int index;
    public final List<Source> sources = new ArrayList<>(1);

    final FlagUse use;
    private int raises;

    /** The last question to {@link #raisesFor} and its answer, since the next is mostly the same. */
    private long lastTotal;

    private int lastRaises;

    Flag(int id, int rank, int index, FlagUse use) {
        this.id = id;
        this.rank = rank;
        this.index = index;
        this.use = use;
    }

    /** Lanes are unrolled one after another, so a lane's raises arrive together. */
    public void raisedBy(LaneStep step) {
        if (sources.isEmpty() || sources.get(sources.size() - 1).lane() != step.lane) {
            sources.add(new Source(step.lane, new ArrayList<>(2)));
        }
        sources.get(sources.size() - 1).raises().add(step);
        raises++;
    }

    /** See {@link FlagUse#rises}. */
    public boolean rises() {
        return use.rises();
    }

    /** See {@link FlagUse#showsDelay}. */
    public boolean showsDelay() {
        return use.showsDelay();
    }

    /** For a flag that {@link #rises}. */
    public long valueAfter(int count) {
        return !use.isStored() || count == 0
                ? count
                : ((LaneStep.Notify) sources.get(0).raises().get(count - 1)).value;
    }

    /** How many raises bring a flag that {@link #rises} to the unsigned total; one more than there are if none do. */
    public int raisesFor(long total) {
        if (total < 0) {
            return raises + 1;
        }
        if (!use.isStored()) {
            return (int) Math.min(total, raises + 1L);
        }
        if (total != lastTotal) {
            lastTotal = total;
            lastRaises = Bisection.first(raises + 1, count -> valueAfter(count) >= total);
        }
        return lastRaises;
    }
}
