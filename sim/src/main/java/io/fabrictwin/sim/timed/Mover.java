package io.fabrictwin.sim.timed;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.memory.Access;
import io.fabrictwin.sim.memory.Rotation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs a lane's direct accesses. Loads from a peer first pay a round trip; stores to one are posted and land a trip later. */
final class Mover {
    private static final int OPEN = 0;
    private static final int FETCH = 1;
    private static final int STREAM = 2;

    /** Every shape of access that the lane has made, the latest first. */
    private @Nullable DirectPath paths;

    private final LaneRun lane;
    private Access[] accesses = {};
    private int open;

    Mover(LaneRun lane) {
        this.lane = lane;
    }

    boolean move() {
        Machine machine = lane.machine;
        DirectPath path = lane.stage == OPEN || paths == null ? path() : paths;
        if (lane.stage == OPEN) {
            lane.stage = FETCH;
            watch(path.isInstant() && lane.pause == 0);
            if (!lane.takePause()) {
                return false;
            }
        }
        if (lane.stage == FETCH) {
            lane.stage = STREAM;
            if (!lane.spend(machine.jittered(2 * path.loadLatency), Cause.LATENCY)) {
                return false;
            }
        }
        if (lane.stage++ == STREAM && path.carry(lane.op)) {
            return false;
        }
        release();
        if (path.storeLatency > 0) {
            lane.writesLand = Math.max(lane.writesLand, machine.clock.later(machine.jittered(path.storeLatency)));
        }
        return true;
    }

    /** The access has ended. This must not wait for the lane's turn, or another lane could seem to overtake it. */
    void release() {
        for (; open > 0; open--) {
            accesses[open - 1].close();
        }
    }

    private DirectPath path() {
        DirectPath before = null;
        DirectPath path = paths;
        while (path != null && !path.fits(lane.op)) {
            before = path;
            path = path.next;
        }
        if (path == null) {
            path = DirectPath.of(lane);
            lane.machine.directPaths.add(path);
        } else if (before == null) {
            return path;
        } else {
            before.next = path.next;
        }
        path.next = paths;
        paths = path;
        return path;
    }

    private void watch(boolean instant) {
        Op op = lane.op;
        for (int leg = 0; leg < op.legs(); leg++) {
            watch(op.source(), leg, false, instant);
            if (leg == 0 || op.kind() != OpKind.REDUCE) {
                watch(op.target(), leg, true, instant);
            }
        }
        watch(op.addend(), 0, false, instant);
    }

    private void watch(Range range, int leg, boolean writes, boolean instant) {
        if (range.isEmpty() || (instant && lane.machine.races.isClear(range, leg, writes))) {
            return;
        }
        if (open == accesses.length) {
            accesses = Arrays.copyOf(accesses, open + 1);
            accesses[open] = new Access();
        }
        Access access =
                accesses[open].of(range, leg, range.rank(leg), writes).by(lane.number, lane.index, false, lane.number);
        if (instant) {
            lane.machine.races.touch(access);
        } else {
            lane.machine.races.open(access);
            open++;
        }
    }

    /** The lane has jumped to a later op that is like the one under way. */
    void advance(long ops, Rotation rotation) {
        for (int i = 0; i < open; i++) {
            accesses[i].advance(ops, rotation);
        }
    }
}
