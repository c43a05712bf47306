package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.units.Numbers;
import java.util.Optional;

/**
 * A step's layout and batch, checked against each other and against the cluster.
 *
 * @param layout whose {@code dp} also counts the context-parallel ranks, since they hold copies of the weights
 * @param microBatches that each pipeline takes in a step
 */
record StepShape(
        StepKeys.StepPhase phase,
        ParallelLayout layout,
        int cp,
        int sequence,
        int microBatch,
        int microBatches,
        boolean sequenceParallel) {
    /** Of layers times micro-batches. Each is some forty things on a rank's streams. */
    private static final long MOST_PASSES = 200_000;

    static StepShape from(Settings settings, Cluster cluster, Model model) {
        StepKeys.StepPhase phase = settings.get(StepKeys.PHASE);
        boolean trains = phase == StepKeys.StepPhase.TRAIN;
        int cp = settings.get(StepKeys.CP);
        ParallelLayout layout = StepKeys.LAYOUT.read(settings, model, cp * replicasThatFit(settings, cluster, cp));
        int stages = layout.stages();
        if (!trains
                && (layout.fsdp() > 1
                        || layout.pipeline().chunksPerStage() > 1
                        || (cp > 1 && phase == StepKeys.StepPhase.DECODE))) {
            throw settings.error(
                    StepKeys.PHASE,
                    Types.word(phase) + " has no fsdp and no vpp, and decode has no cp; remove them from the layout");
        }
        if (stages == 1 && layout.pipeline().chunksPerStage() > 1) {
            throw settings.error(
                    StepKeys.LAYOUT.pp(), "is 1, so there is no pipeline to interleave; raise it, or remove vpp");
        }
        long replicas = (long) layout.fsdp() * layout.dp() / cp;
        Optional<Integer> stated = settings.find(StepKeys.GLOBAL_BATCH);
        int microBatch = settings.find(StepKeys.MICRO_BATCH)
                .orElse(trains ? 1 : (int) Math.max(1, stated.orElse(1) / replicas / stages));
        long batch = stated.map(Long::valueOf).orElse(replicas * microBatch * stages);
        if (batch % (replicas * microBatch) != 0) {
            throw settings.error(
                    StepKeys.GLOBAL_BATCH,
                    batch + " sequences do not divide into micro-batches of " + microBatch + " on " + replicas
                            + " data-parallel ranks; use a multiple of " + replicas * microBatch);
        }
        int microBatches = (int) (batch / replicas / microBatch);
        if (layout.pipeline().chunksPerStage() > 1 && microBatches % stages != 0) {
            throw settings.error(
                    StepKeys.GLOBAL_BATCH,
                    "an interleaved pipeline takes its micro-batches " + stages + " at a time, but there are "
                            + microBatches + "; use a multiple of " + replicas * microBatch * stages);
        }
        if ((long) microBatches
                        * Math.max(model.layers(), layout.pipeline().chunks().size())
                > MOST_PASSES) {
            throw settings.error(
                    StepKeys.GLOBAL_BATCH,
                    microBatches + " micro-batches through " + model.layers() + " layers are past the limit of "
                            + Numbers.grouped(MOST_PASSES) + " passes; use a smaller batch, or larger micro-batches");
        }
        boolean splitsSequence = trains && layout.tp() > 1 && settings.get(StepKeys.SEQUENCE_PARALLEL);
        int sequence = settings.get(StepKeys.SEQUENCE);
        int ways = cp * (splitsSequence ? layout.tp() : 1);
        if (sequence % ways != 0) {
            throw settings.error(
                    StepKeys.SEQUENCE,
                    sequence + " tokens do not divide among the " + ways
                            + " ranks that share a sequence; use a multiple of " + ways);
        }
        return new StepShape(phase, layout, cp, sequence, microBatch, microBatches, splitsSequence);
    }

    /** 1 if the study gives {@code dp}. Otherwise data parallelism fills the cluster, as in Megatron. */
    private static int replicasThatFit(Settings settings, Cluster cluster, int cp) {
        double needed = (double) StepKeys.LAYOUT.ranks(settings) * cp;
        if (needed > cluster.ranks()) {
            throw settings.error(
                    Cluster.NODES,
                    "the layout (" + StepKeys.LAYOUT.product(settings) + (cp > 1 ? " × cp " + cp : "") + ") needs "
                            + Numbers.grouped((long) needed) + " GPUs, but " + cluster.nodes() + " nodes of "
                            + cluster.gpusPerNode()
                            + " have " + cluster.ranks() + "; use " + (long) Math.ceil(needed / cluster.gpusPerNode())
                            + " nodes, or a smaller layout");
        }
        return settings.find(StepKeys.LAYOUT.dp()).isPresent() ? 1 : (int) (cluster.ranks() / needed);
    }

    boolean trains() {
        return phase == StepKeys.StepPhase.TRAIN;
    }

    /** Data-parallel replicas, beside FSDP's shards and the context-parallel ranks. */
    int dp() {
        return layout.dp() / cp;
    }

    /** Of one micro-batch, on one tensor-parallel group. */
    long tokens() {
        return phase == StepKeys.StepPhase.DECODE ? microBatch : (long) microBatch * sequence / cp;
    }

    long tokensInAStep() {
        return tokens() * microBatches * layout.fsdp() * layout.dp();
    }

    /** How many keys a query has before it, on average. */
    double keys() {
        return phase == StepKeys.StepPhase.DECODE ? sequence : sequence / 2.0;
    }

    /** Into how many parts the tokens between blocks are split. */
    int sequenceWays() {
        return sequenceParallel ? layout.tp() : 1;
    }

    /** The ranks that share each dense weight under FSDP, which takes in the context-parallel ones; else 1. */
    int shards() {
        return layout.fsdp() > 1 ? layout.fsdp() * cp : 1;
    }

    int expertShards() {
        return layout.fsdp() > 1 ? shards() * layout.tp() / expertRanks() : 1;
    }

    /** The ranks that hold one copy of a layer's experts between them. */
    int expertRanks() {
        return layout.ep() * layout.expertTp();
    }

    /** The ranks that hold the same dense weights, or the same shard of them. */
    int copies() {
        return layout.stageRanks() / layout.tp() / shards();
    }

    int expertCopies() {
        return layout.stageRanks() / expertRanks() / expertShards();
    }
}
