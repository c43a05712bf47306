package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;

/** One declared call, whose connections are in the plan. */
public interface CallSchedule {
    /** Adds one rank's part to its kernel, on any thread and without reading settings. */
    void lower(KernelWork work, Address input, Address output);

    /** What holds if every rank issues it. */
    Symmetry symmetry();

    /** The most pieces that pass through one {@linkplain Lowering#stage stage}; 0 if it is no pipeline. */
    default long longestStage() {
        return 0;
    }
}
