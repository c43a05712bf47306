package io.fabrictwin.model.workload.collective;

/**
 * A part as a cut divides it. Scripts ask at every op, so equal slices need no division.
 *
 * @param even the size of every slice, or {@link #UNEVEN}
 */
record Slices(long offset, long bytes, Cut cut, int count, long even) {
    static final Slices NONE = of(Part.of(0), Cut.into(1));

    private static final long UNEVEN = -1;

    static Slices of(Part part, Cut cut) {
        int count = cut.turns();
        boolean equal = cut instanceof Cut.Listed && part.dividesInto(count);
        return new Slices(part.offset(), part.bytes(), cut, count, equal ? part.bytes() / count : UNEVEN);
    }

    long start(long slice) {
        return offset + (even == UNEVEN ? cut.start(bytes, slice) : slice * even);
    }

    /** After the last slice, turns start on the first again. */
    long size(long turn) {
        return even == UNEVEN ? start(turn % count + 1) - start(turn % count) : even;
    }
}
