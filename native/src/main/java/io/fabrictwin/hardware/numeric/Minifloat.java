package io.fabrictwin.hardware.numeric;

/** A floating-point format of 16 bits or fewer. Rounding is to nearest even. */
public enum Minifloat {
    FP16(16, 10, 15, 0x7bff),
    /** OCP's E4M3, whose largest value is 448. It saturates. */
    E4M3(8, 3, 7, 0x7e),
    /** The E4M3 of gfx942, whose largest value is 240. It saturates, and has NaN in place of negative zero. */
    E4M3_FNUZ(8, 3, 8, 0x7f);

    private final int sign;
    private final int mantissaBits;
    private final int bias;
    private final int largestCode;

    Minifloat(int bits, int mantissaBits, int bias, int largestCode) {
        this.sign = 1 << (bits - 1);
        this.mantissaBits = mantissaBits;
        this.bias = bias;
        this.largestCode = largestCode;
    }

    public float largest() {
        return decode(largestCode);
    }

    public float decode(int bits) {
        int code = bits & (sign - 1);
        boolean negative = (bits & sign) != 0;
        float magnitude;
        if (code > largestCode || (this == E4M3_FNUZ && negative && code == 0)) {
            magnitude = this == FP16 && code == largestCode + 1 ? Float.POSITIVE_INFINITY : Float.NaN;
        } else {
            int exponent = Math.max(code >> mantissaBits, 1);
            magnitude = Math.scalb((float) (code - ((exponent - 1) << mantissaBits)), exponent - bias - mantissaBits);
        }
        return negative ? -magnitude : magnitude;
    }

    public int encode(float value) {
        if (Float.isNaN(value)) {
            return this == E4M3_FNUZ ? sign : sign - 1;
        }
        int exponent = Math.max(Math.getExponent(value) + bias, 1);
        // A mantissa that rounds up to the next power of two carries into the exponent.
        double steps = Math.rint(Math.scalb(Math.abs(value), bias + mantissaBits - exponent));
        int overflow = this == FP16 ? largestCode + 1 : largestCode;
        int code = (int) Math.min(((exponent - 1) << mantissaBits) + steps, overflow);
        boolean negative = Float.floatToRawIntBits(value) < 0 && !(this == E4M3_FNUZ && code == 0);
        return negative ? code | sign : code;
    }
}
