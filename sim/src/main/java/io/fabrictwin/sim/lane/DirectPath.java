package io.fabrictwin.sim.lane;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One shape of a lane's direct accesses, as one flow: its legs move in lock step, as a kernel's loop moves them. */
final class DirectPath extends Flow {
    final long loadLatency;
    final long storeLatency;

    @Nullable
    DirectPath next;

    private final LaneRun lane;
    private final DirectAccess access;
    private final int[] resources;
    private final int[][] crossings;
    private final List<DirectRoute.Leg> legs;
    private final int shape;
    private final long sourceShape;
    private final long targetShape;
    private final long addendShape;

    // Bytes so far of one leg.
    private long sourceMoved;
    private long targetMoved;
    private long addendMoved;

    // The sizes that it was last weighed for.
    private long sourceBytes = -1;
    private long targetBytes;
    private long addendBytes;

    private DirectPath(LaneRun lane, DirectAccess access, Op op, DirectRoute route, int[] resources) {
        super(lane.state.fairShare, lane.state.links(resources), Cause.CHANNEL);
        this.lane = lane;
        this.access = access;
        this.resources = resources;
        crossings = route.crossings.values().toArray(int[][]::new);
        legs = List.copyOf(route.legs);
        loadLatency = route.loadLatency;
        storeLatency = route.storeLatency;
        shape = shape(op);
        sourceShape = shape(op.source());
        targetShape = shape(op.target());
        addendShape = shape(op.addend());
    }

    static DirectPath of(LaneRun lane, DirectAccess access, Op op) {
        DirectRoute route = new DirectRoute(lane.state, lane.rank, op);
        int[] resources =
                route.crossings.keySet().stream().mapToInt(Integer::intValue).toArray();
        return new DirectPath(lane, access, op, route, resources);
    }

    private static int shape(Op op) {
        return op.legs() << 2 | (op.isInSwitch() ? 2 : 0) | (op.kind() == OpKind.REDUCE ? 1 : 0);
    }

    private long shape(Range range) {
        return range.buffer() == Op.NONE
                ? -1
                : (long) range.rankStep() << 32
                        | (long) range.rank() << 2
                        | lane.state.memory(range).ordinal();
    }

    boolean fits(Op op) {
        return targetShape == shape(op.target())
                && sourceShape == shape(op.source())
                && addendShape == shape(op.addend())
                && shape == shape(op);
    }

    boolean isInstant(Op op) {
        return resources.length == 0 && loadLatency == 0 && rate(op) == Rate.UNLIMITED;
    }

    /** The most that one leg moves. */
    private double rate(Op op) {
        return Math.min(lane.lane.rate(), op.rate()) / (op.isInSwitch() ? 1 : op.legs());
    }

    /** What the flow carries for an op. */
    static double bytes(Op op) {
        long source = op.source().bytes();
        return (double) (source > 0 ? source : op.target().bytes()) * Math.max(1, op.repeats());
    }

    void count(Op op, long times) {
        long ops = times * Math.max(1, op.repeats()) * lane.weight;
        sourceMoved += ops * op.source().bytes();
        targetMoved += ops * op.target().bytes();
        addendMoved += ops * op.addend().bytes();
    }

    /** Starts the op's bytes. Returns whether they take time, in which case the lane is woken at their end. */
    boolean carry(Op op) {
        count(op, 1);
        long source = op.source().bytes();
        long target = op.target().bytes();
        long addend = op.addend().bytes();
        long bytes = source > 0 ? source : target;
        if (bytes == 0 || isInstant(op)) {
            return false;
        }
        if (source != sourceBytes || target != targetBytes || addend != addendBytes) {
            sourceBytes = source;
            targetBytes = target;
            addendBytes = addend;
            for (int hop = 0; hop < resources.length; hop++) {
                weigh(hop, (double) load(hop, source, target, addend) / bytes * lane.weight);
            }
        }
        limit(rate(op));
        return start(bytes(op));
    }

    private long load(int hop, long source, long target, long addend) {
        int[] times = crossings[hop];
        return times[DirectRoute.SOURCE] * source
                + times[DirectRoute.TARGET] * target
                + times[DirectRoute.ADDEND] * addend;
    }

    @Override
    protected CriticalPath criticalPath() {
        return lane.criticalPath;
    }

    @Override
    protected void ended() {
        access.release();
        lane.state.clock.wake(lane);
    }

    /** Adds its totals to the usage, and the payload between GPUs to the job's tally. */
    void report(Usage usage, Tally job) {
        for (int hop = 0; hop < resources.length; hop++) {
            long bytes = load(hop, sourceMoved, targetMoved, addendMoved);
            Tally tally = usage.resource(resources[hop]);
            tally.payload += bytes;
            tally.wire += bytes;
        }
        long[] moved = {sourceMoved, targetMoved, addendMoved};
        for (DirectRoute.Leg leg : legs) {
            usage.traffic(leg.from(), leg.to(), moved[leg.role()]);
            job.payload += moved[leg.role()];
        }
    }
}
