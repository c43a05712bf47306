package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One call's sizes, and the kernel and grid that the library picks for them.
 *
 * @param bytes nccl-tests' size
 * @param hidden elements in a token's row; 0 unless the operation is fused
 */
record Shape(
        Operation operation,
        int ranks,
        long bytes,
        Dtype dtype,
        Epilogue epilogue,
        int hidden,
        boolean oneStage,
        int maxBlocks) {
    private enum Algorithm {
        AUTO,
        ONE_STAGE,
        TWO_STAGE
    }

    private enum Fp8Format {
        OCP,
        FNUZ
    }

    static final int SHIPPED_RANKS = 8;

    private static final int THREADS = 512;
    private static final int MAX_BLOCKS = 80;
    private static final long MAX_BYTES = 64 * Size.MIB;
    private static final int MAX_TOKENS = 65_536;
    private static final int USUAL_HIDDEN = 8192;

    private static final Key<Operation> OP =
            Key.of("workload.op", Types.choice(Operation.class), "all-reduce", "The collective.");
    private static final Key<Algorithm> ALGORITHM = Key.of(
            "workload.algorithm",
            Types.choice(Algorithm.class),
            "auto",
            "The all-reduce kernel. `auto` follows AITER's thresholds.");
    private static final Key<Dtype> DTYPE = Key.of(
            "workload.dtype",
            Types.choice(List.of(Dtype.BF16, Dtype.FP16, Dtype.FP32), Types::word),
            "bf16",
            "The input's type. Sums are in fp32.");
    private static final Key<Integer> HIDDEN = Key.of(
            "workload.hidden_size",
            Types.integer(4, 1 << 20),
            "Elements in a row of RMSNorm. By default the most, up to 8,192, that divides the input.");
    private static final Key<Integer> BLOCKS = Key.of(
            "workload.max_blocks",
            Types.integer(1, MAX_BLOCKS),
            String.valueOf(MAX_BLOCKS),
            "The most blocks in a rank's kernel.");
    private static final Key<Fp8Format> FP8_FORMAT = Key.of(
            "cluster.gpu.fp8_format",
            Types.choice(Fp8Format.class),
            "ocp",
            "The GPU's E4M3: `ocp` reaches 448 (gfx950, Hopper), `fnuz` 240 (gfx942).");
    static final List<Key<?>> KEYS = List.of(OP, ALGORITHM, DTYPE, HIDDEN, BLOCKS, FP8_FORMAT);

    static Shape from(Settings settings, Cluster cluster) {
        Operation operation = settings.get(OP);
        int ranks = ranks(settings, cluster, operation);
        long bytes = bytes(settings, operation.isSharded() ? ranks * PackSpan.PACK : PackSpan.PACK);
        Dtype dtype = settings.get(DTYPE);
        Algorithm algorithm = settings.get(ALGORITHM);
        boolean oneStage = algorithm == Algorithm.AUTO || operation.isSharded()
                ? operation.isOneStage(ranks, bytes)
                : algorithm == Algorithm.ONE_STAGE;
        Epilogue epilogue =
                switch (operation) {
                    case ALL_GATHER, REDUCE_SCATTER, ALL_REDUCE -> Epilogue.NONE;
                    case ALL_REDUCE_RMSNORM -> Epilogue.RMSNORM;
                    case ALL_REDUCE_RMSNORM_FP8 ->
                        settings.get(FP8_FORMAT) == Fp8Format.OCP ? Epilogue.RMSNORM_FP8 : Epilogue.RMSNORM_FP8_FNUZ;
                };
        int hidden = operation.isFused() ? hidden(settings, bytes / dtype.bytes(), PackSpan.PACK / dtype.bytes()) : 0;
        return new Shape(operation, ranks, bytes, dtype, epilogue, hidden, oneStage, settings.get(BLOCKS));
    }

    private static int ranks(Settings settings, Cluster cluster, Operation operation) {
        if (cluster.domains() > 1) {
            throw settings.error(
                    Cluster.NODES,
                    "a custom collective stays inside one node or NVLink domain; set it to "
                            + cluster.interconnect().nodesPerDomain() + ", or use workload.kind: collective");
        }
        List<Integer> supported =
                operation == Operation.ALL_REDUCE ? List.of(2, 4, 6, 8, 16, 32, 64) : List.of(2, 4, 8, 16, 32, 64);
        if (!supported.contains(cluster.ranks())) {
            throw settings.error(
                    Cluster.GPUS_PER_NODE,
                    "there is no custom " + Types.word(operation) + " kernel for " + cluster.ranks()
                            + " ranks; pick one of " + supported);
        }
        return cluster.ranks();
    }

    private static long bytes(Settings settings, int unit) {
        long bytes = settings.get(WorkloadKeys.BYTES);
        if (bytes > MAX_BYTES) {
            throw settings.error(
                    WorkloadKeys.BYTES,
                    "above " + Size.format(MAX_BYTES)
                            + " AITER hands the call to RCCL; lower it, or use workload.kind: collective");
        }
        if (bytes % unit != 0) {
            throw settings.error(
                    WorkloadKeys.BYTES,
                    "each rank's data moves in packs of " + PackSpan.PACK + " bytes; use a multiple of " + unit
                            + ", such as " + (bytes / unit + 1) * unit);
        }
        return bytes;
    }

    private static int hidden(Settings settings, long elements, int perPack) {
        int hidden = settings.find(HIDDEN).orElseGet(() -> IntStream.iterate(USUAL_HIDDEN, width -> width - perPack)
                .filter(width -> elements % width == 0)
                .findFirst()
                .orElseThrow());
        if (hidden % perPack != 0 || elements % hidden != 0) {
            throw settings.error(
                    HIDDEN,
                    "rows of " + hidden + " do not fit; use a multiple of " + perPack + " that divides the input's "
                            + elements + " elements, or change workload.bytes");
        }
        if (elements / hidden > MAX_TOKENS) {
            throw settings.error(
                    HIDDEN,
                    "rows of " + hidden + " make more than the limit of " + Numbers.grouped(MAX_TOKENS)
                            + " tokens; use wider rows, or change workload.bytes");
        }
        return hidden;
    }

    int blocks() {
        long wanted;
        if (operation.isFused() && oneStage) {
            wanted = tokens();
        } else {
            long packs = (operation.isSharded() || !oneStage ? sliceBytes() : bytes) / PackSpan.PACK;
            // Except in reduce-scatter, a block divides its threads among the peers.
            int packsPerBlock = operation == Operation.REDUCE_SCATTER ? THREADS : THREADS / ranks;
            wanted = (packs + packsPerBlock - 1) / packsPerBlock;
        }
        return (int) Math.max(1, Math.min(wanted, maxBlocks));
    }

    /** Each rank's slice. The last rank also takes the remainder. */
    long sliceBytes() {
        return bytes / PackSpan.PACK / ranks * PackSpan.PACK;
    }

    long remainderBytes() {
        return bytes - ranks * sliceBytes();
    }

    long inputBytes() {
        return operation == Operation.ALL_GATHER ? sliceBytes() : bytes;
    }

    long outputBytes() {
        if (operation.isFused()) {
            return tokens() * outputRowBytes();
        }
        return operation == Operation.REDUCE_SCATTER ? sliceBytes() : bytes;
    }

    long tokens() {
        return bytes / rowBytes();
    }

    long rowBytes() {
        return (long) hidden * dtype.bytes();
    }

    /** A token's new residual and normalised row, then a pack for its scale if it is quantized. */
    long outputRowBytes() {
        long quantized = (hidden + PackSpan.PACK - 1L) / PackSpan.PACK * PackSpan.PACK + PackSpan.PACK;
        return rowBytes() + (epilogue == Epilogue.RMSNORM ? rowBytes() : quantized);
    }
}
