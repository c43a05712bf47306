package io.fabrictwin.sim.check;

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
    private final Unrolled code;
    private final Track track;

    // Since the last release.
    private final List<Step.Touch> lateWrites = new ArrayList<>();
    private final List<Step.Notify> lateRaises = new ArrayList<>();
    private final Map<Flag, Arrival> lastStores = new HashMap<>();

    /** Nobody can tell that a write to the lane's own rank lands late, until a relaxed raise follows it. */
    private final List<Step.Touch> ownWrites = new ArrayList<>();

    // Since the last acquire.
    private Step.@Nullable Wait firstRelaxed;
    private Step.@Nullable Wait lastGuard;
    private final Map<List<Long>, Long> written = new HashMap<>();

    ProgramOrder(Unrolled code, Track track) {
        this.code = code;
        this.track = track;
    }

    void touch(long index, Op op) {
        Step.Touch touch = code.add(new Step.Touch(track, index));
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
            if (target.rank() != track.rank || target.rank(op.legs() - 1) != track.rank) {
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
        Step.Touch touch = code.add(new Step.Touch(track, index));
        touch.frees = op.kind() == OpKind.FREE;
        touch.lifetime = code.lifetimes.computeIfAbsent(
                new Unrolled.Region(track.rank, op.target().buffer()), region -> code.lifetimes.size());
    }

    void raise(long index, Flag[] flags, Op op) {
        Step last = track.steps.isEmpty() ? null : track.steps.get(track.steps.size() - 1);
        publish(index, op);
        Step.Notify notify = code.add(new Step.Notify(track, index, flags, op));
        Arrays.stream(flags).forEach(flag -> flag.raisedBy(notify));
        if (Arrays.stream(flags).anyMatch(Flag::showsDelay)) {
            notify.arrivals = Arrays.stream(flags)
                    .map(flag -> code.arrival(notify, flag, lastStores.get(flag)))
                    .toList();
            notify.arrivals.forEach(arrival -> lastStores.put(arrival.flag, arrival));
            track.stores.addAll(notify.arrivals);
            lateRaises.add(notify);
        }
        if (op.isTag() && flags.length == 1 && last instanceof Step.Touch data && data.index == index - 1) {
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
        Step.Wait wait = code.add(new Step.Wait(track, index, flags, total, op));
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
            Step.Fence fence = code.add(new Step.Fence(track, index, flushesNic));
            lateWrites.forEach(write -> write.fence = fence);
            lateRaises.forEach(notify -> notify.fence = fence);
            lateRaises.forEach(notify -> Arrays.stream(notify.flags).forEach(lastStores::remove));
            lateWrites.clear();
            lateRaises.clear();
            if (flushesNic) {
                code.nicFences
                        .computeIfAbsent(track.rank, rank -> new ArrayList<>())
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
