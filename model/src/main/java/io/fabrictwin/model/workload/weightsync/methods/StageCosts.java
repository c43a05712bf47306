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
            "Whose `load_cost` a worker pays for each weight of a bucket.");
    private static final Key<Long> CONVERT = Key.of(
            PREFIX + "convert_cost",
            Types.TIME,
            "0",
            "What a sender spends on each weight that it gathers, to rename and reshape it as Hugging Face does.");
    private static final Key<Long> QUANTIZE = Key.of(
            PREFIX + "quantize_cost",
            Types.TIME,
            "0",
            "What changing one weight's type takes, beside reading and writing its bytes.");
    private static final Key<Long> SGLANG_LOAD = loadCost("sglang", "SGLang");
    private static final Key<Long> VLLM_LOAD = loadCost("vllm", "vLLM");

    static final List<Key<?>> KEYS = List.of(ENGINE, CONVERT, QUANTIZE, SGLANG_LOAD, VLLM_LOAD);

    private static Key<Long> loadCost(String key, String engine) {
        return Key.of(
                PREFIX + key + ".load_cost",
                Types.TIME,
                "0",
                "What " + engine
                        + "'s loader spends on each weight of a bucket, whether or not the rank keeps any of it.");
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
