package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;

/** A connection inside a load/store domain. The sender stores into the receiver's slots, and tail counts pieces. */
final class LocalFifo {
    private LocalFifo() {}

    record Receiver(FifoEnd end) implements Inlet {
        @Override
        public int waits() {
            return 1;
        }

        @Override
        public boolean cutsThrough() {
            return true;
        }

        @Override
        public void await(long slice, int piece, int index, Op op) {
            op.await(end.tail(), end.start().pieces() + slice * end.geometry().pieces() + piece + 1);
        }

        @Override
        public void locate(long slice, long start, long bytes, Op op, Range range) {
            end.locate(end.rank(), slice, start, bytes, range);
        }

        @Override
        public boolean returnsCredit() {
            return end.geometry().hasCredits();
        }

        @Override
        public void credit(Op op) {
            op.notify(end.peer(), end.head());
        }

        @Override
        public Script open() {
            return end.announcesCall() ? Script.of(this::credit) : Script.EMPTY;
        }
    }

    record Sender(FifoEnd end) implements Outlet {
        @Override
        public int waits() {
            return end.wraps() ? 1 : 0;
        }

        @Override
        public void await(long slice, int index, Op op) {
            end.awaitHead(slice, op);
        }

        @Override
        public boolean hasSlots() {
            return true;
        }

        @Override
        public void locate(long slice, long start, long bytes, Op op) {
            end.locate(end.peer(), slice, start, bytes, op.target());
        }

        @Override
        public boolean signals() {
            return true;
        }

        @Override
        public void signal(Op op) {
            op.notify(end.peer(), end.tail());
        }

        @Override
        public Script open() {
            return end.awaitEarlierCalls();
        }
    }
}
