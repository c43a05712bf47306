package io.fabrictwin.model.workload.weightsync.tensors;

/** Which pipeline stages hold a tensor. */
public enum Stage {
    /** The one that has its layer. */
    BY_LAYER,
    FIRST,
    LAST,
    /** As for tied embeddings. */
    FIRST_AND_LAST,
    /** No rule says, so the model cannot be cut into stages. */
    UNSTATED
}
