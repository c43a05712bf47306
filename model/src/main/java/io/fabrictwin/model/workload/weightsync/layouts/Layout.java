package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.workload.weightsync.tensors.Form;
import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;

/** How a model is spread over one role's ranks, numbered from 0. Two ranks' shards are equal or share no element. */
public interface Layout {
    int ranks();

    /** Pipeline stages, each an equal run of consecutive ranks. */
    int stages();

    /** How many consecutive ranks hold all of a stage's tensors between them. */
    int gatherWidth();

    /** What a rank holds of a stack; it may have no elements. */
    Block shard(TensorStack stack, int rank);

    /** The rows that a rank holds of one part of a tensor, if it holds the tensor at all. */
    Interval rows(Form form, boolean expert, int rank);

    /** The layers whose tensors a stage sends. Of two stages that hold a tensor, the first does. */
    Interval layersSentBy(TensorStack stack, int stage);
}
