package io.fabrictwin.sim.lane;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.LinkLoads;
import io.fabrictwin.sim.memory.Access;
import io.fabrictwin.sim.memory.RaceWatch;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs a lane's direct accesses. Loads from a peer first pay a round trip; stores to one are posted and land a trip later. */
final class DirectAccess {
    private enum Stage {
        IDLE,
        PAUSING,
        FETCHING,
        STREAMING
    }

    private final LaneRun lane;
    private Stage stage = Stage.IDLE;

    /** Every shape of access that the lane has made, the latest first. */
    private @Nullable DirectPath paths;

    private @Nullable DirectPath current;
    private Access[] accesses = {};
    private int open;

    DirectAccess(LaneRun lane) {
        this.lane = lane;
    }

    /** Returns whether the op is done. If it is not, the lane calls again when it is woken. */
    boolean move(Op op) {
        if (op.isFused()) {
            watch(op, true);
            return true;
        }
        ClusterState state = lane.state;
        DirectPath path = stage == Stage.IDLE || current == null ? path(op) : current;
        if (stage == Stage.IDLE) {
            current = path;
            stage = Stage.PAUSING;
            watch(op, path.isInstant(op) && !lane.hasPause());
            if (!lane.takePause()) {
                return false;
            }
        }
        if (stage == Stage.PAUSING) {
            stage = Stage.FETCHING;
            if (path.loadLatency > 0 && !lane.spend(state.jittered(2 * path.loadLatency), Cause.LATENCY)) {
                return false;
            }
        }
        if (stage == Stage.FETCHING) {
            stage = Stage.STREAMING;
            if (path.carry(op)) {
                return false;
            }
        }
        stage = Stage.IDLE;
        release();
        if (path.storeLatency > 0) {
            lane.posted(state.jittered(path.storeLatency));
        }
        return true;
    }

    /** The access has ended. This must not wait for the lane's turn, or another lane could seem to overtake it. */
    void release() {
        for (; open > 0; open--) {
            accesses[open - 1].close();
        }
    }

    void load(Op op, LinkLoads loads) {
        if (!op.isFused()) {
            loads.add(path(op), DirectPath.bytes(op));
        }
    }

    void count(Op op, long times) {
        if (!op.isFused()) {
            path(op).count(op, times);
        }
    }

    void report(Usage usage, Tally job) {
        for (DirectPath path = paths; path != null; path = path.next) {
            path.report(usage, job);
        }
    }

    private DirectPath path(Op op) {
        DirectPath before = null;
        DirectPath path = paths;
        while (path != null && !path.fits(op)) {
            before = path;
            path = path.next;
        }
        if (path == null) {
            path = DirectPath.of(lane, this, op);
        } else if (before == null) {
            return path;
        } else {
            before.next = path.next;
        }
        path.next = paths;
        paths = path;
        return path;
    }

    private void watch(Op op, boolean instant) {
        if (op.repeats() > 0) {
            return;
        }
        for (int leg = 0; leg < op.legs(); leg++) {
            watch(op.source(), leg, false, instant);
            if (leg == 0 || op.kind() != OpKind.REDUCE) {
                watch(op.target(), leg, true, instant);
            }
        }
        watch(op.addend(), 0, false, instant);
    }

    private void watch(Range range, int leg, boolean writes, boolean instant) {
        RaceWatch races = lane.state.races;
        if (range.isEmpty() || (instant && races.isClear(range, leg, writes))) {
            return;
        }
        if (open == accesses.length) {
            accesses = Arrays.copyOf(accesses, open + 1);
            accesses[open] = new Access();
        }
        Access access = accesses[open]
                .of(range, leg, range.rank(leg), writes)
                .by(lane.number, lane.index(), false, lane.number);
        if (instant) {
            races.touch(access);
        } else {
            races.open(access);
            open++;
        }
    }
}
