package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Builds a rank's loop over slices, op by op. Each op is a function of the turn. */
final class Loop {
    private final int rank;
    private final Slices slices;
    private final List<Script.Step> body = new ArrayList<>();

    /** A loop that takes the slices in turn, and then starts on them again. */
    Loop(int rank, Slices slices) {
        this.rank = rank;
        this.slices = slices;
    }

    int rank() {
        return rank;
    }

    long bytes(long turn) {
        return slices.size(turn);
    }

    Loop add(Script.Step step) {
        body.add(step);
        return this;
    }

    /** Appends another loop's body, so that the two take their turns together. */
    Loop add(Loop other) {
        body.addAll(other.body);
        return this;
    }

    /** Waits until a flag has reached what the turn needs, unless that is 0. */
    Loop await(int flag, int legs, LongUnaryOperator needed) {
        return add((turn, op) -> {
            long total = needed.applyAsLong(turn);
            if (total == 0) {
                op.skip();
            } else {
                op.await(flag, total).legs(legs);
            }
        });
    }

    /** Has another step change the op that the last one made. */
    Loop amend(Script.Step change) {
        Script.Step last = body.remove(body.size() - 1);
        return add((turn, op) -> {
            last.fill(turn, op);
            change.fill(turn, op);
        });
    }

    Loop overhead(long picoseconds) {
        return picoseconds == 0 ? this : add((turn, op) -> op.overhead(picoseconds));
    }

    Loop copy(Place from, int peer, Place into) {
        return add((turn, op) -> {
            long size = bytes(turn);
            op.copy().from(rank, from.buffer(), from.at(turn), size).into(peer, into.buffer(), into.at(turn), size);
        });
    }

    Loop sum(Place first, Place second, int peer, Place into) {
        return add((turn, op) -> {
            long size = bytes(turn);
            op.reduce(Dtype.FP32)
                    .from(rank, first.buffer(), first.at(turn), size)
                    .plus(rank, second.buffer(), second.at(turn), size)
                    .into(peer, into.buffer(), into.at(turn), size);
        });
    }

    Script times(long turns) {
        return Script.loop(turns, body);
    }
}
