package io.fabrictwin.sim.steady;

import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.SteadyStretch;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.lane.LaneRun;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows a lane through its steady stretches, and notes the time at a mark every few turns. */
final class SteadyLane {
    /** A multiple of the slots in a library's FIFO, so that a window of credits does not beat against the marks. */
    static final int TURNS_A_MARK = 8;

    final LaneRun lane;

    /** Its group, once the lanes that it signals with are known. */
    @Nullable
    SteadyGroup group;

    private final SteadyStates states;
    private final Runnable atMark = this::atMark;
    private final CriticalPath atEntry = new CriticalPath();
    private SteadyStretch stretch = new SteadyStretch(0, 0, 1, false);
    private @Nullable TurnSummary turn;

    /** The times of the marks from {@link #firstMark} on. Mark 0 is the stretch's start. */
    private long[] times = new long[4];

    private long firstMark;
    private int marks;

    SteadyLane(SteadyStates states, LaneRun lane) {
        this.states = states;
        this.lane = lane;
    }

    /** Turns to the next stretch that is long enough, if there is one. */
    void seek(long index) {
        turn = null;
        group = null;
        SteadyStretch next = lane.script.nextSteady(index, SteadyStates.LEAST_TURNS);
        if (next != null) {
            stretch = next;
            markFrom(index);
        }
    }

    /** Forgets the marks so far. The next is the first that lies at the index or after it. */
    void markFrom(long index) {
        firstMark = -Math.floorDiv(-Math.max(0, index - stretch.start()), TURNS_A_MARK * stretch.opsPerTurn());
        marks = 0;
        watchNext();
    }

    private void watchNext() {
        long index =
                Math.min(stretch.end(), stretch.start() + (firstMark + marks) * TURNS_A_MARK * stretch.opsPerTurn());
        lane.watch(index, atMark);
        if (index == lane.index()) {
            atMark();
        }
    }

    private void atMark() {
        if (lane.index() == stretch.end()) {
            if (group != null) {
                group.dissolve();
            }
            seek(lane.index());
            return;
        }
        if (marks == times.length) {
            times = Arrays.copyOf(times, 2 * marks);
        }
        times[marks++] = states.state.clock.now();
        if (marks == 1) {
            atEntry.copy(lane.criticalPath);
        }
        if (group != null) {
            group.passed(lastMark());
        } else if (turn != null) {
            states.passedAlone();
        } else if (marks == 2) {
            turn = TurnSummary.of(states.state, lane, stretch).orElse(null);
            states.enlist(this);
        }
        watchNext();
    }

    /** Null while it is in no stretch that could be skipped. */
    @Nullable
    TurnSummary turn() {
        return turn;
    }

    long firstMark() {
        return firstMark;
    }

    long lastMark() {
        return firstMark + marks - 1;
    }

    long timeOf(long mark) {
        return times[(int) (mark - firstMark)];
    }

    /** How many whole turns it can jump, and still be in the stretch. */
    long turnsLeft() {
        return (stretch.end() - 1 - lane.index()) / stretch.opsPerTurn();
    }

    /** So long a time, split among the causes as its own path has been since its first mark. */
    CriticalPath pathOf(long time) {
        return lane.criticalPath.scaledSince(atEntry, time);
    }

    /** The share of that path on which a link held its bytes back. */
    double shareOnLinks() {
        CriticalPath path = pathOf(Time.SECOND);
        return (double) Arrays.stream(ResourceKind.values())
                        .map(Cause::of)
                        .distinct()
                        .mapToLong(path::spent)
                        .sum()
                / path.end();
    }

    void forEachOpOfTurn(Consumer<Op> visitor) {
        Op op = new Op();
        for (long index = stretch.end() - stretch.opsPerTurn(); index < stretch.end(); index++) {
            lane.script.op(index, op);
            visitor.accept(op);
        }
    }

    void jump(long turns, CriticalPath time) {
        forEachOpOfTurn(op -> lane.count(op, turns));
        lane.jump(turns * stretch.opsPerTurn(), time);
        markFrom(lane.index() + 1);
    }
}
