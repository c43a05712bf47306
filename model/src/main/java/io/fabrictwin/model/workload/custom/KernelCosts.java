package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Gpu;
import java.util.List;

/**
 * What a library's kernels cost beyond moving bytes, in picoseconds. Only the simulator spends it.
 *
 * @param collective the fixed cost of this call's kind of kernel
 * @param helper that of each further kernel: the staging copy, or the second kernel of a two-stage RMSNorm
 * @param producer that of the kernel which writes the input
 * @param blockRate the most that one block moves, in bytes per second
 */
record KernelCosts(long collective, long barrier, long helper, long producer, double blockRate) {
    private static final Key<Long> ALL_GATHER = cost("all_gather", "Fixed cost of the named kernel, launch included.");
    private static final Key<Long> REDUCE_SCATTER =
            cost("reduce_scatter", "Fixed cost of the named kernel, launch included.");
    private static final Key<Long> ONE_STAGE = cost("one_stage", "Fixed cost of the named kernel, launch included.");
    private static final Key<Long> TWO_STAGE = cost("two_stage", "Fixed cost of the named kernel, launch included.");
    private static final Key<Long> RMSNORM = cost("rmsnorm", "What fusing RMSNorm adds to an all-reduce.");
    private static final Key<Long> BARRIER = cost("barrier", "A block's time in a barrier, beyond its flag's trip.");
    private static final Key<Long> CONTENTION = cost("contention", "What each block on the GPU adds to a barrier.");
    private static final Key<Long> DISPATCH =
            cost("dispatch", "On a shared GPU, how long each other rank's kernel delays one.");
    private static final Key<Long> HELPER = cost("helper", "Fixed cost of a staging copy, or a second RMSNorm kernel.");
    private static final Key<Long> PRODUCER = cost("producer", "Fixed cost of the kernel that writes each input.");
    private static final Key<Double> BLOCK_RATE =
            Key.of("cluster.kernels.block_rate", Types.RATE, "unlimited", "The most that one block moves.");
    static final List<Key<?>> KEYS = List.of(
            ALL_GATHER,
            REDUCE_SCATTER,
            ONE_STAGE,
            TWO_STAGE,
            RMSNORM,
            BARRIER,
            CONTENTION,
            DISPATCH,
            HELPER,
            PRODUCER,
            BLOCK_RATE);

    private static Key<Long> cost(String name, String doc) {
        return Key.of("cluster.kernels." + name + "_cost", Types.TIME, "0", doc);
    }

    /** Reads only the costs that this call pays, so that a result rests on no others. */
    static KernelCosts from(Settings settings, Gpu gpu, Shape shape, Caller caller) {
        boolean fused = shape.operation().isFused();
        Key<Long> kind =
                switch (shape.operation()) {
                    case ALL_GATHER -> ALL_GATHER;
                    case REDUCE_SCATTER -> REDUCE_SCATTER;
                    case ALL_REDUCE, ALL_REDUCE_RMSNORM, ALL_REDUCE_RMSNORM_FP8 ->
                        shape.oneStage() ? ONE_STAGE : TWO_STAGE;
                };
        long ranksOnGpu = gpu.shared() ? shape.ranks() : 1;
        long dispatch = gpu.shared() ? (ranksOnGpu - 1) * settings.get(DISPATCH) : 0;
        return new KernelCosts(
                dispatch + settings.get(kind) + (fused ? settings.get(RMSNORM) : 0),
                settings.get(BARRIER) + ranksOnGpu * shape.blocks() * settings.get(CONTENTION),
                caller.stages() || (fused && !shape.oneStage()) ? dispatch + settings.get(HELPER) : 0,
                caller.writesInputs() ? dispatch + settings.get(PRODUCER) : 0,
                settings.get(BLOCK_RATE));
    }
}
