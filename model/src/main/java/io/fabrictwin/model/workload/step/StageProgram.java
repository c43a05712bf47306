package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.Communicator;
import io.fabrictwin.model.library.GpuEvent;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** All that a rank of one pipeline stage issues in a step. Making it declares the calls. */
final class StageProgram {
    private final StageCalls calls;
    private final StageMemory memory;
    private final List<PipelineSchedule.StageItem> items;
    private final Map<Integer, List<ModelBlock>> chunks = new TreeMap<>();
    private final Map<ModelBlock, BlockPasses> passes = new HashMap<>();
    private final Optional<DataParallel> dataParallel;

    /** By whether they go forward. */
    private final Map<Boolean, Call> sends = new HashMap<>();

    private final List<Call> closing = new ArrayList<>();
    private final double optimizerTime;

    /** What all stages share. */
    record StepDesign(
            ComputeTimes times,
            StepGroups groups,
            ServingKernels kernels,
            List<List<ModelBlock>> chunks,
            PipelineSchedule schedule,
            boolean recomputes,
            boolean overlaps,
            boolean tied) {}

    StageProgram(Settings settings, StepDesign step, int stage) {
        StepShape shape = step.times.shape();
        int stages = shape.layout().stages();
        calls = new StageCalls(step.groups);
        items = step.schedule.items(stage);
        memory = StageMemory.of(settings, step.times, step.chunks, step.schedule.passes(stage), step.recomputes);
        for (int chunk = stage; chunk < step.chunks.size(); chunk += stages) {
            chunks.put(chunk, step.chunks.get(chunk));
        }
        List<ModelBlock> blocks = chunks.values().stream().flatMap(List::stream).toList();
        blocks.forEach(block -> passes.computeIfAbsent(
                block, any -> new BlockPasses(step.times, calls, step.kernels, block, step.recomputes)));
        if (stages > 1) {
            long bytes = ComputeTimes.ACTIVATION_BYTES * shape.tokens() * step.times.hidden() / shape.sequenceWays();
            Communicator pipeline = step.groups.communicator(StepGroups.ParallelGroup.PP);
            sends.put(true, calls.use(RankStreams.StreamRole.PIPELINE, pipeline.sendRecv(1, bytes, Dtype.BF16)));
            sends.put(false, pipeline.sendRecv(-1, bytes, Dtype.BF16));
        }
        optimizerTime = step.times.optimizer(memory.updated());
        if (!shape.trains()) {
            dataParallel = Optional.empty();
            return;
        }
        dataParallel = Optional.of(
                shape.shards() > 1
                        ? new FullySharded(settings, shape, calls, chunks)
                        : new GradientBuckets(settings, shape, calls, blocks, step.overlaps && stage == 0));
        Dtype gradients = settings.get(StepKeys.GRADIENT_TYPE);
        if (shape.sequenceParallel()) {
            // Each TP rank has seen other tokens, so the gradients of what all of them hold must be summed.
            close(
                    StepGroups.ParallelGroup.TP,
                    blocks.stream().mapToDouble(ModelBlock::replicated).sum() / shape.shards(),
                    gradients);
        }
        if (step.tied && (stage == 0 || stage == stages - 1)) {
            close(
                    StepGroups.ParallelGroup.EMBEDDING,
                    (double) step.chunks.get(0).get(0).dense() / shape.shards(),
                    gradients);
        }
    }

    private void close(StepGroups.ParallelGroup group, double parameters, Dtype type) {
        closing.addAll(calls.declare(
                RankStreams.StreamRole.REDUCE, group, CollectiveOp.ALL_REDUCE, parameters * type.bytes(), type));
    }

    StageMemory memory() {
        return memory;
    }

    long bufferBytes(RankStreams.StreamRole role) {
        return Math.max((long) memory.of(role), calls.room(role));
    }

    void issue(RankStreams streams) {
        Optional<DataParallel.Hooks> hooks = dataParallel.map(each -> each.begin(streams));
        Map<PipelineSchedule.Pass, GpuEvent> inputs = new HashMap<>();
        for (PipelineSchedule.StageItem item : items) {
            if (item instanceof PipelineSchedule.Handoff handoff) {
                GpuEvent arrived = streams.handOff(
                        handoff.sent().map(this::send),
                        handoff.awaited().stream().map(this::send).toList());
                handoff.awaited().forEach(pass -> inputs.put(pass, arrived));
            } else if (item instanceof PipelineSchedule.Pass pass) {
                Optional.ofNullable(inputs.remove(pass)).ifPresent(streams::await);
                issue(pass, streams, hooks);
            }
        }
        if (!sends.isEmpty()) {
            streams.drain(RankStreams.StreamRole.PIPELINE);
        }
        hooks.ifPresent(framework -> {
            framework.end();
            streams.await(streams.start(RankStreams.StreamRole.REDUCE, closing));
            streams.compute(optimizerTime);
        });
    }

    private void issue(PipelineSchedule.Pass pass, RankStreams streams, Optional<DataParallel.Hooks> hooks) {
        List<ModelBlock> blocks = new ArrayList<>(Objects.requireNonNull(chunks.get(pass.chunk())));
        if (!pass.forward()) {
            Collections.reverse(blocks);
        }
        for (int i = 0; i < blocks.size(); i++) {
            int index = i;
            hooks.ifPresent(framework -> framework.before(pass, blocks, index));
            Objects.requireNonNull(passes.get(blocks.get(index))).issue(streams, pass.forward());
            hooks.ifPresent(framework -> framework.after(pass, blocks, index));
        }
    }

    private Call send(PipelineSchedule.Pass pass) {
        return Objects.requireNonNull(sends.get(pass.forward()));
    }
}
