package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.GpuEvent;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * FSDP2, as torchtitan uses it. Each layer is gathered one layer ahead, in the forward pass and again in the backward, and
 * its gradients are reduce-scattered behind it, in every micro-batch. The embedding and the head are one root, which stays
 * gathered from forward to backward, as does the last layer. HSDP all-reduces each shard after the last micro-batch.
 */
final class FullySharded implements DataParallel {
    /** The loss's mean and maximum, and the gradients' norm. */
    private static final int SCALARS = 3;

    private record UnitCalls(List<Call> gather, List<Call> reduce, List<Call> reduceAndReplicate) {}

    private final StepShape shape;
    private final Dtype gradients;
    private final StageCalls calls;
    private final Map<ModelBlock, UnitCalls> layers = new HashMap<>();

    /** By chunk. */
    private final Map<Integer, UnitCalls> roots = new HashMap<>();

    private final List<Call> scalar;

    FullySharded(Settings settings, StepShape shape, StageCalls calls, Map<Integer, List<ModelBlock>> chunks) {
        this.shape = shape;
        this.calls = calls;
        gradients = settings.get(StepKeys.GRADIENT_TYPE);
        chunks.forEach((chunk, blocks) -> {
            blocks.stream()
                    .filter(FullySharded::isLayer)
                    .forEach(block -> layers.put(block, unit(block.dense(), block.experts())));
            roots.put(
                    chunk,
                    unit(
                            blocks.stream()
                                    .filter(block -> !isLayer(block))
                                    .mapToLong(ModelBlock::dense)
                                    .sum(),
                            0));
        });
        scalar = List.of(calls.use(
                RankStreams.StreamRole.REDUCE,
                calls.groups().communicator(StepGroups.ParallelGroup.FSDP).allReduce(Float.BYTES, Dtype.FP32)));
    }

    private static boolean isLayer(ModelBlock block) {
        return block.role() == ModelBlock.BlockRole.LAYER;
    }

    private UnitCalls unit(long dense, long experts) {
        List<Call> gather = new ArrayList<>();
        List<Call> reduce = new ArrayList<>();
        List<Call> replicate = new ArrayList<>();
        for (boolean routed : new boolean[] {false, true}) {
            StepGroups.ParallelGroup shards =
                    routed ? StepGroups.ParallelGroup.EXPERT_FSDP : StepGroups.ParallelGroup.FSDP;
            double parameters = (double) (routed ? experts : dense);
            double bytes = parameters * gradients.bytes();
            gather.addAll(calls.declare(
                    RankStreams.StreamRole.GATHER, shards, CollectiveOp.ALL_GATHER, 2 * parameters, Dtype.BF16));
            reduce.addAll(calls.declare(
                    RankStreams.StreamRole.REDUCE, shards, CollectiveOp.REDUCE_SCATTER, bytes, gradients));
            replicate.addAll(calls.declare(
                    RankStreams.StreamRole.REDUCE,
                    routed ? StepGroups.ParallelGroup.EXPERT_DP : StepGroups.ParallelGroup.DP,
                    CollectiveOp.ALL_REDUCE,
                    bytes / calls.groups().size(shards),
                    gradients));
        }
        return new UnitCalls(
                gather,
                reduce,
                Stream.concat(reduce.stream(), replicate.stream()).toList());
    }

    @Override
    public Hooks begin(RankStreams streams) {
        Map<Integer, GpuEvent> gathered = new HashMap<>();
        return new Hooks() {
            @Override
            public void before(PipelineSchedule.Pass pass, List<ModelBlock> blocks, int index) {
                if (index == 0) {
                    if (pass.forward()) {
                        streams.await(streams.start(RankStreams.StreamRole.GATHER, root(pass).gather));
                    }
                    gather(pass, blocks, 0);
                }
                Optional.ofNullable(gathered.remove(index)).ifPresent(streams::await);
                gather(pass, blocks, index + 1);
            }

            private void gather(PipelineSchedule.Pass pass, List<ModelBlock> blocks, int index) {
                boolean kept = !pass.forward() && index == 1 && blocks.get(0).role() == ModelBlock.BlockRole.HEAD;
                if (index < blocks.size() && isLayer(blocks.get(index)) && !kept) {
                    gathered.put(index, streams.start(RankStreams.StreamRole.GATHER, layer(blocks.get(index)).gather));
                }
            }

            @Override
            public void after(PipelineSchedule.Pass pass, List<ModelBlock> blocks, int index) {
                if (!pass.forward() && isLayer(blocks.get(index))) {
                    reduce(pass, layer(blocks.get(index)));
                }
                if (!pass.forward() && index == blocks.size() - 1) {
                    reduce(pass, root(pass));
                }
            }

            private void reduce(PipelineSchedule.Pass pass, UnitCalls unit) {
                boolean last = pass.microBatch() == shape.microBatches() - 1;
                streams.start(RankStreams.StreamRole.REDUCE, last ? unit.reduceAndReplicate : unit.reduce);
            }

            @Override
            public void end() {
                IntStream.range(0, SCALARS).forEach(i -> streams.start(RankStreams.StreamRole.REDUCE, scalar));
            }
        };
    }

    private UnitCalls layer(ModelBlock block) {
        return Objects.requireNonNull(layers.get(block));
    }

    private UnitCalls root(PipelineSchedule.Pass pass) {
        return Objects.requireNonNull(roots.get(pass.chunk()));
    }
}
