package io.fabrictwin.model.llm.tensors;

/** How tensor parallelism cuts a tensor whose shape is [out, in]. */
public enum Split {
    /** Along dimension 0, evenly. */
    COLUMN,
    /** Along dimension 1, evenly, which makes each slice strided in memory. */
    ROW,
    /** Along dimension 0 by whole heads, which ranks share when they outnumber the heads. */
    KV_HEADS,
    /** Along dimension 0, padded to a multiple of 64 first. */
    VOCABULARY,
    REPLICATED
}
