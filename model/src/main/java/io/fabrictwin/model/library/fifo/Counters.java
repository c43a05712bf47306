package io.fabrictwin.model.library.fifo;

import java.util.HashMap;
import java.util.Map;

/**
 * One rank's counters of all its connections, as its calls are lowered in turn. They persist between calls, and the two
 * ends of a connection agree only because they issue the same calls in the same order, as in NCCL.
 */
public final class Counters {
    /** Keyed by a flag of the connection's end, which no other end has. */
    private final Map<Integer, Position> positions = new HashMap<>();

    /**
     * What one end of a connection has carried so far.
     *
     * @param last how the latest call used it
     */
    record Position(long calls, long slices, long pieces, long stripes, Geometry last) {
        /** Whether the next call divides the slots or the queue pairs differently, and so must let them empty first. */
        boolean drainsFor(Geometry next) {
            return next.hasCredits() && (last.depth() != next.depth() || last.stripes() != next.stripes());
        }
    }

    /** Counts one more use of a flag that belongs to no connection, and returns how many there have been. */
    public long count(int flag) {
        return advance(flag, new Geometry(0, 0, 1, 1), 0).calls() + 1;
    }

    /** Counts a call of so many slices, and returns where it starts. */
    Position advance(int flag, Geometry geometry, long slices) {
        Position start = positions.getOrDefault(flag, new Position(0, 0, 0, 0, geometry));
        positions.put(
                flag,
                new Position(
                        start.calls() + 1,
                        start.slices() + slices,
                        start.pieces() + slices * geometry.pieces(),
                        start.stripes() + slices * geometry.stripes(),
                        geometry));
        return start;
    }
}
