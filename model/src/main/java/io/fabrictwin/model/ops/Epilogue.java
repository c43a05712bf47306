package io.fabrictwin.model.ops;

/** What a reduction does to each row of its sum before storing it. */
public enum Epilogue {
    NONE,
    /** Adds the residual, then normalises. */
    RMSNORM,
    /** As {@link #RMSNORM}, then quantizes to OCP E4M3 (largest value 448) with one scale a row. */
    RMSNORM_FP8,
    /** As {@link #RMSNORM_FP8}, to E4M3 FNUZ (largest value 240). */
    RMSNORM_FP8_FNUZ
}
