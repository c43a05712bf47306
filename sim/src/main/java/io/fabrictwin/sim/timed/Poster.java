package io.fabrictwin.sim.timed;

import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.sim.flow.Cause;

/** Takes a worker through the steps of {@link PostingRules} for each WQE, adding the doorbell's cost. */
final class Poster {
    enum Step {
        DRAIN,
        BATCH,
        RING_BATCH,
        ROOM,
        RING
    }

    final TransferList pending = new TransferList();
    Step step = Step.DRAIN;
    long slot;

    private final Worker worker;
    private final Cause cause;

    Poster(Worker worker, Cause cause) {
        this.worker = worker;
        this.cause = cause;
    }

    void append(Transfer transfer) {
        pending.add(transfer);
    }

    /** Posts the first pending op's WQEs. Returns false if the worker must wait, and call again when it is woken. */
    boolean postOne() {
        while (true) {
            Transfer transfer = pending.peek();
            boolean last = transfer.last;
            if (!post(transfer)) {
                return false;
            }
            if (last) {
                return true;
            }
        }
    }

    private boolean post(Transfer transfer) {
        Transport transport = transfer.stream.context.transport;
        PostingRules rules = transport.rules();
        SendQueue queue = transfer.queue;
        // The proxy thread pays for its doorbell with its post.
        long doorbellCost = cause == Cause.PROXY ? 0 : transport.doorbellCost();
        if (step == Step.DRAIN) {
            SendQueue earlier = transfer.drains;
            if (earlier != null && !rules.drained(earlier.rung, earlier.completed)) {
                return earlier.block(worker);
            }
            slot = queue.reserved++;
            step = Step.BATCH;
        }
        if (step == Step.BATCH && rules.batchFull(slot, queue.rung)) {
            if (queue.turn != slot) {
                return queue.block(worker);
            }
            step = Step.RING_BATCH;
            if (!worker.spend(doorbellCost, cause)) {
                return false;
            }
        }
        if (step == Step.RING_BATCH) {
            queue.ring(slot, worker.trail, cause);
        }
        if (step != Step.RING) {
            step = Step.ROOM;
            if (!rules.hasRoom(slot, queue.completed) || queue.turn != slot) {
                return queue.block(worker);
            }
            if (rules.rings(transfer.wqe, slot, queue.rung)) {
                step = Step.RING;
                if (!worker.spend(doorbellCost, cause)) {
                    return false;
                }
            }
        }
        queue.unrung.add(pending.take());
        if (step == Step.RING) {
            queue.ring(slot + 1, worker.trail, cause);
        }
        queue.turn = slot + 1;
        queue.changed(worker.trail);
        step = Step.DRAIN;
        return true;
    }

    /** Why the first pending WQE cannot be posted, in a user's words. */
    String obstacle() {
        if (pending.first == null) {
            return "";
        }
        Transfer transfer = pending.first;
        if (step == Step.DRAIN) {
            return "its earlier WQEs have not completed";
        }
        return transfer.stream.context.transport.rules().hasRoom(slot, transfer.queue.completed)
                ? "another lane has the turn to ring"
                : "the send queue is full";
    }
}
