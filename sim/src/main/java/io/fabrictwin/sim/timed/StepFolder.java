package io.fabrictwin.sim.timed;

import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.sim.fold.StateRecord;
import io.fabrictwin.sim.fold.Stretch;
import io.fabrictwin.sim.memory.Rotation;
import io.fabrictwin.sim.telemetry.Excerpt;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Skips steps that provably repeat. If the whole state recurs, and the scripts go on as they went in between, then by
 * induction the same period follows again and again, to the picosecond. The bytes that they name must move by
 * one {@link Rotation}, so that no skipped period holds a race that the simulated one did not.
 *
 * <p>Recurrence is found as Brent finds cycles: one moment is remembered, and replaced at doubling intervals.
 */
final class StepFolder {
    /** Remembering a moment costs about as much as this many ops a lane. */
    private static final int FIRST_INTERVAL = 32;

    private static final long MOST_PERIODS = 1L << 40;

    private final Machine machine;
    private final Excerpt excerpt;
    private final StateRecord state = new StateRecord();
    private final StateLister lister;
    private @Nullable Progress remembered;
    private long rememberedOps;
    private int rememberedSpans;
    /** States are compared only when this lane has just moved, as it had at the remembered moment. */
    private @Nullable LaneRun pacer;

    private long pacerIndex;
    private long interval;
    private long seenOps;
    /** Spent on looking, in ops; it is held to a part of what the simulation itself has run. */
    private long effort;

    StepFolder(Machine machine, Excerpt excerpt) {
        this.machine = machine;
        this.excerpt = excerpt;
        lister = new StateLister(machine, state);
        restart();
    }

    private void restart() {
        remembered = null;
        rememberedOps = machine.ops;
        interval = (long) FIRST_INTERVAL * machine.lanes.size();
    }

    /** Called between instants. */
    void look() {
        if (machine.ops == seenOps) {
            return;
        }
        seenOps = machine.ops;
        if (remembered != null && pacer != null && pacer.index != pacerIndex) {
            pacerIndex = pacer.index;
            if (effort < machine.ops / 4 && recurs() && skip(remembered)) {
                restart();
            }
        }
        if (machine.ops - rememberedOps >= interval) {
            remember();
        }
    }

    private void remember() {

        rememberedOps = machine.ops;
        rememberedSpans = excerpt.size();
        pacer = Objects.requireNonNull(machine.lastLane);
        pacerIndex = pacer.index;
        state.startRecording();
        lister.list();
        remembered = new Progress(machine, lister.trails);
        interval = Math.max(interval + interval / 2, state.listed());
    }

    private boolean recurs() {
        if (excerpt.size() != rememberedSpans) {
            return false;
        }
        state.startComparing();
        lister.list();
        effort += state.listed() / 16;
        return state.matches();
    }

    private boolean skip(Progress before) {
        if (!before.roundsKeepStep() || !before.lineage.recurs(lister.trails, machine.clock.now())) {
            return false;
        }
        Rotation rotation = new Rotation(machine.plan.buffers(), machine.ranks.length);
        Stretch stretch = new Stretch(rotation, before::flagGain);
        // All lanes are checked a little further in turn, since the first to stop repeating ends it for all.
        long proved = 0;
        for (long goal = 0; proved == goal && goal < MOST_PERIODS; ) {
            long from = proved;
            goal = 2 * from + 1;
            proved = goal;
            for (int i = 0; i < machine.lanes.size() && proved > from; i++) {
                proved = repeatsUntil(machine.lanes.get(i), before, stretch, from, proved);
                machine.clock.heedInterruptNow();
            }
        }
        if (proved == 0) {
            effort += stretch.opsRead() / 2;
            return false;
        }
        before.repeat(proved, rotation, lister.trails);
        return true;
    }

    /** For how many further periods, at most {@code to}, a lane does as it just did. It is known to for {@code from}. */
    private long repeatsUntil(LaneRun lane, Progress before, Stretch stretch, long from, long to) {
        long stride = before.stride(lane);
        long oldest = lister.oldest[lane.number];
        if (stride == 0) {
            return oldest == StateLister.NO_WQE ? Math.min(to, periodsIdle(lane, before)) : from;
        }
        if (!stretch.take(lane.script, lane.rank.id, Math.min(oldest, lane.index) - stride, stride)) {
            return from;
        }
        long last = stretch.repeatsUpTo(from == 0 ? 0 : lane.index + from * stride, lane.index + to * stride);
        return Math.max(from, (last - lane.index) / stride);
    }

    /** A lane that spent the period in one op stays there, unless the flag that it waits for is drawing near. */
    private long periodsIdle(LaneRun lane, Progress before) {
        if (lane.finished || lane.op.kind() != OpKind.WAIT) {
            return MOST_PERIODS;
        }
        int flag = lane.op.signal() + lane.stage;
        long gain = before.flagGain(lane.rank.id, flag);
        if (gain == 0) {
            return MOST_PERIODS;
        }
        return machine.flagsStored ? 0 : Math.max(0, (lane.op.value() - 1 - lane.rank.flags[flag]) / gain);
    }
}
