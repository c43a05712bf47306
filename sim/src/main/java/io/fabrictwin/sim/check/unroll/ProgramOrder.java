package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The memory model within one lane. As the lane's steps are made, it works out how much longer than its own step each
 * access may be under way.
 *
 * <p>A write or a raise may land as late as the next release: a fence, or a notify, put or get that is not relaxed. A read
 * may be served as early as the first relaxed wait since the last acquire: a fence, a join or a flush.
 */
final class ProgramOrder {
    private final UnrolledPlan code;
    private final UnrolledLane lane;

    // Since the last release.
    private final List<LaneStep.Touch> lateWrites = new ArrayList<>();
    private final List<LaneStep.Notify> lateRaises = new ArrayList<>();
    private final Map<Flag, Arrival> lastStores = new HashMap<>();

    /** Nobody can tell that a write to the lane's own rank lands late, until a relaxed raise follows it. */
    private final List<LaneStep.Touch> ownWrites = new ArrayList<>();

    // Since the last acquire.
    private LaneStep.@Nullable Wait firstRelaxed;
    private LaneStep.@Nullable Wait lastGuard;
    private final Map<List<Long>, Long> written = new HashMap<>();

    ProgramOrder(UnrolledPlan code, UnrolledLane lane) {
        this.code = code;
        this.lane = lane;
    }

    void touch(long index, Op op) {
        LaneStep.Touch touch = code.add(new LaneStep.Touch(lane, index));
        Range target = op.target();
        if (firstRelaxed != null) {
            // A load of what the lane has just stored is served from that store.
            boolean forwarded = op.legs() == 1
                    && op.addend().isEmpty()
                    && !op.source().isEmpty()
                    && written.getOrDefault(place(op.source()), 0L)
                            >= op.source().extent();
            touch.hoistedTo = forwarded ? null : firstRelaxed;
            touch.guard = lastGuard;
            code.hoistsReads = true;
            if (!target.isEmpty() && target.rows() == 1) {
                written.merge(place(target), target.extent(), Math::max);
            }
        }
        if (!target.isEmpty()) {
            ownWrites.add(touch);
            if (target.rank() != lane.rank || target.rank(op.legs() - 1) != lane.rank) {
                lateWrites.add(touch);
            }
        }
    }

    private static List<Long> place(Range range) {
        return List.of(Partition.key(range.rank(), range.buffer()), range.offset());
    }

    /** An alloc or a free is a call of the host's, which no access of the lane's own memory passes. */
    void resize(long index, Op op) {
        if (lateWrites.stream().anyMatch(write -> write.overtaken)) {
            release(index);
        }
        ownWrites.clear();
        acquire();
        LaneStep.Touch touch = code.add(new LaneStep.Touch(lane, index));
        touch.frees = op.kind() == OpKind.FREE;
        touch.lifetime = code.lifetimes.computeIfAbsent(
                new UnrolledPlan.Region(lane.rank, op.target().buffer()), region -> code.lifetimes.size());
    }

    void raise(long index, Flag[] flags, Op op) {
        LaneStep last = lane.steps.isEmpty() ? null : lane.steps.get(lane.steps.size() - 1);
        publish(index, op);
        LaneStep.Notify notify = code.add(new LaneStep.Notify(lane, index, flags, op));
        Arrays.stream(flags).forEach(flag -> flag.raisedBy(notify));
        if (Arrays.stream(flags).anyMatch(Flag::showsDelay)) {
            notify.arrivals = Arrays.stream(flags)
                    .map(flag -> code.arrival(notify, flag, lastStores.get(flag)))
                    .toList();
            notify.arrivals.forEach(arrival -> lastStores.put(arrival.flag, arrival));
            lane.stores.addAll(notify.arrivals);
            lateRaises.add(notify);
        }
        if (op.isTag() && flags.length == 1 && last instanceof LaneStep.Touch data && data.index == index - 1) {
            data.tag = notify.arrivals.get(0);
            code.usesTags = true;
        }
    }

    /** Comes before a notify, put or get. */
    void publish(long index, Op op) {
        if (op.isRelaxed()) {
            code.relaxesRaises |= !op.isTag();
            ownWrites.forEach(write -> write.overtaken = true);
            lateWrites.addAll(ownWrites);
            ownWrites.clear();
        } else {
            release(index);
        }
    }

    void await(long index, Flag[] flags, long total, Op op) {
        LaneStep.Wait wait = code.add(new LaneStep.Wait(lane, index, flags, total, op));
        if (!lastStores.isEmpty()) {
            wait.ownStores = Arrays.stream(flags)
                    .map(lastStores::get)
                    .filter(Objects::nonNull)
                    .toList();
        }
        if (op.isRelaxed()) {
            firstRelaxed = firstRelaxed == null ? wait : firstRelaxed;
        } else if (firstRelaxed != null) {
            wait.guard = lastGuard;
            lastGuard = wait;
        }
    }

    void fence(long index, boolean nic) {
        release(index, nic && code.lingers());
        acquire();
    }

    void release(long index) {
        release(index, false);
    }

    /** A fence that has nothing to wait for leaves no step. */
    private void release(long index, boolean flushesNic) {
        ownWrites.clear();
        if (flushesNic || !lateWrites.isEmpty() || !lateRaises.isEmpty()) {
            LaneStep.Fence fence = code.add(new LaneStep.Fence(lane, index, flushesNic));
            lateWrites.forEach(write -> write.fence = fence);
            lateRaises.forEach(notify -> notify.fence = fence);
            lateRaises.forEach(notify -> Arrays.stream(notify.flags).forEach(lastStores::remove));
            lateWrites.clear();
            lateRaises.clear();
            if (flushesNic) {
                code.nicFences
                        .computeIfAbsent(lane.rank, rank -> new ArrayList<>())
                        .add(fence);
            }
        }
    }

    void acquire() {
        firstRelaxed = null;
        lastGuard = null;
        written.clear();
    }
}
