package io.fabrictwin.model.plan;

import io.fabrictwin.model.ops.Script;
import java.util.List;

/** One thing that a rank's host puts on one of its GPU's streams. */
public sealed interface StreamOp {
    /** An index into {@link StreamProgram#streams}. */
    int stream();

    /** One kernel of the library: a call, or a group of sends and receives. */
    record Launch(int stream, List<Issued> calls) implements StreamOp {}

    record Compute(int stream, long picoseconds) implements StreamOp {}

    /** The workload's own ops. */
    record Ops(int stream, Script script) implements StreamOp {}

    /** Records the stream's next event. */
    record Mark(int stream) implements StreamOp {}

    /** Waits until another stream has reached so many of its events. */
    record Await(int stream, int other, long count) implements StreamOp {}

    /** A call on a rank's buffers. A lone send has no output, and a lone receive no input. */
    record Issued(LibraryCall call, Address input, Address output) {}
}
