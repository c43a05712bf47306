package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.units.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * A connection through the network, with slots at both ends.
 *
 * <ol>
 *   <li>The kernel fills a send slot, once the write that last left it has completed.
 *   <li>The slice is written to the receiver's slot, once that is clear to send. The first eight are clear from the start.
 *   <li>Its arrival advances tail: at once, or after the receiving proxy has flushed it with a read of its own.
 *   <li>The receiver consumes it, and writes the next clear-to-send back.
 * </ol>
 *
 * <p>A connection's writes take its queue pairs in turn. Those may overtake one another, so each has its own flags.
 */
final class NetFifo {
    /** What a flush reads. */
    static final int FLUSH_BYTES = 4;

    private NetFifo() {}

    /** The number of one of a slice's writes among all that the connection has made. */
    private static long write(FifoEnd end, long slice, int stripe) {
        return end.start().stripes() + slice * end.geometry().stripes() + stripe;
    }

    /** Waits for a write, on whichever of the flags from {@code first} on counts its queue pair. */
    private static void awaitWrite(int first, NetChannel channel, long write, Op op) {
        int queuePairs = channel.data().length;
        if (queuePairs == 1) {
            op.await(first, write + 1);
        } else {
            op.await(first + Math.floorMod(write, queuePairs), Math.floorDiv(write, queuePairs) + 1);
        }
    }

    /** @param flushed whether it waits for the proxy's flush, and not for the writes */
    record Receiver(FifoEnd end, NetChannel channel, boolean flushed, boolean returnsCredit) implements Inlet {
        @Override
        public int waits() {
            return flushed ? 1 : end.geometry().stripes();
        }

        @Override
        public void await(long slice, int piece, int index, Op op) {
            if (flushed) {
                op.await(end.fifos().flushed(end.received()), end.start().slices() + slice + 1);
            } else {
                awaitWrite(end.tail(), channel, write(end, slice, index), op);
            }
        }

        @Override
        public void locate(long slice, long start, long bytes, Op op, Range range) {
            end.locate(end.rank(), slice, start, bytes, range);
        }

        @Override
        public void credit(Op op) {
            op.put(channel.clearToSend(), end.peer()).signal(end.head());
        }

        @Override
        public Script open() {
            return end.announcesCall() ? Script.of(this::credit) : Script.EMPTY;
        }

        @Override
        public @Nullable Flush flush() {
            return flushed ? new Flush(new Receiver(end, channel, false, false), new FlushRead(end, channel)) : null;
        }
    }

    /** A read cannot overtake writes on PCIe, so its completion shows that the slice has reached the GPU's memory. */
    private record FlushRead(FifoEnd end, NetChannel channel) implements Outlet {
        @Override
        public boolean hasSlots() {
            return false;
        }

        @Override
        public int posts() {
            return 1;
        }

        @Override
        public void post(long slice, long bytes, int index, Origin origin, Op op) {
            op.get(channel.flush(), end.rank()).counter(end.fifos().flushed(end.received()));
            if (bytes > 0) {
                op.into(end.rank(), end.fifos().flushBuffer(), (long) end.received() * FLUSH_BYTES, FLUSH_BYTES);
                origin.locate(slice, 0, FLUSH_BYTES, op);
            }
        }
    }

    record Sender(FifoEnd end, NetChannel channel) implements Outlet {
        @Override
        public int waits() {
            return end.wraps() ? end.geometry().stripes() : 0;
        }

        @Override
        public void await(long slice, int index, Op op) {
            awaitWrite(completed(), channel, write(end, slice - end.geometry().depth(), index), op);
        }

        @Override
        public boolean hasSlots() {
            return end.geometry().hasCredits();
        }

        @Override
        public void locate(long slice, long start, long bytes, Op op) {
            locate(slice, start, bytes, op.target());
        }

        private void locate(long slice, long start, long bytes, Range range) {
            Slots slots = end.fifos().sendSlots();
            range.set(
                    end.rank(),
                    slots.buffer(),
                    slots.offset(end.sent(), end.start(), end.geometry(), slice) + start,
                    bytes);
        }

        @Override
        public int posts() {
            return (end.wraps() ? 1 : 0) + end.geometry().stripes();
        }

        @Override
        public void post(long slice, long bytes, int index, Origin origin, Op op) {
            int stripe = end.wraps() ? index - 1 : index;
            if (stripe < 0) {
                end.awaitHead(slice, op);
                return;
            }
            int[] contexts = channel.data();
            int queuePair = contexts.length == 1 ? 0 : (int) (write(end, slice, stripe) % contexts.length);
            op.put(contexts[queuePair], end.peer())
                    .signal(end.tail() + queuePair)
                    .counter(completed() + queuePair);
            int stripes = end.geometry().stripes();
            long start = Sizes.cut(bytes, stripe, stripes, Geometry.PACK);
            long size = Sizes.cut(bytes, stripe + 1L, stripes, Geometry.PACK) - start;
            if (size > 0) {
                end.locate(
                        end.peer(),
                        slice,
                        start,
                        size,
                        op.rate(end.fifos().writeRate(size)).target());
                if (hasSlots()) {
                    locate(slice, start, size, op.source());
                } else {
                    origin.locate(slice, start, size, op);
                }
            }
        }

        @Override
        public long roundTrip(long bytes) {
            return hasSlots() ? channel.roundTrip(bytes / end.geometry().stripes()) : 0;
        }

        @Override
        public Script open() {
            Script earlier = end.awaitEarlierCalls();
            return end.start().drainsFor(end.geometry()) ? Script.sequence(earlier, awaitCompletions(0)) : earlier;
        }

        /** Without send slots the NIC reads the caller's buffers, which it holds until the writes complete. */
        @Override
        public Script close() {
            return hasSlots() ? Script.EMPTY : awaitCompletions(end.slices());
        }

        private Script awaitCompletions(long slices) {
            return Script.times(
                    channel.data().length,
                    (back, op) -> awaitWrite(completed(), channel, write(end, slices, 0) - 1 - back, op));
        }

        private int completed() {
            return end.head() + 1;
        }
    }
}
