package io.fabrictwin.model.interpret;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import java.util.List;
import java.util.Random;

/** The bytes that ops make, as opposed to those that they only move. The defaults suit tests that need exact answers. */
public interface Values {
    Values EXACT = new Values() {};

    /** An op, by its lane's place among the rank's and its index there. */
    record Site(int rank, int lane, long index) {}

    /** Fills in what one leg of a write stores. */
    default void write(Site site, Op op, int leg, byte[] bytes) {
        new Random((site.rank() * 1_000_003L + site.lane()) * 1_000_003L + site.index()).nextBytes(bytes);
    }

    /**
     * What a reduction stores. By default elements are little-endian integers that wrap, so that no order of summing
     * changes the result, and an epilogue does nothing.
     *
     * @param terms each leg's source, and then the addend if there is one
     */
    default byte[] reduce(Site site, Op op, List<byte[]> terms) {
        byte[] sum = terms.get(0).clone();
        int width = op.dtype().bytes();
        for (byte[] term : terms.subList(1, terms.size())) {
            int carry = 0;
            for (int i = 0; i < sum.length; i++) {
                carry = (i % width == 0 ? 0 : carry >> Byte.SIZE)
                        + Byte.toUnsignedInt(sum[i])
                        + Byte.toUnsignedInt(term[i]);
                sum[i] = (byte) carry;
            }
        }
        return sum;
    }

    /** Hears what one leg of a read found. */
    default void read(Site site, Op op, int leg, byte[] bytes) {}

    /** Hears of each store, before it is made. */
    default void storing(Site site, Range target, int leg) {}
}
