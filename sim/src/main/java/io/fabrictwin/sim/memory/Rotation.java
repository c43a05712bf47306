package io.fabrictwin.sim.memory;

import io.fabrictwin.model.plan.Buffer;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Moves each buffer's bytes on by a distance of its own, wrapping round at its end. Two accesses overlap after a rotation
 * exactly if they did before it.
 */
public final class Rotation {
    private static final long UNKNOWN = -1;

    private final List<Buffer> buffers;
    private final int ranks;
    private final long[] distances;
    private final long[] sizes;

    /** A rotation whose distances are still to be {@linkplain #learn learnt}. */
    public Rotation(List<Buffer> buffers, int ranks) {
        this.buffers = buffers;
        this.ranks = ranks;
        distances = new long[buffers.size()];
        sizes = new long[buffers.size()];
        Arrays.fill(distances, UNKNOWN);
    }

    /** Takes a buffer's distance from the first offset that is seen to move. */
    public void learn(int buffer, long from, long to) {
        if (distances[buffer] == UNKNOWN) {
            sizes[buffer] = IntStream.range(0, ranks)
                    .mapToLong(buffers.get(buffer)::bytes)
                    .reduce(1, Math::max);
            distances[buffer] = Math.floorMod(to - from, sizes[buffer]);
        }
    }

    public long apply(int buffer, long offset) {
        long moved = offset + distances[buffer];
        return moved >= sizes[buffer] ? moved - sizes[buffer] : moved;
    }

    /** This rotation, so many times over. */
    public Rotation times(long times) {
        Rotation result = new Rotation(buffers, ranks);
        for (int buffer = 0; buffer < sizes.length; buffer++) {
            if (distances[buffer] != UNKNOWN) {
                result.sizes[buffer] = sizes[buffer];
                result.distances[buffer] = BigInteger.valueOf(distances[buffer])
                        .multiply(BigInteger.valueOf(times))
                        .mod(BigInteger.valueOf(sizes[buffer]))
                        .longValue();
            }
        }
        return result;
    }
}
