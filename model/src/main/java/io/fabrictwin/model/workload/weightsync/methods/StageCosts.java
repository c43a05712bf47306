package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import java.util.List;

/** What the trainer's and the engine's software spend on each weight, beside moving its bytes. Times are picoseconds. */
record StageCosts(long convert, long quantize, long load) {
    enum InferenceEngine {
        SGLANG,
        VLLM
    }

    private static final String PREFIX = "cluster.weight_sync.";
    private static final Key<InferenceEngine> ENGINE = Key.of(
            "workload.inference.engine",
            Types.choice(InferenceEngine.class),
            "sglang",
            "Whose `load_cost` a worker pays.");
    private static final Key<Long> CONVERT =
            Key.of(PREFIX + "convert_cost", Types.TIME, "0", "A sender's time to rename and reshape one weight.");
    private static final Key<Long> QUANTIZE =
            Key.of(PREFIX + "quantize_cost", Types.TIME, "0", "Fixed cost of changing one weight's type.");
    private static final Key<Long> SGLANG_LOAD = loadCost("sglang");
    private static final Key<Long> VLLM_LOAD = loadCost("vllm");

    static final List<Key<?>> KEYS = List.of(ENGINE, CONVERT, QUANTIZE, SGLANG_LOAD, VLLM_LOAD);

    private static Key<Long> loadCost(String engine) {
        return Key.of(
                PREFIX + engine + ".load_cost",
                Types.TIME,
                "0",
                "The engine's time to load each weight, even one that the rank does not keep.");
    }

    /** @param buckets whether weights pass through the trainer's converter and the engine's loader */
    static StageCosts from(Settings settings, Roles roles, boolean buckets) {
        return new StageCosts(
                buckets ? settings.get(CONVERT) : 0,
                roles.conversion().isPresent() ? settings.get(QUANTIZE) : 0,
                buckets ? settings.get(settings.get(ENGINE) == InferenceEngine.VLLM ? VLLM_LOAD : SGLANG_LOAD) : 0);
    }

    double converting(long weights) {
        return (double) convert * weights;
    }

    double quantizing(long weights) {
        return (double) quantize * weights;
    }

    double loading(long weights) {
        return (double) load * weights;
    }
}
