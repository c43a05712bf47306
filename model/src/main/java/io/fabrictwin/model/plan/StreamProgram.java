package io.fabrictwin.model.plan;

import io.fabrictwin.model.ops.Lane;
import java.util.List;
import java.util.stream.Stream;

/** A job's streams of calls and compute: what was asked of the library, and the lanes that the library made of it. */
public interface StreamProgram {
    int job();

    /** The names of each rank's streams. */
    List<String> streams();

    /** Every call that was declared, once. */
    List<LibraryCall> calls();

    /** What the rank's host issues, in its order. */
    List<StreamOp> ops(int rank);

    List<Lane> lanes(int rank);

    /** How many times a rank starts a channel on a call. Its lanes take a few kilobytes for each; this takes none. */
    default long channelLaunches(int rank) {
        return ops(rank).stream()
                .flatMap(op -> op instanceof StreamOp.Launch launch ? launch.calls().stream() : Stream.empty())
                .mapToLong(issued -> issued.call().channels())
                .sum();
    }
}
