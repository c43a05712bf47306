package io.fabrictwin.model.ops;

/** The element types of reductions and tensors. */
public enum Dtype {
    BF16(2),
    FP16(2),
    FP32(4),
    FP8(1);

    private final int bytes;

    Dtype(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }
}
