package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.library.fifo.UserBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of equal chunks, after {@code earlier} others. */
record Chunks(long earlier, long count, long bytes) {
    /** The whole chunks of a share, and then what is left. */
    static List<Chunks> of(long share, long chunk) {
        Chunks whole = new Chunks(0, share / chunk, chunk);
        Chunks rest = new Chunks(share / chunk, 1, share % chunk);
        return whole.count() == 0 ? List.of(rest) : rest.bytes() == 0 ? List.of(whole) : List.of(whole, rest);
    }

    /** Each chunk as one slice of so many bytes. */
    Primitive.Run run(long sliceBytes, @Nullable UserBytes source, @Nullable UserBytes target) {
        return new Primitive.Run(count, earlier, earlier, turn -> sliceBytes, true, source, target);
    }
}
