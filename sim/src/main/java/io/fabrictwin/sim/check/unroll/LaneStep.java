package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.ops.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lane's op, or a part of one. A join is a notify and a wait on a flag of its own. */
public abstract sealed class LaneStep
        permits LaneStep.Touch,
                LaneStep.Fence,
                LaneStep.Dropped,
                LaneStep.Notify,
                LaneStep.Wait,
                LaneStep.Flush,
                PostedWqe {
    /** Its number in the plan, and in its lane. */
    public final int id;

    public final int at;
    public final UnrolledLane lane;

    /** Of its op, in the lane's script. */
    public final long index;

    /** The next step of the lane, which the caller then adds to it. */
    LaneStep(UnrolledLane lane, long index) {
        this.lane = lane;
        this.index = index;
        at = lane.steps.size();
        id = lane.firstStep + at;
    }

    public Op op(Op into) {
        lane.script.op(index, into);
        return into;
    }

    public boolean sameOp(LaneStep other) {
        return lane == other.lane && index == other.index;
    }

    /** Direct accesses, an alloc or a free. They are under way while the lane is at this step, and maybe for longer. */
    public static final class Touch extends LaneStep {
        /** For an alloc or a free, the buffer's place in {@link UnrolledPlan#lifetimes}. */
        public int lifetime = Op.NONE;

        public boolean frees;

        /** Its stores to peers stay under way until this step is done. */
        public LaneStep fence = this;

        /** Whether a relaxed raise comes before that, so that its stores to its own rank stay under way too. */
        public boolean overtaken;

        /** The flag that rides in its stores, which land with it. */
        @Nullable
        public Arrival tag;

        /** The lane's first relaxed wait since its last fence. Loads may be served as early as that. */
        @Nullable
        public Wait hoistedTo;

        /** The last ordinary wait between that one and this step. No load is served before such a wait could pass. */
        @Nullable
        public Wait guard;

        Touch(UnrolledLane lane, long index) {
            super(lane, index);
        }
    }

    /** Waits for the lane's buffered raises, and its stores land. */
    public static final class Fence extends LaneStep {
        /** Whether it also makes the puts that have reached this rank readable. */
        public final boolean flushesNic;

        /** How many of {@link UnrolledLane#stores} come before it. */
        public final int stores;

        Fence(UnrolledLane lane, long index, boolean flushesNic) {
            super(lane, index);
            this.flushesNic = flushesNic;
            stores = lane.stores.size();
        }
    }

    /** An empty put that posts nothing. It is kept because a counterexample must show it. */
    public static final class Dropped extends LaneStep {
        Dropped(UnrolledLane lane, long index) {
            super(lane, index);
        }
    }

    /** Raises its flags one after another, or leaves that to its arrivals. */
    public static final class Notify extends LaneStep {
        public final Flag[] flags;
        public final boolean stores;
        public final long value;

        /** One for each flag, if anybody could tell that they come late. */
        public List<Arrival> arrivals = List.of();

        /** Its arrivals have landed once this step is done. */
        public LaneStep fence = this;

        Notify(UnrolledLane lane, long index, Flag[] flags, Op op) {
            super(lane, index);
            this.flags = flags;
            stores = op.isStore();
            value = op.value();
        }

        /** Its legs go to consecutive ranks. */
        public Arrival arrival(Flag flag) {
            return arrivals.get(flag.rank - flags[0].rank);
        }
    }

    /** Waits for its flags one after another. */
    public static final class Wait extends LaneStep {
        public final Flag[] flags;
        public final boolean exact;
        public final long total;
        public final long mask;

        /** The lane's own last buffered raises of these flags, which it sees in any case. */
        public List<Arrival> ownStores = List.of();

        /** See {@link Touch#guard}: the one before this. */
        @Nullable
        public Wait guard;

        Wait(UnrolledLane lane, long index, Flag[] flags, long total, Op op) {
            super(lane, index);
            this.flags = flags;
            exact = op.isExact();
            mask = op.mask();
            this.total = total & mask;
        }

        public boolean passes(long value) {
            return Op.passes(value, total, mask, exact);
        }
    }

    public static final class Flush extends LaneStep {
        public final UnrolledContext context;

        Flush(UnrolledLane lane, long index, UnrolledContext context) {
            super(lane, index);
            this.context = context;
        }
    }
}
