package io.fabrictwin.model.llm.tensors;

/** Which pipeline stages hold a tensor. */
public enum StageRule {
    /** The one that has its layer. */
    BY_LAYER,
    /** As for the embedding and a vision tower. */
    FIRST,
    LAST,
    /** As for tied embeddings. */
    FIRST_AND_LAST,
    /** No rule says, so the model cannot be cut into stages. */
    UNSTATED
}
