package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import java.util.ArrayList;
import java.util.List;

/** One lane of one rank, unrolled into the steps that order or touch something. */
public final class UnrolledLane implements Agent {
    public final int id;
    public final int rank;
    public final Lane planned;
    public final Script script;
    public final List<LaneStep> steps = new ArrayList<>();

    /** The id of its first step. */
    final int firstStep;

    /** Its arrivals, in program order: those of its notifies, and those of its puts. */
    public final List<Arrival> stores = new ArrayList<>();

    public final List<Arrival> heldSignals = new ArrayList<>();

    /** How many of the script's ops were unrolled. */
    public final long ops;

    UnrolledLane(int id, int firstStep, Partition.Member member) {
        this.id = id;
        this.firstStep = firstStep;
        rank = member.rank();
        planned = member.lane();
        ops = member.ops();
        script = planned.script().cursor();
    }

    /** Whether the script goes on past the last step. */
    public boolean isCut() {
        return ops < script.size();
    }
}
