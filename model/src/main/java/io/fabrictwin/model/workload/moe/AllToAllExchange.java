package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.Communicator;
import io.fabrictwin.model.library.GpuStream;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.moe.MoeShape.Direction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Moves tokens with the library's all-to-all, as Megatron does. Dispatch gathers every rank's counts, lays out a copy of
 * each token for each of its experts, and exchanges those. Combine sends them back, and sums them.
 */
final class AllToAllExchange {
    private record LibraryStep(Call call, int input, int output) {
        void issue(GpuStream stream) {
            stream.call(call, Address.of(input), Address.of(output));
        }
    }

    private AllToAllExchange() {}

    /** @param computing each rank's picoseconds between a dispatch and its combine */
    static void compile(
            Settings settings,
            PlanBuilder plan,
            TokenCounts counts,
            List<Direction> directions,
            Job job,
            long[] computing) {
        MoeShape shape = counts.shape();
        Library library = Library.of(settings, plan);
        Communicator world = library.world();
        List<LibraryStep> steps = new ArrayList<>();
        if (directions.contains(Direction.DISPATCH)) {
            steps.add(
                    step(settings, plan, "counts", world.allGather(4L * shape.experts() * shape.ranks(), Dtype.FP32)));
        }
        for (Direction direction : directions) {
            long bytes = shape.payload(direction);
            boolean out = direction == Direction.DISPATCH;
            Call call = world.allToAll(
                    (from, to) -> bytes * (out ? counts.copies(from, to) : counts.copies(to, from)), Dtype.FP8);
            steps.add(step(settings, plan, Types.word(direction), call));
        }
        int rounds = settings.get(WorkloadKeys.ROUNDS);
        library.streams(plan.job(library.withBackend(job)), List.of("stream"), (rank, streams) -> {
            GpuStream stream = streams.get(0);
            LibraryStep last = steps.get(steps.size() - 1);
            for (int round = 0; round < rounds; round++) {
                if (directions.contains(Direction.DISPATCH)) {
                    LibraryStep dispatch = steps.get(1);
                    steps.get(0).issue(stream);
                    touch(stream, dispatch.call.inputBytes(rank), (index, op) -> op.write()
                            .into(rank, dispatch.input, 0, dispatch.call.inputBytes(rank)));
                    dispatch.issue(stream);
                    stream.compute(computing[rank]);
                }
                if (directions.contains(Direction.COMBINE)) {
                    last.issue(stream);
                    touch(stream, last.call.outputBytes(rank), (index, op) -> op.read()
                            .from(rank, last.output, 0, last.call.outputBytes(rank)));
                }
                stream.ops(Script.of(Op::round));
            }
        });
    }

    private static void touch(GpuStream stream, long bytes, Script.Step access) {
        stream.ops(Script.times(Math.min(1, bytes), access));
    }

    private static LibraryStep step(Settings settings, PlanBuilder plan, String name, Call call) {
        return new LibraryStep(
                call,
                buffer(settings, plan, name + " source", call::inputBytes),
                buffer(settings, plan, name + " inbox", call::outputBytes));
    }

    private static int buffer(Settings settings, PlanBuilder plan, String name, IntToLongFunction bytes) {
        long[] sizes = IntStream.range(0, plan.ranks()).mapToLong(bytes).toArray();
        return plan.buffer(new Buffer(name, settings.get(WorkloadKeys.MEMORY), rank -> sizes[rank], false));
    }
}
