package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.numeric.Elements;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * The byte patterns that buffers hold: seeded ones, and their sums.
 *
 * <p>Every pattern repeats after {@link #PERIOD} bytes, and so do sums of patterns. One period is therefore the whole
 * reference for any amount of data, and checking is a comparison with bytes that stay in the cache.
 */
final class Patterns {
    /** twin::kPeriod of nic/program.h. */
    static final int PERIOD = 8 * 509;
    /** Bytes that cannot be foretold. */
    static final int UNKNOWN = Op.NONE;

    private static final int COST = PERIOD / (Instruction.WORDS * Long.BYTES);

    private final long seed;
    private final Budget budget;
    private final List<byte[]> periods = new ArrayList<>();
    private final Map<Seeded, Integer> seeded = new HashMap<>();
    private final Map<Sum, Integer> sums = new HashMap<>();

    /** A pattern, from this byte of its period on. */
    record Phased(int pattern, int phase) {
        Phased after(long bytes) {
            return new Phased(pattern, Math.floorMod(phase + bytes, PERIOD));
        }
    }

    /** @param generation 0 for a buffer's first bytes; each write to a place takes another than it finds there */
    record Seeded(int owner, int buffer, int writer, int generation) {}

    private record Sum(Dtype dtype, List<Phased> operands) {}

    Patterns(long seed, Budget budget) {
        this.seed = seed;
        this.budget = budget;
    }

    byte[] period(int pattern) {
        return periods.get(pattern);
    }

    int seeded(Seeded key) {
        return seeded.computeIfAbsent(key, absent -> add(draw(new SplittableRandom(seed * 31 + periods.size()))));
    }

    /** The operands' elements added in order, in fp32, and rounded once. */
    Phased sum(Dtype dtype, List<Phased> operands) {
        if (operands.stream().anyMatch(operand -> operand.pattern() == UNKNOWN)) {
            return new Phased(UNKNOWN, 0);
        }
        // The chunks of a collective differ only by a common shift, and so share one sum.
        int shift = operands.get(0).phase() / dtype.bytes() * dtype.bytes();
        Sum key = new Sum(
                dtype, operands.stream().map(operand -> operand.after(-shift)).toList());
        return new Phased(sums.computeIfAbsent(key, this::evaluate), shift);
    }

    private int evaluate(Sum sum) {
        int size = sum.dtype().bytes();
        byte[] period = new byte[PERIOD];
        for (int at = 0; at < PERIOD; at += size) {
            float total = 0;
            for (Phased operand : sum.operands()) {
                byte[] bytes = period(operand.pattern());
                int bits = 0;
                for (int i = 0; i < size; i++) {
                    bits |= Byte.toUnsignedInt(bytes[(operand.phase() + at + i) % PERIOD]) << Byte.SIZE * i;
                }
                total += Elements.decode(sum.dtype(), bits);
            }
            if (Float.isNaN(total)) {
                return UNKNOWN;
            }
            int bits = Elements.encode(sum.dtype(), total);
            for (int i = 0; i < size; i++) {
                period[at + i] = (byte) (bits >> Byte.SIZE * i);
            }
        }
        return add(period);
    }

    /** Read as any dtype, at any offset, these are finite numbers. Aligned ones are near 1, so each shows in a sum. */
    private static byte[] draw(SplittableRandom random) {
        byte[] period = new byte[PERIOD];
        for (int i = 0; i < PERIOD; i++) {
            int size = i % 2 == 0 ? random.nextInt(0x48) : random.nextInt(0x3E, 0x40);
            period[i] = (byte) (random.nextBoolean() ? size : size | 0x80);
        }
        return period;
    }

    private int add(byte[] period) {
        budget.spend(COST);
        periods.add(period);
        return periods.size() - 1;
    }
}
