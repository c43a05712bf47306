package io.fabrictwin.sim.timed;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.flow.Trail;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One shape of a lane's direct accesses, as one flow: its legs move in lock step, as a kernel's loop moves them. */
final class DirectPath extends Flow {
    final long loadLatency;
    final long storeLatency;
    /** Bytes so far of one leg of the source, of the target and of the addend. */
    final long[] moved = new long[DirectRoute.ROLES];

    @Nullable
    DirectPath next;

    private final LaneRun lane;
    private final int[] resources;
    private final int[][] crossings;
    private final List<DirectRoute.Leg> legs;
    private final boolean instant;
    private final int shape;
    private final long sourceShape;
    private final long targetShape;
    private final long addendShape;
    private long sourceBytes = -1;
    private long targetBytes;
    private long addendBytes;

    private DirectPath(LaneRun lane, DirectRoute route, int[] resources, double limit) {
        super(lane.machine.network, lane.machine.links(resources), limit, Cause.CHANNEL);
        this.lane = lane;
        this.resources = resources;
        crossings = route.crossings.values().toArray(int[][]::new);
        legs = List.copyOf(route.legs);
        loadLatency = route.loadLatency;
        storeLatency = route.storeLatency;
        instant = resources.length == 0 && limit == Rate.UNLIMITED && loadLatency == 0;
        shape = shape(lane.op);
        sourceShape = shape(lane.machine, lane.op.source());
        targetShape = shape(lane.machine, lane.op.target());
        addendShape = shape(lane.machine, lane.op.addend());
    }

    /** The path of the lane's current op. */
    static DirectPath of(LaneRun lane) {
        Op op = lane.op;
        DirectRoute route = new DirectRoute(lane.machine, lane.rank.id, op);
        int[] resources =
                route.crossings.keySet().stream().mapToInt(Integer::intValue).toArray();
        return new DirectPath(lane, route, resources, lane.lane.rate() / (op.isInSwitch() ? 1 : op.legs()));
    }

    private static int shape(Op op) {
        return op.legs() << 2 | (op.isInSwitch() ? 2 : 0) | (op.kind() == OpKind.REDUCE ? 1 : 0);
    }

    private static long shape(Machine machine, Range range) {
        return range.buffer() == Op.NONE
                ? -1
                : (long) range.rankStep() << 32 | (long) range.rank() << 2 | machine.memories[range.buffer()].ordinal();
    }

    boolean fits(Op op) {
        Machine machine = lane.machine;
        return targetShape == shape(machine, op.target())
                && sourceShape == shape(machine, op.source())
                && addendShape == shape(machine, op.addend())
                && shape == shape(op);
    }

    boolean isInstant() {
        return instant;
    }

    /** Starts the op's bytes. Returns whether they take time, in which case the lane is woken at their end. */
    boolean carry(Op op) {
        long source = op.source().bytes();
        long target = op.target().bytes();
        long addend = op.addend().bytes();
        moved[DirectRoute.SOURCE] += source;
        moved[DirectRoute.TARGET] += target;
        moved[DirectRoute.ADDEND] += addend;
        long bytes = source > 0 ? source : target;
        if (instant || bytes == 0) {
            return false;
        }
        if (source != sourceBytes || target != targetBytes || addend != addendBytes) {
            sourceBytes = source;
            targetBytes = target;
            addendBytes = addend;
            for (int hop = 0; hop < resources.length; hop++) {
                weigh(hop, (double) load(hop, source, target, addend) / bytes);
            }
        }
        return start(bytes);
    }

    private long load(int hop, long source, long target, long addend) {
        int[] times = crossings[hop];
        return times[DirectRoute.SOURCE] * source
                + times[DirectRoute.TARGET] * target
                + times[DirectRoute.ADDEND] * addend;
    }

    @Override
    protected Trail trail() {
        return lane.trail;
    }

    @Override
    protected void ended() {
        lane.mover.release();
        lane.machine.clock.wake(lane);
    }

    /** Adds its totals to the usage, and the payload between GPUs to the job's tally. */
    void report(Usage usage, Tally[] jobs) {
        Tally job = jobs[lane.lane.job()];
        for (int hop = 0; hop < resources.length; hop++) {
            long bytes = load(hop, moved[DirectRoute.SOURCE], moved[DirectRoute.TARGET], moved[DirectRoute.ADDEND]);
            Tally tally = usage.resource(resources[hop]);
            tally.payload += bytes;
            tally.wire += bytes;
        }
        for (DirectRoute.Leg leg : legs) {
            usage.traffic(leg.from(), leg.to(), moved[leg.role()]);
            job.payload += moved[leg.role()];
        }
    }
}
