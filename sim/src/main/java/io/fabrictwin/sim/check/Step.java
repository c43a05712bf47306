package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import java.util.List;

/** A lane's op, or a part of one. A join is a notify and a wait on a flag of its own. */
abstract sealed class Step permits Step.Touch, Step.Fence, Step.Dropped, Step.Notify, Step.Wait, Step.Flush, Post {
    /** Its number in the plan, and in its track. */
    final int id;

    final int at;
    final Track track;

    /** Of its op, in the lane's script. */
    final long index;

    /** Appends the step to its track. */
    Step(List<Step> all, Track track, long index) {
        this.track = track;
        this.index = index;
        id = all.size();
        at = track.steps.size();
        all.add(this);
        track.steps.add(this);
    }

    Op op(Op into) {
        track.lane.script().op(index, into);
        return into;
    }

    boolean sameOp(Step other) {
        return track == other.track && index == other.index;
    }

    /** Direct accesses, an alloc or a free. They are under way while the lane is at this step. */
    static final class Touch extends Step {
        /** For an alloc or a free, the buffer's place in {@link Unrolled#lifetimes}. */
        int lifetime = Op.NONE;

        boolean frees;

        /** Its stores to peers stay under way until this step is done. */
        Step fence = this;

        /** Whether a relaxed notify comes before that, so that its stores to its own rank stay under way too. */
        boolean overtaken;

        Touch(List<Step> all, Track track, long index) {
            super(all, track, index);
        }
    }

    /** The lane's stores to peers land. */
    static final class Fence extends Step {
        Fence(List<Step> all, Track track, long index) {
            super(all, track, index);
        }
    }

    /** An empty put that posts nothing. It is kept because a counterexample must show it. */
    static final class Dropped extends Step {
        Dropped(List<Step> all, Track track, long index) {
            super(all, track, index);
        }
    }

    /** Raises its flags one after another. */
    static final class Notify extends Step {
        final Flag[] flags;
        final boolean stores;
        final long value;

        Notify(List<Step> all, Track track, long index, Flag[] flags, boolean stores, long value) {
            super(all, track, index);
            this.flags = flags;
            this.stores = stores;
            this.value = value;
        }
    }

    /** Waits for its flags one after another. */
    static final class Wait extends Step {
        final Flag[] flags;
        final boolean exact;
        final long total;

        Wait(List<Step> all, Track track, long index, Flag[] flags, boolean exact, long total) {
            super(all, track, index);
            this.flags = flags;
            this.exact = exact;
            this.total = total;
        }
    }

    static final class Flush extends Step {
        final Queues context;

        Flush(List<Step> all, Track track, long index, Queues context) {
            super(all, track, index);
            this.context = context;
        }
    }
}
