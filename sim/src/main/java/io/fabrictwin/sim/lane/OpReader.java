package io.fabrictwin.sim.lane;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.SteadyStretch;

/**
 * Gives a lane its ops. Of {@linkplain Script#identical identical} turns it may read one, and give those ops again with each
 * turn's totals. They take the same time, but their offsets are stale, so they are not watched for races.
 */
final class OpReader {
    /** Reading a turn twice and keeping it costs about as much as running a few. */
    private static final int LEAST_TURNS = 24;

    private static final int LONGEST_TURN = 128;
    private static final Op NOTHING = new Op().skip();
    private static final Op[] NO_TURN = {};

    private final Script script;
    private final Op own = new Op();

    // The ops that are given again, or else the next that will be.
    private long from;
    private long until;
    private int opsPerTurn;

    private Op[] turn = NO_TURN;

    /** For each op of the turn, its total in the last turn, and then how much that grows in each. */
    private long[] totals = {};

    private long next = -1;
    private int place;
    private long turnsLeft;

    OpReader(Script script, boolean reusesTurns) {
        this.script = script;
        from = reusesTurns ? 0 : Long.MAX_VALUE;
        until = from;
    }

    /** The op is good until the next call. An index may repeat or jump ahead, but not go back. */
    Op read(long index) {
        if (index >= until) {
            seek(index);
        }
        if (index < from) {
            script.op(index, own);
            return own;
        }
        if (index != next) {
            enter(index);
        }
        Op op = turn[place];
        long growth = totals[2 * place + 1];
        if (growth != 0) {
            op.total(Math.max(0, totals[2 * place] - growth * turnsLeft));
        }
        next = index + 1;
        if (++place == turn.length) {
            place = 0;
            turnsLeft--;
        }
        assert isScripted(op, index) : "op " + index + " is unlike the one in the last of its identical turns";
        return op;
    }

    private void seek(long index) {
        turn = NO_TURN;
        next = -1;
        SteadyStretch stretch = script.nextSteady(index, LEAST_TURNS);
        until = stretch == null ? Long.MAX_VALUE : stretch.end();
        from = until;
        if (stretch != null && stretch.identical() && stretch.opsPerTurn() <= LONGEST_TURN) {
            opsPerTurn = (int) stretch.opsPerTurn();
            from = stretch.start() + opsPerTurn;
        }
    }

    private void enter(long index) {
        if (turn.length == 0) {
            readLastTurn();
        }
        place = (int) ((index - from) % opsPerTurn);
        turnsLeft = (until - 1 - index) / opsPerTurn;
    }

    /** The first few may wait for credits that a connection starts with, so their totals do not show the growth. */
    private void readLastTurn() {
        turn = new Op[opsPerTurn];
        totals = new long[2 * opsPerTurn];
        for (int i = 0; i < opsPerTurn; i++) {
            script.op(until - 2L * opsPerTurn + i, own);
            totals[2 * i + 1] = -own.value();
        }
        for (int i = 0; i < opsPerTurn; i++) {
            Op op = new Op();
            script.op(until - opsPerTurn + i, op);
            totals[2 * i] = op.value();
            totals[2 * i + 1] += op.value();
            turn[i] = takesNoTime(op) ? NOTHING : unwatched(op);
        }
    }

    private static boolean takesNoTime(Op op) {
        return op.isFused() || (op.kind() == OpKind.SKIP && op.wholeCall() == Op.NONE);
    }

    private static Op unwatched(Op op) {
        return op.repeats(Math.max(1, op.repeats()));
    }

    private boolean isScripted(Op op, long index) {
        script.op(index, own);
        return op == NOTHING ? takesNoTime(own) : op.isLike(unwatched(own)) && op.value() == own.value();
    }
}
