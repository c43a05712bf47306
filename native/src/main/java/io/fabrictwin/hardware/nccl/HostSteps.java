package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.program.Structs.HostStep;
import io.fabrictwin.hardware.program.Structs.StepKind;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What one rank's host issues, twice over. The timed steps use the plan's own buffers. The checked ones make the same
 * calls in scratch memory of each stream's, each between a write of known inputs and a check of its result.
 */
final class HostSteps {
    private static final long ALIGNMENT = 4 * Size.KIB;

    private final Plan plan;
    private final int rank;
    private final List<String> communicators;
    private final List<HostStep> timed = new ArrayList<>();
    private final List<HostStep> checked = new ArrayList<>();
    private final Map<Integer, String> checkedCalls = new HashMap<>();
    private final Map<Integer, Long> bufferStarts = new HashMap<>();
    private final Map<Event, Integer> events = new HashMap<>();
    private final long[] scratchStarts;
    private final long[] recorded;
    private final int[] rounds;
    private long bufferBytes;
    private boolean onlyCalls = true;
    private boolean skipsAccesses;

    private record Event(int stream, long count) {}

    /** @param communicators those that the rank is in, in the order in which it joins them */
    HostSteps(Plan plan, int rank, List<String> communicators) {
        this.plan = plan;
        this.rank = rank;
        this.communicators = communicators;
        int streams = plan.programs().get(0).streams().size();
        recorded = new long[streams];
        rounds = new int[streams];
        scratchStarts = new long[streams + 1];
        List<StreamOp> ops = plan.programs().get(0).ops(rank);
        for (StreamOp op : ops) {
            if (op instanceof StreamOp.Launch launch) {
                long bytes =
                        callsOf(launch).stream().mapToLong(HostSteps::scratchOf).sum();
                scratchStarts[op.stream() + 1] = Math.max(scratchStarts[op.stream() + 1], bytes);
            }
        }
        IntStream.range(0, streams).forEach(stream -> scratchStarts[stream + 1] += scratchStarts[stream]);
        ops.forEach(this::add);
    }

    private void add(StreamOp op) {
        int stream = op.stream();
        if (op instanceof StreamOp.Launch launch) {
            launch(launch);
        } else if (op instanceof StreamOp.Compute compute) {
            compute(stream, compute.picoseconds());
        } else if (op instanceof StreamOp.Ops own) {
            own(stream, own.script().cursor());
        } else if (op instanceof StreamOp.Await await) {
            order(StepKind.STEP_AWAIT, stream, new Event(await.other(), await.count()));
        } else {
            order(StepKind.STEP_RECORD, stream, new Event(stream, ++recorded[stream]));
        }
    }

    private static HostStep plain(StepKind kind, int stream, long peer, long bytes) {
        return new HostStep(kind, stream, 0, Dtype.FP8, peer, bytes, 0, 0, 0, 0);
    }

    private void order(StepKind kind, int stream, Event event) {
        HostStep step = plain(kind, stream, events.computeIfAbsent(event, absent -> events.size()), 0);
        timed.add(step);
        checked.add(step);
    }

    private void compute(int stream, long picoseconds) {
        if (picoseconds > 0) {
            onlyCalls = false;
            timed.add(plain(StepKind.STEP_COMPUTE, stream, 0, picoseconds / Time.NS));
        }
    }

    private void own(int stream, Script script) {
        Op op = new Op();
        for (long index = 0; index < script.size(); index++) {
            script.op(index, op);
            switch (op.kind()) {
                case ROUND -> rounds[stream]++;
                case COMPUTE -> compute(stream, op.isOverhead() ? 0 : op.value());
                case READ, WRITE, COPY, REDUCE -> skipsAccesses = true;
                case SKIP, ALLOC, FREE, MILESTONE, FENCE -> {}
                case PUT, GET, FLUSH, NOTIFY, WAIT, JOIN ->
                    throw CallProgram.notCalls("rank " + rank + " " + new Explanations(plan).describe(op)
                            + ", which is no call of the library");
            }
        }
    }

    private List<RankCall> callsOf(StreamOp.Launch launch) {
        return launch.calls().stream()
                .map(issued -> new RankCall(
                        issued,
                        rank,
                        launch.stream(),
                        communicators.indexOf(issued.call().communicator())))
                .toList();
    }

    private void launch(StreamOp.Launch launch) {
        List<RankCall> calls = callsOf(launch);
        long[] inputs = new long[calls.size() + 1];
        long[] outputs = new long[calls.size()];
        inputs[0] = scratchStarts[launch.stream()];
        for (int i = 0; i < calls.size(); i++) {
            outputs[i] = inputs[i] + roundUp(calls.get(i).inputBytes());
            inputs[i + 1] = inputs[i] + scratchOf(calls.get(i));
            checked.addAll(calls.get(i).prepare(inputs[i], outputs[i]));
        }
        issue(
                timed,
                calls,
                (call, i) -> call.issue(
                        placeOf(call.issued().input()), placeOf(call.issued().output())));
        issue(checked, calls, (call, i) -> call.issue(inputs[i], outputs[i]));
        for (int i = 0; i < calls.size(); i++) {
            for (HostStep check : calls.get(i).checks(outputs[i])) {
                checkedCalls.put(checked.size(), calls.get(i).toString());
                checked.add(check);
            }
        }
    }

    private static void issue(
            List<HostStep> steps, List<RankCall> calls, BiFunction<RankCall, Integer, List<HostStep>> stepsOf) {
        boolean grouped = calls.size() > 1 || calls.get(0).issued().call().op().isPointToPoint();
        if (grouped) {
            steps.add(plain(StepKind.STEP_GROUP_START, 0, 0, 0));
        }
        IntStream.range(0, calls.size()).forEach(i -> steps.addAll(stepsOf.apply(calls.get(i), i)));
        if (grouped) {
            steps.add(plain(StepKind.STEP_GROUP_END, 0, 0, 0));
        }
    }

    private long placeOf(Address address) {
        if (address.isNone()) {
            return 0;
        }
        if (plan.buffers().get(address.buffer()).memory() == Memory.HOST) {
            throw new BadInputException("workload.memory: the library works on GPU memory; set it to gpu");
        }
        return address.offset()
                + bufferStarts.computeIfAbsent(address.buffer(), buffer -> {
                    long start = bufferBytes;
                    bufferBytes += roundUp(plan.buffers().get(buffer).bytes(rank));
                    return start;
                });
    }

    private static long scratchOf(RankCall call) {
        return roundUp(call.inputBytes()) + roundUp(call.outputBytes());
    }

    private static long roundUp(long bytes) {
        return Sizes.roundUp(bytes, ALIGNMENT);
    }

    List<HostStep> timed() {
        return timed;
    }

    List<HostStep> checked() {
        return checked;
    }

    /** The call whose result a checked step compares, in a user's words; empty for any other step. */
    String checkedCall(int step) {
        return checkedCalls.getOrDefault(step, "");
    }

    /** The two passes take turns in one allocation. */
    long gpuBytes() {
        return Math.max(bufferBytes, LongStream.of(scratchStarts).max().orElseThrow());
    }

    /** A stream with no round marks is one round. */
    int rounds() {
        return Math.max(1, IntStream.of(rounds).max().orElse(0));
    }

    boolean onlyCalls() {
        return onlyCalls;
    }

    /** Whether the plan has loads or stores of its own, which are left out. */
    boolean skipsAccesses() {
        return skipsAccesses;
    }
}
