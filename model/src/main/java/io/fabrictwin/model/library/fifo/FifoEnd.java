package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;

/**
 * One rank's end of one connection, for one call. The same names serve both ends, but each flag is raised on the rank
 * that polls it: tail at the receiver, and head at the sender.
 *
 * @param received the connection's number among the receiver's, and {@code sent} among the sender's
 * @param slices in this call
 */
record FifoEnd(
        Fifos fifos,
        int rank,
        int peer,
        int received,
        int sent,
        Geometry geometry,
        Counters.Position start,
        long slices) {

    int tail() {
        return fifos.tail(received);
    }

    int head() {
        return fifos.head(sent);
    }

    /** Whether any slice of the call takes a slot that was used before. */
    boolean wraps() {
        return geometry.hasCredits() && start.slices() + slices > geometry.depth();
    }

    /** The sender's wait for head + 8 ≥ step + s, counted in slices. */
    void awaitHead(long slice, Op op) {
        op.await(head(), start.slices() + slice + 1 - geometry.depth());
    }

    /** Points a range at the receiver's slots, which are on {@code owner}. */
    void locate(int owner, long slice, long from, long bytes, Range range) {
        Slots slots = fifos.recvSlots();
        range.set(owner, slots.buffer(), slots.offset(received, start, geometry, slice) + from, bytes);
    }

    /**
     * The sender's wait before a call. Without credits the receiver says only that it has begun a call, which frees the
     * half that the one before took.
     */
    Script awaitEarlierCalls() {
        long total = geometry.hasCredits() ? (start.drainsFor(geometry) ? start.slices() : 0) : start.calls() - 1;
        return total > 0 ? Script.of(op -> op.await(head(), total)) : Script.EMPTY;
    }

    boolean announcesCall() {
        return !geometry.hasCredits() && start.calls() > 0;
    }
}
