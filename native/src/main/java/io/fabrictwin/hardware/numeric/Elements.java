package io.fabrictwin.hardware.numeric;

import io.fabrictwin.model.ops.Dtype;
import java.nio.ByteBuffer;

/** Converts elements to and from fp32, rounding to nearest even. FP8 is OCP's E4M3. */
public final class Elements {
    private static final int BF16_NAN = 0x7fc0;

    private Elements() {}

    /** Bits above the element's own are ignored. */
    public static float decode(Dtype dtype, int bits) {
        return switch (dtype) {
            case BF16 -> Float.intBitsToFloat(bits << 16);
            case FP16 -> Minifloat.FP16.decode(bits);
            case FP32 -> Float.intBitsToFloat(bits);
            case FP8 -> Minifloat.E4M3.decode(bits);
        };
    }

    public static int encode(Dtype dtype, float value) {
        int bits = Float.floatToRawIntBits(value);
        return switch (dtype) {
            case BF16 -> Float.isNaN(value) ? BF16_NAN : (bits + 0x7fff + (bits >>> 16 & 1)) >>> 16;
            case FP16 -> Minifloat.FP16.encode(value);
            case FP32 -> bits;
            case FP8 -> Minifloat.E4M3.encode(value);
        };
    }

    /** The bits of the element at a byte offset. */
    public static int bits(Dtype dtype, ByteBuffer memory, int offset) {
        return switch (dtype) {
            case BF16, FP16 -> Short.toUnsignedInt(memory.getShort(offset));
            case FP32 -> memory.getInt(offset);
            case FP8 -> Byte.toUnsignedInt(memory.get(offset));
        };
    }

    public static float load(Dtype dtype, ByteBuffer memory, int offset) {
        return decode(dtype, bits(dtype, memory, offset));
    }

    public static void store(Dtype dtype, ByteBuffer memory, int offset, float value) {
        int bits = encode(dtype, value);
        switch (dtype) {
            case BF16, FP16 -> memory.putShort(offset, (short) bits);
            case FP32 -> memory.putInt(offset, bits);
            case FP8 -> memory.put(offset, (byte) bits);
        }
    }
}
