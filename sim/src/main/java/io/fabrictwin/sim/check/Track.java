package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Lane;
import java.util.ArrayList;
import java.util.List;

/** One lane of one rank, unrolled into the steps that order or touch something. */
final class Track implements Agent {
    final int id;
    final int rank;
    final Lane lane;
    final List<Step> steps = new ArrayList<>();

    /** How many of the script's ops were unrolled. */
    final long ops;

    Track(int id, int rank, Lane lane, long ops) {
        this.id = id;
        this.rank = rank;
        this.lane = lane;
        this.ops = ops;
    }

    /** Whether the script goes on past the last step. */
    boolean isCut() {
        return ops < lane.script().size();
    }
}
