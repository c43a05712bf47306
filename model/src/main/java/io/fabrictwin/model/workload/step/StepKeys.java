package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.llm.ModelFiles;
import io.fabrictwin.model.llm.layout.LayoutKeys;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.units.Flops;
import java.util.List;
import java.util.stream.Stream;

/** The keys of {@code workload.kind: step}. */
final class StepKeys {
    enum StepPhase {
        TRAIN,
        PREFILL,
        DECODE
    }

    enum Recompute {
        AUTO,
        NONE,
        FULL
    }

    /** Which degree varies fastest in a rank's number. FSDP comes just before DP's place in the first. */
    enum RankOrder {
        TP_CP_DP_PP,
        TP_CP_PP_DP
    }

    private static final ValueType<Integer> COUNT = Types.integer(1, 1 << 24);

    static final LayoutKeys LAYOUT = LayoutKeys.ofTrainer("workload.layout.");
    static final Key<Integer> CP = Key.of("workload.layout.cp", LayoutKeys.WAYS, "1", "Context-parallel size.");
    static final Key<RankOrder> ORDER = Key.of(
            "workload.layout.order",
            Types.choice(RankOrder.class),
            "tp-cp-dp-pp",
            "The order of the degrees in a rank's number, fastest first.");
    static final Key<StepPhase> PHASE = Key.of(
            "workload.phase",
            Types.choice(StepPhase.class),
            "train",
            "A training step, a pass over whole prompts, or one new token for each sequence.");
    static final Key<Integer> SEQUENCE = Key.of(
            "workload.sequence", COUNT, "4096", "Tokens in a sequence; in `decode`, those already in the KV cache.");
    static final Key<Integer> MICRO_BATCH = Key.of(
            "workload.micro_batch",
            COUNT,
            "Sequences in one pass. By default 1 in training, and in inference a replica's share for each stage.");
    static final Key<Integer> GLOBAL_BATCH = Key.of(
            "workload.global_batch",
            COUNT,
            "Sequences in one step. By default one micro-batch for each stage of each replica.");
    static final Key<Double> EFFICIENCY = Key.of(
            "workload.compute_efficiency",
            Types.number(0.001, 1),
            "The share of `cluster.gpu.flops` that kernels reach. By default the profile's.");
    static final Key<Double> USUAL_EFFICIENCY = Key.of(
            "cluster.gpu.compute_efficiency",
            Types.EFFICIENCY,
            "0.5",
            "This cluster's default for `workload.compute_efficiency`.");
    static final Key<Recompute> RECOMPUTE = Key.of(
            "workload.recompute",
            Types.choice(Recompute.class),
            "auto",
            "Whether the backward pass repeats each layer's forward pass. `auto` does if memory demands it.");
    static final Key<Boolean> SEQUENCE_PARALLEL = Key.of(
            "workload.sequence_parallel",
            Types.FLAG,
            "true",
            "Whether training's TP splits the sequence between blocks.");
    static final Key<Boolean> DISTRIBUTED_OPTIMIZER = Key.of(
            "workload.distributed_optimizer",
            Types.FLAG,
            "true",
            "Whether DP shards the optimizer. If not, gradients are all-reduced.");
    static final Key<Dtype> GRADIENT_TYPE = Key.of(
            "workload.gradient_dtype",
            Types.choice(List.of(Dtype.FP32, Dtype.BF16), Types::word),
            "fp32",
            "The type in which gradients are held and reduced.");
    static final Key<Boolean> OVERLAP = Key.of(
            "policy.overlap", Types.FLAG, "true", "Whether calls run beside compute where the frameworks allow it.");
    static final Key<Boolean> OVERLAP_GATHER = Key.of(
            "policy.overlap_gather",
            Types.FLAG,
            "false",
            "Whether the new weights are gathered during the next forward pass.");
    static final Key<Integer> BUCKET = Key.of(
            "policy.bucket_parameters",
            Types.integer(1, Integer.MAX_VALUE),
            "Parameters in a DP bucket. By default Megatron's: 40 million, or a million for each rank if that is more.");
    static final Key<Double> FLOPS = Key.of(
            "cluster.gpu.flops",
            Types.scalar(ValueType.Shape.TEXT, "operations a second, such as 990TFLOP/s", Flops::parse, Flops::exact),
            "1000TFLOP/s",
            "One GPU's peak for dense bf16.");
    static final Key<Integer> COMPUTE_UNITS = Key.of(
            "cluster.gpu.compute_units",
            Types.integer(0, 1 << 16),
            "0",
            "SMs or CUs of one GPU. With 0, calls never slow a step's compute.");

    private StepKeys() {}

    static double efficiency(Settings settings) {
        return settings.find(EFFICIENCY).orElseGet(() -> settings.get(USUAL_EFFICIENCY));
    }

    static List<Key<?>> all() {
        List<Key<?>> own = List.of(
                CP,
                ORDER,
                PHASE,
                SEQUENCE,
                MICRO_BATCH,
                GLOBAL_BATCH,
                EFFICIENCY,
                USUAL_EFFICIENCY,
                RECOMPUTE,
                SEQUENCE_PARALLEL,
                DISTRIBUTED_OPTIMIZER,
                GRADIENT_TYPE,
                OVERLAP,
                OVERLAP_GATHER,
                BUCKET,
                FLOPS,
                COMPUTE_UNITS);
        return Stream.of(ModelFiles.CONFIG_KEYS, LAYOUT.all(), own, Library.keys(), ServingKernels.KEYS)
                .flatMap(List::stream)
                .toList();
    }
}
