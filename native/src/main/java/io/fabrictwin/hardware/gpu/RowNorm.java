package io.fabrictwin.hardware.gpu;

import io.fabrictwin.hardware.numeric.Elements;
import io.fabrictwin.hardware.numeric.Minifloat;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The reference for a fused epilogue: residual add, RMSNorm and FP8 quantization of one row, in double precision. */
final class RowNorm {
    static final double EPSILON = 1e-6;

    private RowNorm() {}

    /** Where a quantized row's scale lies in the target, after the new residual and the codes. */
    static int scaleOffset(int rowBytes, int width) {
        return rowBytes + (int) Layout.roundUp(width, Instruction.PACK);
    }

    static void finish(Instruction reduce, float[] sum, float[] residual, float[] weights, ByteBuffer memory) {
        Dtype dtype = reduce.dtype();
        int target = reduce.target().offset();
        double[] y = new double[sum.length];
        double squares = 0;
        for (int i = 0; i < sum.length; i++) {
            float z = Elements.decode(dtype, Elements.encode(dtype, sum[i])) + residual[i];
            Elements.store(dtype, memory, target + i * dtype.bytes(), z);
            squares += (double) z * z;
            y[i] = (double) z * weights[i];
        }
        double rms = Math.sqrt(squares / sum.length + EPSILON);
        Arrays.setAll(y, i -> y[i] / rms);
        if (reduce.epilogue() == Epilogue.RMSNORM) {
            for (int i = 0; i < y.length; i++) {
                Elements.store(dtype, memory, target + reduce.bytes() + i * dtype.bytes(), (float) y[i]);
            }
            return;
        }
        Minifloat format = reduce.epilogue() == Epilogue.RMSNORM_FP8 ? Minifloat.E4M3 : Minifloat.E4M3_FNUZ;
        double largest = Arrays.stream(y).map(Math::abs).max().orElse(0);
        double scale = largest > 0 ? largest / format.largest() : 1;
        for (int i = 0; i < y.length; i++) {
            memory.put(target + reduce.bytes() + i, (byte) format.encode((float) (y[i] / scale)));
        }
        memory.putFloat(target + scaleOffset(reduce.bytes(), y.length), (float) scale);
    }
}
