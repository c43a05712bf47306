package io.fabrictwin.model.workload.collective;

import org.jspecify.annotations.Nullable;

/**
 * Where in a buffer a loop's slice lies at each turn.
 *
 * @param ring if given, the buffer has a {@code block} for each rank. The loop goes through the slices in that of the
 *     rank at {@code position}, then in that of the rank before it, and so on
 */
record Place(int buffer, Slices slices, @Nullable Ring ring, long position, long block) {
    /** The slices of a part, one a turn. */
    static Place of(int buffer, Slices slices) {
        return new Place(buffer, slices, null, 0, 0);
    }

    long at(long turn) {
        if (ring == null) {
            return slices.start(turn);
        }
        long step = slices.count() == 1 ? turn : turn / slices.count();
        return ring.rankAt(position - step) * block + slices.start(turn - step * slices.count());
    }
}
