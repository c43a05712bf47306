package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import java.util.ArrayList;
import java.util.List;

/** One rank's signal or counter, with every step that raises it. */
final class Flag {
    /** The index of the flag behind a join. */
    static final int JOIN = Op.NONE;

    /** One lane's raises of a flag, in program order. */
    record Source(Track track, List<Step> raises) {}

    final int id;
    final int rank;
    final int index;
    final List<Source> sources = new ArrayList<>(1);

    private int adds;
    private int stores;
    private long highest;
    private boolean falls;

    Flag(int id, int rank, int index) {
        this.id = id;
        this.rank = rank;
        this.index = index;
    }

    /** Lanes are unrolled one after another, so a lane's raises arrive together. */
    void raisedBy(Step step) {
        if (sources.isEmpty() || sources.get(sources.size() - 1).track() != step.track) {
            sources.add(new Source(step.track, new ArrayList<>(2)));
        }
        sources.get(sources.size() - 1).raises().add(step);
        if (step instanceof Step.Notify notify && notify.stores) {
            stores++;
            falls |= notify.value < highest;
            highest = notify.value;
        } else {
            adds++;
        }
    }

    /** Whether its value follows from the number of raises so far, and never falls. */
    boolean rises() {
        return stores == 0 || (adds == 0 && !falls && sources.size() == 1);
    }

    /** For a flag that {@link #rises}. */
    long valueAfter(int raises) {
        return stores == 0 || raises == 0
                ? raises
                : ((Step.Notify) sources.get(0).raises().get(raises - 1)).value;
    }

    /** How many raises bring a flag that {@link #rises} to the total; one more than there are if none do. */
    int raisesFor(long total) {
        return stores == 0
                ? (int) Math.max(0, Math.min(total, adds + 1L))
                : Bisection.first(stores + 1, raises -> valueAfter(raises) >= total);
    }
}
