package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.workload.weightsync.tensors.Form;
import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;

/** FSDP2: every tensor is cut along dimension 0 as {@code torch.chunk} cuts it, so the last ranks may hold nothing. */
record FsdpLayout(int shards, int replicas) implements Layout {
    @Override
    public int ranks() {
        return shards * replicas;
    }

    @Override
    public int stages() {
        return 1;
    }

    @Override
    public int gatherWidth() {
        return shards;
    }

    @Override
    public Block shard(TensorStack stack, int rank) {
        Block whole = Block.whole(stack);
        return new Block(whole.layers(), whole.experts(), rows(stack.form(), stack.isExpert(), rank), whole.columns());
    }

    @Override
    public Interval rows(Form form, boolean expert, int rank) {
        return Interval.chunk(rank % shards, (form.wholeRows() + shards - 1) / shards)
                .shift(-form.firstRow())
                .intersect(Interval.upTo(form.rows()));
    }

    @Override
    public Interval layersSentBy(TensorStack stack, int stage) {
        return Interval.upTo(stack.layers().size());
    }
}
