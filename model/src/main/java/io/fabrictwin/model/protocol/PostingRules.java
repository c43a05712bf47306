package io.fabrictwin.model.protocol;

import io.fabrictwin.model.hardware.Delivery;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.units.Sizes;

/**
 * How puts and gets become WQEs, and when those ring.
 *
 * <p>A send queue has four cursors, all counting WQEs: reserved ≥ turn ≥ rung ≥ completed. Engines keep them, and post
 * each WQE by these steps, between any two of which other lanes may act:
 *
 * <ol>
 *   <li>If {@link Wqe#drains} names a queue, wait until it is {@link #drained}.
 *   <li>Take slot = reserved++.
 *   <li>While {@link #batchFull}, wait; but if turn = slot, ring up to slot.
 *   <li>Wait until {@link #hasRoom}, and write the WQE.
 *   <li>Wait until turn = slot. If {@link #rings}, ring up to slot + 1. Set turn = slot + 1.
 * </ol>
 *
 * <p>The NIC sees a WQE once it is rung. It reads the source, lands the bytes and then the signal, and completes after
 * the peer's acknowledgement. A put's source is in use from the post until that completion, as ibv_post_send(3) says,
 * whoever posts it. Flush rings each of the context's queues up to its turn
 * if {@code flushRings}, and then waits for each in turn to be {@link #drained}.
 *
 * <p>In-order delivery is RC's order, among the WQEs of one send queue to one peer: each starts after the earlier puts have
 * landed, a get also after the earlier gets, and all complete in order. A put may overtake an earlier get.
 *
 * @param sharedEndpoints a context has one send queue for data and one for each counter, each reaching every peer (EFA);
 *     otherwise it has one for each peer (RC). Separate endpoints keep no order with each other
 * @param signalsApart a signal is an atomic of its own, chained behind the payload
 * @param aggregates whether the aggregate flag defers the doorbell; a proxy ignores it
 * @param maxBatch the most WQEs between doorbells; 0 means no limit
 * @param payloadsOvertake software holds each signal back behind earlier payloads and signals, above a fabric on which
 *     payloads land and complete in any order
 */
public record PostingRules(
        Delivery delivery,
        boolean sharedEndpoints,
        boolean signalsApart,
        boolean aggregates,
        EmptyPut emptyPut,
        boolean flushRings,
        int depth,
        int maxBatch,
        long maxWrite,
        boolean payloadsOvertake) {
    private static final int DATA_ENDPOINT = 0;

    public boolean inOrder() {
        return delivery == Delivery.IN_ORDER;
    }

    /** How many WQEs a put or get posts: none if it is dropped. */
    public long wqes(Op op) {
        long bytes = op.source().bytes();
        if (bytes == 0) {
            boolean empty = op.kind() == OpKind.PUT && op.signal() == Op.NONE && op.counter() == Op.NONE;
            return empty && emptyPut == EmptyPut.DROP ? 0 : 1;
        }
        long pieces = bytes <= maxWrite ? 1 : Sizes.ceilDiv(bytes, maxWrite);
        return pieces + (signalsApart && op.signal() != Op.NONE && !op.isTag() ? 1 : 0);
    }

    /** Fills in one of the op's WQEs. Only the last carries the signal and the counter. */
    public void wqe(Op op, long index, Wqe wqe) {
        long bytes = op.source().bytes();
        boolean last = index == wqes(op) - 1;
        wqe.offset = Math.min(bytes, index * maxWrite);
        wqe.bytes = Math.min(maxWrite, bytes - wqe.offset);
        wqe.signal = last ? op.signal() : Op.NONE;
        wqe.stores = last && op.isStore();
        wqe.value = op.value();
        wqe.counter = last ? op.counter() : Op.NONE;
        wqe.queue = queue(op.peer(), wqe.counter);
        // Where the tail could overtake the rest, it is held back until the rest has completed.
        boolean unordered = !inOrder() || queue(op.peer(), op.counter()) != queue(op.peer(), Op.NONE);
        boolean announces = op.signal() != Op.NONE || op.counter() != Op.NONE;
        boolean waits = op.isHeldBack() ? unordered || payloadsOvertake : unordered && index > 0;
        wqe.drains = waits && announces && last ? queue(op.peer(), Op.NONE) : Op.NONE;
        wqe.chained = !last && !unordered && depth > index + 1;
        wqe.aggregate = wqe.chained || (last && aggregates && op.isAggregate());
    }

    private int queue(int peer, int counter) {
        if (!sharedEndpoints) {
            return peer;
        }
        return counter == Op.NONE ? DATA_ENDPOINT : 1 + counter;
    }

    /** Whether writing this slot would stage more WQEs than the NIC allows between doorbells. */
    public boolean batchFull(long slot, long rung) {
        return maxBatch > 0 && slot + 1 - rung > maxBatch;
    }

    public boolean hasRoom(long slot, long completed) {
        return slot + 1 - completed <= depth;
    }

    /** A chain is cut where it fills the queue, or the chains of several lanes could leave no room for any one's end. */
    public boolean rings(Wqe wqe, long slot, long rung) {
        return rings(wqe.aggregate, slot, rung) || (wqe.chained && slot + 1 - rung >= depth);
    }

    public boolean rings(boolean aggregate, long slot, long rung) {
        return !aggregate || (maxBatch > 0 && slot + 1 - rung >= maxBatch);
    }

    /** Unrung WQEs are not counted, so a flush that does not ring can return with sources still unread. */
    public boolean drained(long rung, long completed) {
        return completed == rung;
    }
}
