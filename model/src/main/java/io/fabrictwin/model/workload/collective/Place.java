package io.fabrictwin.model.workload.collective;

import java.util.function.LongUnaryOperator;

/** Where in a buffer a loop's slice lies at each turn. */
record Place(int buffer, LongUnaryOperator offset) {
    /** The slices of a part, one a turn. */
    static Place slices(int buffer, Part part, int slices) {
        long offset = part.offset();
        long even = part.bytes() / slices;
        return new Place(
                buffer,
                part.dividesInto(slices)
                        ? turn -> offset + turn * even
                        : turn -> offset + Part.start(part.bytes(), turn, slices));
    }

    static Place slices(int buffer, Part part, Cut cut) {
        return cut instanceof Cut.Listed
                ? slices(buffer, part, cut.turns())
                : new Place(buffer, turn -> part.offset() + cut.start(part.bytes(), turn));
    }

    long at(long turn) {
        return offset.applyAsLong(turn);
    }
}
