package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.llm.ModelDimensions;
import io.fabrictwin.model.llm.ModelFiles;
import io.fabrictwin.model.llm.tensors.StageRule;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.StepSpec;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.StepColumns;
import io.fabrictwin.model.units.Flops;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** One step of training or inference, from a model's config and a parallel layout. */
public final class ModelStep implements Workload {

    /** The share of a GPU's memory that the estimate may fill before {@code recompute: auto} steps in. */
    private static final double USABLE_MEMORY = 0.95;

    @Override
    public String kind() {
        return "step";
    }

    @Override
    public List<Key<?>> keys() {
        return StepKeys.all();
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        ModelDimensions model = ModelFiles.dimensions(settings);
        StepShape shape = StepShape.from(settings, plan.cluster(), model.unquantized());
        Library library = Library.of(settings, plan);
        StepGroups groups = new StepGroups(library, shape, settings.get(StepKeys.ORDER));
        StageProgram.StepDesign design = design(settings, plan, model, shape, groups);
        List<StageProgram> stages = IntStream.range(0, shape.layout().stages())
                .mapToObj(stage -> new StageProgram(settings, design, stage))
                .toList();
        int ranks = shape.layout().ranks();
        IntFunction<Optional<StageProgram>> stageOf =
                rank -> rank < ranks ? Optional.of(stages.get(groups.stageOf(rank))) : Optional.empty();
        int firstBuffer = addBuffers(settings, plan, stageOf);
        Job job = Job.of(ranks, 0)
                .with(Columns.PARAMETERS, model.unquantized().parameters())
                .withSymmetry(stages.size() == 1 && ranks == plan.ranks() ? library.symmetry() : Symmetry.NONE)
                .withStep(new StepSpec(
                        rank -> rank < ranks ? groups.firstOfStage(groups.stageOf(rank)) : ranks,
                        shape.tokensInAStep(),
                        settings.get(StepKeys.COMPUTE_UNITS),
                        design.kernels().plans()))
                .with(StepColumns.RECOMPUTE, design.recomputes() ? "full" : "none");
        job = library.withBackend(job);
        note(settings, plan, shape);
        library.streams(
                plan.job(job),
                Arrays.stream(RankStreams.StreamRole.values()).map(Types::word).toList(),
                (rank, streams) -> stageOf.apply(rank)
                        .ifPresent(
                                stage -> stage.issue(new RankStreams(rank, streams, firstBuffer, design.overlaps()))));
    }

    private static StageProgram.StepDesign design(
            Settings settings, PlanBuilder plan, ModelDimensions model, StepShape shape, StepGroups groups) {
        ComputeTimes times = ComputeTimes.from(settings, plan.cluster(), shape, model);
        List<List<ModelBlock>> chunks = ModelBlock.byChunk(model, shape.layout());
        double[] forward = chunks.stream()
                .mapToDouble(chunk -> chunk.stream().mapToDouble(times::forward).sum())
                .toArray();
        if (4 * Arrays.stream(forward).sum() * shape.microBatches() > (double) Time.MAX) {
            throw settings.error(
                    StepKeys.FLOPS, "the step would compute for months; check this, the batch and the sequence");
        }
        Function<Boolean, PipelineSchedule> schedule = again -> new PipelineSchedule(
                shape, pass -> Math.round(forward[pass.chunk()]) * (pass.forward() ? 1 : again ? 3 : 2));
        PipelineSchedule plain = schedule.apply(false);
        StepKeys.Recompute asked = shape.trains() ? settings.get(StepKeys.RECOMPUTE) : StepKeys.Recompute.NONE;
        boolean recomputes = asked == StepKeys.Recompute.FULL;
        if (asked == StepKeys.Recompute.AUTO) {
            double most = IntStream.range(0, shape.layout().stages())
                    .mapToDouble(stage -> StageMemory.of(settings, times, chunks, plain.passes(stage), false)
                            .total())
                    .max()
                    .orElse(0);
            recomputes = most > USABLE_MEMORY * plan.cluster().gpu().memory();
            if (recomputes) {
                plan.note("Keeping every activation would take " + Size.format((long) most)
                        + " a GPU, so each layer is recomputed (" + StepKeys.RECOMPUTE.name() + ").");
            }
        }
        return new StageProgram.StepDesign(
                times,
                groups,
                new ServingKernels(settings, plan, times),
                chunks,
                recomputes ? schedule.apply(true) : plain,
                recomputes,
                settings.get(StepKeys.OVERLAP),
                model.unquantized().weights().keySet().stream()
                        .anyMatch(weight -> weight.stage() == StageRule.FIRST_AND_LAST));
    }

    /** Returns the first of the streams' buffers. */
    private static int addBuffers(Settings settings, PlanBuilder plan, IntFunction<Optional<StageProgram>> stageOf) {
        Memory memory = settings.get(WorkloadKeys.MEMORY);
        BiFunction<String, ToLongFunction<StageProgram>, Buffer> buffer = (name, bytes) -> new Buffer(
                name,
                memory,
                rank -> stageOf.apply(rank).map(bytes::applyAsLong).orElse(0L),
                false);
        plan.buffer(
                buffer.apply("optimizer state", stage -> (long) stage.memory().optimizer()));
        int last = plan.buffer(
                buffer.apply("KV cache", stage -> (long) stage.memory().cache()));
        for (RankStreams.StreamRole role : RankStreams.StreamRole.values()) {
            plan.buffer(buffer.apply(role.buffer, stage -> stage.bufferBytes(role)));
        }
        return last + 1;
    }

    private static void note(Settings settings, PlanBuilder plan, StepShape shape) {
        plan.note("Compute is an input, not a prediction: " + Numbers.plain(100 * StepKeys.efficiency(settings), 3)
                + "% ("
                + StepKeys.EFFICIENCY.name() + ") of " + Flops.exact(settings.get(StepKeys.FLOPS))
                + ", or the memory's rate where that is slower.");
        int idle = plan.ranks() - shape.layout().ranks();
        plan.note("With dp " + shape.dp() + ", a step has " + shape.microBatches() + " micro-batches of "
                + shape.microBatch() + " on each pipeline" + (idle > 0 ? ", and " + idle + " GPUs stay idle." : "."));
    }
}
