package io.fabrictwin.model.plan;

import io.fabrictwin.model.hardware.Memory;
import java.util.function.IntToLongFunction;

/**
 * A named buffer, known by the same index on every rank.
 *
 * @param sizes its bytes on each rank, 0 where the rank has none; for a dynamic buffer, the most that it is ever given
 * @param dynamic whether it is live only between an alloc and a free; otherwise it is live from the start
 */
public record Buffer(String name, Memory memory, IntToLongFunction sizes, boolean dynamic) {
    public long bytes(int rank) {
        return sizes.applyAsLong(rank);
    }
}
