package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import org.jspecify.annotations.Nullable;

/** One WQE: a step for the lane that posts it, and then an agent that lands and completes. */
public final class PostedWqe extends LaneStep implements Agent {
    /** Its place among all posts. */
    public final int number;

    public final UnrolledQueue queue;
    public final Wqe wqe;
    public final int peer;
    public final boolean get;

    /** How many of its op's WQEs come before it. */
    public int piece;

    /** Whether it ends its op. */
    public boolean last;

    @Nullable
    public Flag signal;

    @Nullable
    public Flag counter;

    @Nullable
    public UnrolledQueue drains;

    /** The lane's WQE before this one to the peer, under in-order delivery; otherwise the op's piece before this one. */
    @Nullable
    public PostedWqe before;

    /** Whether its signal rides in its payload. */
    public final boolean tagged;

    /** Its signal, where software applies that in a move of its own. */
    @Nullable
    public Arrival heldSignal;

    PostedWqe(UnrolledLane lane, long index, int number, UnrolledQueue queue, Wqe wqe, Op op) {
        super(lane, index);
        tagged = op.isTag();
        this.number = number;
        this.queue = queue;
        this.wqe = wqe;
        peer = op.peer();
        get = op.kind() == OpKind.GET;
    }

    public PostingRules rules() {
        return queue.context.rules;
    }

    /** Whether both go one way on which signals and completions keep their order. */
    public boolean inOrderWith(PostedWqe other) {
        return queue == other.queue && peer == other.peer && rules().inOrder();
    }

    /** Whether their payloads keep that order too. */
    public boolean landsInOrderWith(PostedWqe other) {
        return inOrderWith(other) && !rules().payloadsOvertake();
    }

    /** Whether its signal, or a get's read, follows the earlier puts of its queue to its peer. */
    public boolean vouchesForEarlier() {
        return rules().inOrder() && (!rules().payloadsOvertake() || heldSignal != null);
    }
}
