package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.GpuEvent;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Sizes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Megatron's data parallelism. A bucket of gradients is reduced as soon as the last micro-batch's backward pass has filled
 * it. With the distributed optimizer, the step opens by gathering the weights that the one before updated. If that is
 * overlapped, the first forward pass waits for each bucket only as it comes to it. Dense weights and experts have
 * buckets and groups of their own.
 */
final class GradientBuckets implements DataParallel {
    private static final long LEAST_BUCKET = 40_000_000;
    private static final long BUCKET_PER_RANK = 1_000_000;

    /** Equal buckets of one kind of parameter. */
    private record BucketSet(
            ToLongFunction<ModelBlock> of, long parameters, int count, List<Call> reduce, List<Call> gather) {
        /** How many buckets so many parameters fill or, if {@code touched}, reach into. */
        int among(long some, boolean touched) {
            return (int) (touched ? Sizes.ceilDiv(some * count, parameters) : some * count / parameters);
        }
    }

    private final int lastMicroBatch;
    private final boolean overlapsGather;
    private final List<ModelBlock> blocks;
    private final List<BucketSet> sets = new ArrayList<>();

    /** @param bucketed false where one bucket holds everything: without overlap, and on stages that wait in the bubble anyway */
    GradientBuckets(Settings settings, StepShape shape, StageCalls calls, List<ModelBlock> blocks, boolean bucketed) {
        lastMicroBatch = shape.microBatches() - 1;
        this.blocks = blocks;
        add(settings, calls, StepGroups.ParallelGroup.DP, ModelBlock::dense, bucketed);
        add(settings, calls, StepGroups.ParallelGroup.EXPERT_DP, ModelBlock::experts, bucketed);
        overlapsGather = sets.stream().anyMatch(set -> !set.gather.isEmpty()) && settings.get(StepKeys.OVERLAP_GATHER);
    }

    private void add(
            Settings settings,
            StageCalls calls,
            StepGroups.ParallelGroup group,
            ToLongFunction<ModelBlock> of,
            boolean bucketed) {
        long parameters = blocks.stream().mapToLong(of).sum();
        int ranks = calls.groups().size(group);
        if (parameters == 0 || ranks == 1) {
            return;
        }
        long size = settings.find(StepKeys.BUCKET)
                .map(Long::valueOf)
                .orElse(Math.max(LEAST_BUCKET, BUCKET_PER_RANK * ranks));
        if (parameters / size > 100_000) {
            throw settings.error(StepKeys.BUCKET, "makes more than 100,000 buckets; use larger ones");
        }
        int count = bucketed ? (int) Sizes.ceilDiv(parameters, size) : 1;
        double each = (double) Sizes.ceilDiv(parameters, count);
        boolean sharded = settings.get(StepKeys.DISTRIBUTED_OPTIMIZER);
        Dtype gradients = settings.get(StepKeys.GRADIENT_TYPE);
        CollectiveOp sum = sharded ? CollectiveOp.REDUCE_SCATTER : CollectiveOp.ALL_REDUCE;
        sets.add(new BucketSet(
                of,
                parameters,
                count,
                calls.declare(RankStreams.StreamRole.REDUCE, group, sum, each * gradients.bytes(), gradients),
                calls.declare(
                        RankStreams.StreamRole.GATHER,
                        group,
                        CollectiveOp.ALL_GATHER,
                        sharded ? 2 * each : 0,
                        Dtype.BF16)));
    }

    @Override
    public Hooks begin(RankStreams streams) {
        Deque<Optional<GpuEvent>> gathered = gatherAll(streams);
        if (!overlapsGather) {
            streams.drain(RankStreams.StreamRole.GATHER);
        }
        long[] filled = new long[sets.size()];
        return new Hooks() {
            @Override
            public void before(PipelineSchedule.Pass pass, List<ModelBlock> blocks, int index) {
                if (pass.forward() && pass.microBatch() == 0) {
                    gathered.remove().ifPresent(streams::await);
                }
            }

            @Override
            public void after(PipelineSchedule.Pass pass, List<ModelBlock> blocks, int index) {
                if (!pass.forward() && pass.microBatch() == lastMicroBatch) {
                    List<Call> full = advance(filled, blocks.get(index), false);
                    if (!full.isEmpty()) {
                        streams.start(RankStreams.StreamRole.REDUCE, full);
                    }
                }
            }
        };
    }

    /** For each block in turn, the end of the last gather that it needs. */
    private Deque<Optional<GpuEvent>> gatherAll(RankStreams streams) {
        long[] reached = new long[sets.size()];
        Deque<Optional<GpuEvent>> events = new ArrayDeque<>();
        for (ModelBlock block : blocks) {
            List<Call> needed = advance(reached, block, true);
            events.add(
                    needed.isEmpty()
                            ? Optional.empty()
                            : Optional.of(streams.start(RankStreams.StreamRole.GATHER, needed)));
        }
        return events;
    }

    /** Counts a block's parameters, and gives the calls of the buckets that it newly needs, or newly fills. */
    private List<Call> advance(long[] counted, ModelBlock block, boolean gathering) {
        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < sets.size(); i++) {
            BucketSet set = sets.get(i);
            int before = set.among(counted[i], gathering);
            counted[i] += set.of.applyAsLong(block);
            for (int bucket = before; bucket < set.among(counted[i], gathering); bucket++) {
                calls.addAll(gathering ? set.gather : set.reduce);
            }
        }
        return calls;
    }
}
