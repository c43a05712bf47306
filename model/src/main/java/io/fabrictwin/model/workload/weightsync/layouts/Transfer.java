package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;

/** The same slice of several tensors, which one trainer gives to one worker. */
public record Transfer(TensorStack stack, Block block, int source) {
    public long bytes() {
        return block.bytes(stack);
    }
}
