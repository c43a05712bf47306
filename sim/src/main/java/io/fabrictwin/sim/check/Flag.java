package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import java.util.ArrayList;
import java.util.List;

/** One rank's signal or counter, with every step that raises it: adds to it, or stores in it. */
final class Flag {
    /** The index of the flag behind a join. */
    static final int JOIN = Op.NONE;

    /** One lane's raises of a flag, in program order. */
    record Source(Track track, List<Step> raises) {}

    final int id;
    final int rank;
    final int index;
    final List<Source> sources = new ArrayList<>(1);

    private final FlagUse use;
    private int raises;

    Flag(int id, int rank, int index, FlagUse use) {
        this.id = id;
        this.rank = rank;
        this.index = index;
        this.use = use;
    }

    /** Lanes are unrolled one after another, so a lane's raises arrive together. */
    void raisedBy(Step step) {
        if (sources.isEmpty() || sources.get(sources.size() - 1).track() != step.track) {
            sources.add(new Source(step.track, new ArrayList<>(2)));
        }
        sources.get(sources.size() - 1).raises().add(step);
        raises++;
    }

    /** See {@link FlagUse#rises}. */
    boolean rises() {
        return use.rises();
    }

    /** See {@link FlagUse#showsDelay}. */
    boolean showsDelay() {
        return use.showsDelay();
    }

    /** For a flag that {@link #rises}. */
    long valueAfter(int count) {
        return !use.isStored() || count == 0
                ? count
                : ((Step.Notify) sources.get(0).raises().get(count - 1)).value;
    }

    /** How many raises bring a flag that {@link #rises} to the unsigned total; one more than there are if none do. */
    int raisesFor(long total) {
        if (total < 0) {
            return raises + 1;
        }
        return use.isStored()
                ? Bisection.first(raises + 1, count -> valueAfter(count) >= total)
                : (int) Math.min(total, raises + 1L);
    }
}
