package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import java.util.ArrayList;
import java.util.List;

/** One lane of one rank, unrolled into the steps that order or touch something. */
final class Track implements Agent {
    final int id;
    final int rank;
    final Lane lane;
    final Script script;
    final List<Step> steps = new ArrayList<>();

    /** The id of its first step. */
    final int firstStep;

    /** Its arrivals, in program order: those of its notifies, and those of its puts. */
    final List<Arrival> stores = new ArrayList<>();

    final List<Arrival> heldSignals = new ArrayList<>();

    /** How many of the script's ops were unrolled. */
    final long ops;

    Track(int id, int firstStep, Partition.Member member) {
        this.id = id;
        this.firstStep = firstStep;
        rank = member.rank();
        lane = member.lane();
        ops = member.ops();
        script = lane.script().cursor();
    }

    /** Whether the script goes on past the last step. */
    boolean isCut() {
        return ops < script.size();
    }
}
