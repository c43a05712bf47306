package io.fabrictwin.model.llm.tensors;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Dtype;
import java.util.List;
import java.util.stream.Stream;

/**
 * The tensors in which one weight is stored: its values first, and then any scales.
 *
 * @param name as users know it: "bf16", "NVFP4"
 * @param fixed whether it stays as it is under any dtype, as an fp32 router bias does
 */
public record Encoding(String name, List<StoredArray> arrays, boolean fixed) {
    /** As a block's length: all of a dimension. */
    public static final long WHOLE = 1L << 40;

    public static final int MXFP4_GROUP = 32;
    public static final Encoding MXFP4 = new Encoding(
            "MXFP4",
            List.of(
                    new StoredArray("_blocks", MXFP4_GROUP / 2, 2, 1, MXFP4_GROUP),
                    new StoredArray("_scales", 1, 2, 1, MXFP4_GROUP)),
            false);

    /**
     * One stored tensor. Each of its elements stands for a block of the weight.
     *
     * @param suffix follows the weight's name; one that starts with a dot takes the place of {@code .weight}
     * @param elementBytes with any dimensions after the weight's second, which are never cut
     * @param dimensions how many of the weight's first two it has
     * @param outBlock the block's length along the weight's dimension 0
     * @param inBlock the block's length along the weight's dimension 1
     */
    public record StoredArray(String suffix, long elementBytes, int dimensions, long outBlock, long inBlock) {
        public static StoredArray scalar(String suffix, long bytes) {
            return new StoredArray(suffix, bytes, 0, WHOLE, WHOLE);
        }

        public StoredArray withBlock(long out, long in) {
            return new StoredArray(suffix, elementBytes, dimensions, out, in);
        }
    }

    public static String nameBeside(String weight, String suffix) {
        return suffix.startsWith(".") && weight.endsWith(".weight")
                ? weight.substring(0, weight.lastIndexOf('.')) + suffix
                : weight + suffix.replace('.', '_');
    }

    public static Encoding plain(Dtype dtype) {
        return plain(Types.word(dtype), dtype.bytes(), false);
    }

    public static Encoding plain(String name, int bytes, boolean fixed) {
        return new Encoding(name, List.of(new StoredArray("", bytes, 2, 1, 1)), fixed);
    }

    /** @param scales their suffix */
    public static Encoding fp8(String scales, long outBlock, long inBlock) {
        return Encoding.plain(inBlock == WHOLE ? "FP8" : "block FP8", 1, false)
                .and(
                        outBlock == WHOLE && inBlock == WHOLE
                                ? StoredArray.scalar(scales, Float.BYTES)
                                : new StoredArray(scales, Float.BYTES, 2, outBlock, inBlock));
    }

    /** Two values a byte and an e4m3 scale for each group, before the scales of the whole tensor. */
    public static Encoding nvfp4(String values, long group) {
        return new Encoding(
                "NVFP4",
                List.of(new StoredArray(values, 1, 2, 1, 2), new StoredArray("_scale", 1, 2, 1, group)),
                false);
    }

    /** Integers packed into 32-bit words, with a 16-bit scale for each group. */
    public static Encoding packedIntegers(int bits, long group) {
        return new Encoding(
                "INT" + bits,
                List.of(
                        new StoredArray("_packed", Integer.BYTES, 2, 1, Integer.SIZE / bits),
                        new StoredArray("_scale", 2, 2, 1, group),
                        StoredArray.scalar("_shape", 2 * Integer.BYTES)),
                false);
    }

    public Encoding and(StoredArray array) {
        return new Encoding(
                name, Stream.concat(arrays.stream(), Stream.of(array)).toList(), fixed);
    }

    /** With the two lengths of each block exchanged. */
    public Encoding transposed() {
        return new Encoding(
                name,
                arrays.stream()
                        .map(array -> array.withBlock(array.inBlock(), array.outBlock()))
                        .toList(),
                fixed);
    }

    public boolean isQuantized() {
        return arrays.size() > 1;
    }

    public boolean isMxfp4() {
        return name.equals(MXFP4.name);
    }
}
