package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.numeric.Elements;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;

/**
 * The byte patterns that buffers hold: seeded ones, and their sums.
 *
 * <p>Every pattern repeats after {@link #PERIOD} bytes, and so do sums of patterns. One period is therefore the whole
 * reference for any amount of data, and checking is a comparison with bytes that stay in the cache.
 */
final class Patterns {
    /** A GPU's 16-byte pack times a prime, so that a slip by a power of two shows. */
    static final int PERIOD = 16 * 251;

    private static final int COST = PERIOD / (Instruction.WORDS * Long.BYTES);

    private final long seed;
    private final Budget budget;
    private final List<byte[]> periods = new ArrayList<>();
    private final Map<Seeded, Integer> seeded = new HashMap<>();
    private final Map<Sum, Integer> sums = new HashMap<>();
    private final Map<Record, Integer> inexact = new HashMap<>();
    private final Map<Integer, Tolerance> tolerances = new HashMap<>();

    /** A pattern, from this byte of its period on. */
    record Phased(int pattern, int phase) {
        /** Bytes that cannot be foretold. */
        static final Phased UNKNOWN = new Phased(Op.NONE, 0);

        boolean isKnown() {
            return pattern != Op.NONE;
        }

        Phased after(long bytes) {
            return new Phased(pattern, Math.floorMod(phase + bytes, PERIOD));
        }
    }

    /** @param generation 0 for a buffer's first bytes; each write to a place takes another than it finds there */
    record Seeded(int owner, int buffer, int writer, int generation) {}

    /** Elements of this type may lie so many representable values from the pattern's. */
    record Tolerance(Dtype dtype, int ulps) {}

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
        if (!operands.stream().allMatch(this::isExact)) {
            return Phased.UNKNOWN;
        }
        // The chunks of a collective differ only by a common shift, and so share one sum.
        int shift = operands.get(0).phase() / dtype.bytes() * dtype.bytes();
        Sum key = new Sum(
                dtype, operands.stream().map(operand -> operand.after(-shift)).toList());
        return new Phased(sums.computeIfAbsent(key, this::evaluate), shift);
    }

    private int evaluate(Sum sum) {
        float[] totals = new float[PERIOD / sum.dtype().bytes()];
        for (int index = 0; index < totals.length; index++) {
            for (Phased operand : sum.operands()) {
                totals[index] += element(operand, sum.dtype(), index);
            }
            if (Float.isNaN(totals[index])) {
                return Op.NONE;
            }
        }
        return add(encode(sum.dtype(), index -> Elements.encode(sum.dtype(), totals[index])));
    }

    /** A pattern that devices need only come near, from each element's bits. Equal keys share one. */
    Phased inexact(Record key, Dtype dtype, int ulps, IntUnaryOperator bits) {
        int pattern = inexact.computeIfAbsent(key, absent -> add(encode(dtype, bits)));
        tolerances.put(pattern, new Tolerance(dtype, ulps));
        return new Phased(pattern, 0);
    }

    /** Empty for a pattern that must match bit for bit. */
    Optional<Tolerance> toleranceOf(Phased content) {
        return Optional.ofNullable(tolerances.get(content.pattern()));
    }

    boolean isExact(Phased content) {
        return content.isKnown() && !tolerances.containsKey(content.pattern());
    }

    float element(Phased content, Dtype dtype, int index) {
        byte[] bytes = period(content.pattern());
        int bits = 0;
        for (int i = 0; i < dtype.bytes(); i++) {
            bits |= Byte.toUnsignedInt(bytes[(content.phase() + index * dtype.bytes() + i) % PERIOD]) << Byte.SIZE * i;
        }
        return Elements.decode(dtype, bits);
    }

    private static byte[] encode(Dtype dtype, IntUnaryOperator bitsOfElement) {
        byte[] period = new byte[PERIOD];
        for (int at = 0; at < PERIOD; at += dtype.bytes()) {
            int bits = bitsOfElement.applyAsInt(at / dtype.bytes());
            for (int i = 0; i < dtype.bytes(); i++) {
                period[at + i] = (byte) (bits >> Byte.SIZE * i);
            }
        }
        return period;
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
