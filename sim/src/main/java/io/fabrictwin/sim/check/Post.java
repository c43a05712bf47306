package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import org.jspecify.annotations.Nullable;

/** One WQE: a step for the lane that posts it, and then an agent that lands and completes. */
final class Post extends Step implements Agent {
    /** Its place among all posts. */
    final int number;

    final Queue queue;
    final Wqe wqe;
    final int peer;
    final boolean get;

    /** How many of its op's WQEs come before it. */
    int piece;

    /** Whether it ends its op. */
    boolean last;

    @Nullable
    Flag signal;

    @Nullable
    Flag counter;

    @Nullable
    Queue drains;

    /** The lane's WQE before this one to the peer, under in-order delivery; otherwise the op's piece before this one. */
    @Nullable
    Post before;

    /** Whether its signal rides in its payload. */
    final boolean tagged;

    /** Its signal, where software applies that in a move of its own. */
    @Nullable
    Arrival heldSignal;

    Post(Track track, long index, int number, Queue queue, Wqe wqe, Op op) {
        super(track, index);
        tagged = op.isTag();
        this.number = number;
        this.queue = queue;
        this.wqe = wqe;
        peer = op.peer();
        get = op.kind() == OpKind.GET;
    }

    PostingRules rules() {
        return queue.context.rules;
    }

    /** Whether both go one way on which signals and completions keep their order. */
    boolean inOrderWith(Post other) {
        return queue == other.queue && peer == other.peer && rules().inOrder();
    }

    /** Whether their payloads keep that order too. */
    boolean landsInOrderWith(Post other) {
        return inOrderWith(other) && !rules().payloadsOvertake();
    }

    /** Whether its signal, or a get's read, follows the earlier puts of its queue to its peer. */
    boolean vouchesForEarlier() {
        return rules().inOrder() && (!rules().payloadsOvertake() || heldSignal != null);
    }
}
