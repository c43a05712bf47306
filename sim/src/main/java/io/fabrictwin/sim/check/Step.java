package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lane's op, or a part of one. A join is a notify and a wait on a flag of its own. */
abstract sealed class Step permits Step.Touch, Step.Fence, Step.Dropped, Step.Notify, Step.Wait, Step.Flush, Post {
    /** Its number in the plan, and in its track. */
    final int id;

    final int at;
    final Track track;

    /** Of its op, in the lane's script. */
    final long index;

    /** The next step of the track, which the caller then adds to it. */
    Step(Track track, long index) {
        this.track = track;
        this.index = index;
        at = track.steps.size();
        id = track.firstStep + at;
    }

    Op op(Op into) {
        track.script.op(index, into);
        return into;
    }

    boolean sameOp(Step other) {
        return track == other.track && index == other.index;
    }

    /** Direct accesses, an alloc or a free. They are under way while the lane is at this step, and maybe for longer. */
    static final class Touch extends Step {
        /** For an alloc or a free, the buffer's place in {@link Unrolled#lifetimes}. */
        int lifetime = Op.NONE;

        boolean frees;

        /** Its stores to peers stay under way until this step is done. */
        Step fence = this;

        /** Whether a relaxed raise comes before that, so that its stores to its own rank stay under way too. */
        boolean overtaken;

        /** The flag that rides in its stores, which land with it. */
        @Nullable
        Arrival tag;

        /** The lane's first relaxed wait since its last fence. Loads may be served as early as that. */
        @Nullable
        Wait hoistedTo;

        /** The last ordinary wait between that one and this step. No load is served before such a wait could pass. */
        @Nullable
        Wait guard;

        Touch(Track track, long index) {
            super(track, index);
        }
    }

    /** Waits for the lane's buffered raises, and its stores land. */
    static final class Fence extends Step {
        /** Whether it also makes the puts that have reached this rank readable. */
        final boolean flushesNic;

        /** How many of {@link Track#stores} come before it. */
        final int stores;

        Fence(Track track, long index, boolean flushesNic) {
            super(track, index);
            this.flushesNic = flushesNic;
            stores = track.stores.size();
        }
    }

    /** An empty put that posts nothing. It is kept because a counterexample must show it. */
    static final class Dropped extends Step {
        Dropped(Track track, long index) {
            super(track, index);
        }
    }

    /** Raises its flags one after another, or leaves that to its arrivals. */
    static final class Notify extends Step {
        final Flag[] flags;
        final boolean stores;
        final long value;

        /** One for each flag, if anybody could tell that they come late. */
        List<Arrival> arrivals = List.of();

        /** Its arrivals have landed once this step is done. */
        Step fence = this;

        Notify(Track track, long index, Flag[] flags, Op op) {
            super(track, index);
            this.flags = flags;
            stores = op.isStore();
            value = op.value();
        }

        /** Its legs go to consecutive ranks. */
        Arrival arrival(Flag flag) {
            return arrivals.get(flag.rank - flags[0].rank);
        }
    }

    /** Waits for its flags one after another. */
    static final class Wait extends Step {
        final Flag[] flags;
        final boolean exact;
        final long total;
        final long mask;

        /** The lane's own last buffered raises of these flags, which it sees in any case. */
        List<Arrival> ownStores = List.of();

        /** See {@link Touch#guard}: the one before this. */
        @Nullable
        Wait guard;

        Wait(Track track, long index, Flag[] flags, long total, Op op) {
            super(track, index);
            this.flags = flags;
            exact = op.isExact();
            mask = op.mask();
            this.total = total & mask;
        }

        boolean passes(long value) {
            return Op.passes(value, total, mask, exact);
        }
    }

    static final class Flush extends Step {
        final Queues context;

        Flush(Track track, long index, Queues context) {
            super(track, index);
            this.context = context;
        }
    }
}
