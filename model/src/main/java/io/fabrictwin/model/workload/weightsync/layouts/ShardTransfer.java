package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;

/** The same slice of several tensors, which one trainer gives to one worker. */
public record ShardTransfer(TensorStack stack, TensorBox box, int source, int destination) {
    public long bytes() {
        return box.bytes(stack);
    }

    /** The end that is not this one. */
    public int partnerOf(int rank) {
        return rank == source ? destination : source;
    }
}
