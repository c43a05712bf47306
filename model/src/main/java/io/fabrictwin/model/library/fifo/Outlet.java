package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;

/** The sending end of a connection, for one call. Slices count from 0 in that call. */
public interface Outlet {
    /** How many waits tell that a slice's slots are free. */
    default int waits() {
        return 0;
    }

    default void await(long slice, int index, Op op) {
        throw new AssertionError("there is nothing to wait for");
    }

    /** Whether the kernel stores the slice into slots. Otherwise the NIC takes it from where it is. */
    boolean hasSlots();

    /** Points the op's target at some of a slice's bytes. */
    default void locate(long slice, long start, long bytes, Op op) {
        throw new AssertionError("there are no slots");
    }

    /** Whether each piece is followed by a {@link #signal}. */
    default boolean signals() {
        return false;
    }

    /** Advances tail. */
    default void signal(Op op) {
        throw new AssertionError("the slice's writes carry its signal");
    }

    /** How many ops hand a whole slice to the NIC. */
    default int posts() {
        return 0;
    }

    /** @param origin where the slice is, for an outlet without slots */
    default void post(long slice, long bytes, int index, Origin origin, Op op) {
        throw new AssertionError("nothing goes through the NIC");
    }

    /** The least picoseconds from a slice's post until its slots can be posted again; 0 where that cannot matter. */
    default long roundTrip(long bytes) {
        return 0;
    }

    /** What precedes the call's first slice. */
    default Script open() {
        return Script.EMPTY;
    }

    /** What must follow the call's last slice before the caller has its buffers back. */
    default Script close() {
        return Script.EMPTY;
    }

    /** Finds the bytes that a primitive sends in one of its slices. */
    @FunctionalInterface
    interface Origin {
        void locate(long slice, long start, long bytes, Op op);
    }
}
