package io.fabrictwin.model.workload.step;

import java.util.List;

/** How one stage keeps its weights and gradients in step with their copies. Making one declares its calls. */
interface DataParallel {
    /** Starts one rank's step. */
    Hooks begin(RankStreams streams);

    /** What the framework issues around the blocks of one rank's passes. */
    interface Hooks {
        /** @param blocks those of the pass, in the order in which it takes them */
        default void before(PipelineSchedule.Pass pass, List<ModelBlock> blocks, int index) {}

        default void after(PipelineSchedule.Pass pass, List<ModelBlock> blocks, int index) {}

        /** After the last pass, and before the optimizer. */
        default void end() {}
    }
}
