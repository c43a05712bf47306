package io.fabrictwin.model.ops;

import io.fabrictwin.model.Api;

/** The element types of reductions and tensors. */
@Api({"BF16", "FP16", "FP32", "FP8"})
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
