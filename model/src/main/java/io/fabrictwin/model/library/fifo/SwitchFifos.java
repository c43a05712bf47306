package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * The slots of NVLS. Every GPU scatters a chunk for each head into its own slots, where the head reads the switch's sum of
 * them all. Each head multicasts a chunk into every GPU's other slots, which that GPU gathers.
 *
 * <p>Each direction of a channel has two rows of flags: the heads keep one for each GPU, and the GPUs one for each head.
 */
public final class SwitchFifos {
    private final PlanBuilder plan;
    private final String name;
    private final int gpus;
    private final int heads;
    private final Slots up;
    private final Slots down;
    private final List<Integer> firstFlags = new ArrayList<>();

    public SwitchFifos(Fifos.Owner owner, String name, int gpus, int heads) {
        plan = owner.plan();
        this.name = name;
        this.gpus = gpus;
        this.heads = heads;
        up = owner.slots("scattered slots of " + name);
        down = owner.slots("multicast slots of " + name);
    }

    /** @param geometry of one head's chunks */
    public void reserve(int channels, Geometry geometry) {
        while (firstFlags.size() < channels) {
            String of = " of " + name + " channel " + firstFlags.size() + " from GPU ";
            firstFlags.add(plan.flags(gpus, gpu -> "scatter's tail" + of + gpu));
            plan.flags(heads, head -> "scatter's head" + of + head);
            plan.flags(gpus, gpu -> "multicast's head" + of + gpu);
            plan.flags(heads, head -> "multicast's tail" + of + head);
        }
        Geometry all = new Geometry(geometry.depth(), geometry.sliceBytes() * heads, 1, 1);
        up.reserve(channels, all, 0);
        down.reserve(channels, all, 0);
    }

    /** One GPU in one call on one channel. Its node's ranks are consecutive. */
    public record Use(int rank, int place, int channel, Counters counters, Geometry geometry, long slices) {}

    public Outlet scatter(Use use) {
        return new Writer(end(use, true, false));
    }

    public Inlet sum(Use use) {
        return new Reader(end(use, true, true));
    }

    public Outlet multicast(Use use) {
        return new Writer(end(use, false, true));
    }

    public Inlet gather(Use use) {
        return new Reader(end(use, false, false));
    }

    private End end(Use use, boolean upward, boolean head) {
        int ofGpus = firstFlags.get(use.channel()) + (upward ? 0 : gpus + heads);
        int own = head ? ofGpus : ofGpus + gpus;
        return new End(
                use,
                upward ? up : down,
                head,
                own,
                (head ? ofGpus + gpus : ofGpus) + use.place(),
                head ? gpus : heads,
                use.counters().advance(own, use.geometry(), use.slices()));
    }

    /**
     * @param own the first of the flags that it polls, one for each of its {@code peers}
     * @param theirs the flag that it raises at each of them
     */
    private record End(Use use, Slots slots, boolean head, int own, int theirs, int peers, Counters.Position start) {
        void await(long slices, Op op) {
            op.await(own, start.slices() + slices).legs(peers);
        }

        void raise(Op op) {
            op.notify(use.rank() - use.place(), theirs).legs(peers);
        }

        void locate(long slice, long bytes, Op op, Range range) {
            long offset = slots.offset(use.channel(), start, use.geometry(), slice);
            if (head) {
                op.inSwitch(true).legs(peers);
                range.set(use.rank() - use.place(), slots.buffer(), offset + use.place() * bytes, bytes)
                        .perLeg(1, 0);
            } else {
                range.set(use.rank(), slots.buffer(), offset, bytes);
            }
        }
    }

    private record Reader(End end) implements Inlet {
        @Override
        public int waits() {
            return 1;
        }

        @Override
        public void await(long slice, int piece, int index, Op op) {
            end.await(slice + 1, op);
        }

        @Override
        public void locate(long slice, long start, long bytes, Op op, Range range) {
            end.locate(slice, bytes, op, range);
        }

        @Override
        public boolean sums() {
            return end.head();
        }

        @Override
        public boolean returnsCredit() {
            return true;
        }

        @Override
        public void credit(Op op) {
            end.raise(op);
        }
    }

    private record Writer(End end) implements Outlet {
        @Override
        public int waits() {
            return 1;
        }

        @Override
        public void await(long slice, int index, Op op) {
            end.await(slice + 1 - end.use().geometry().depth(), op);
        }

        @Override
        public boolean hasSlots() {
            return true;
        }

        @Override
        public void locate(long slice, long start, long bytes, Op op) {
            end.locate(slice, bytes, op, op.target());
        }

        @Override
        public boolean signals() {
            return true;
        }

        @Override
        public void signal(Op op) {
            end.raise(op);
        }
    }
}
