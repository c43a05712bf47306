package io.fabrictwin.hardware.gpu;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** The values that a write stores: different for every write, and finite and of moderate size in bf16, fp16 and fp32. */
final class Patterns {
    private Patterns() {}

    /** @param lane any place that belongs to one lane alone */
    static int seed(long studySeed, Place lane, int index) {
        long origin = ((long) lane.offset() * Instruction.MAX_LEGS + lane.rank()) << Integer.SIZE | index;
        return new SplittableRandom(origin + studySeed * 0x2545f4914f6cdd1dL).nextInt();
    }

    /** As {@code pattern} in gpu/accesses.h. */
    static int word(int seed, int word) {
        int hash = seed + word * 0x9e3779b1;
        hash = (hash ^ hash >>> 15) * 0x85ebca6b;
        return ((hash ^ hash >>> 13) & 0x83ff83ff) | 0x3c003c00;
    }

    static void fill(ByteBuffer memory, int offset, int bytes, int seed) {
        int end = offset + bytes;
        int at = offset;
        while (at < end) {
            int word = word(seed, at / Integer.BYTES);
            if (at % Integer.BYTES == 0 && end - at >= Integer.BYTES) {
                memory.putInt(at, word);
                at += Integer.BYTES;
            } else {
                memory.put(at, (byte) (word >>> (at % Integer.BYTES * Byte.SIZE)));
                at++;
            }
        }
    }
}
