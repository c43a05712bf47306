package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import org.jspecify.annotations.Nullable;

/** The receiving end of a connection, for one call. Slices count from 0 in that call. */
public interface Inlet {
    /** How many waits tell that a slice has come. */
    int waits();

    /** Whether a slice comes piece by piece, with one wait for each. */
    default boolean cutsThrough() {
        return false;
    }

    void await(long slice, int piece, int index, Op op);

    /** Points one of the op's ranges at some of a slice's bytes. */
    void locate(long slice, long start, long bytes, Op op, Range range);

    /** Whether reading it is already a sum, which the switch makes. */
    default boolean sums() {
        return false;
    }

    /** Whether each slice is answered with a {@link #credit}. */
    boolean returnsCredit();

    /** Advances head: the slice's slots may be filled again. */
    void credit(Op op);

    /** What precedes the call's first slice. */
    default Script open() {
        return Script.EMPTY;
    }

    /** The receiving proxy's part, where it must flush each slice before the kernel may read it. */
    default @Nullable Flush flush() {
        return null;
    }

    /** A proxy takes slices from the one, and answers each on the other. */
    record Flush(Inlet landed, Outlet read) {}
}
