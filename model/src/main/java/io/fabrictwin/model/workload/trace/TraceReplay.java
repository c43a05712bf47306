package io.fabrictwin.model.workload.trace;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.GpuEvent;
import io.fabrictwin.model.library.GpuStream;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.StepSpec;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.trace.RankTrace.TraceTask;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replays a recorded job on the study's cluster. Compute and launches take their recorded times, and calls are simulated. */
public final class TraceReplay implements Workload {
    public static final Key<String> TRACE =
            Key.of("workload.trace", Types.PATH, "A PyTorch or Chakra trace, or a folder with one for each rank.");

    /** The recording's own step, by the rule that gives {@code time_us}. */
    public static final Column<Double> RECORDED_TIME_US = Column.number("recorded_time_us");

    @Override
    public String kind() {
        return "trace";
    }

    @Override
    public List<Key<?>> keys() {
        return Stream.concat(Stream.of(TRACE), Library.keys().stream()).toList();
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Recording recording = Recording.read(settings.path(TRACE), plan.ranks());
        Library library = Library.of(settings, plan);
        TraceCommunicators calls = new TraceCommunicators(recording, library, plan.ranks());
        recording.ranks().forEach(trace -> trace.remarks().forEach(plan::note));
        recording.remarks().forEach(plan::note);
        calls.remarks().forEach(plan::note);

        boolean alike = recording.ranks().size() == 1
                || plan.cluster().gpusPerNode() % recording.ranks().size() == 0;
        Job job = Job.of(plan.ranks(), 0)
                .withSymmetry(alike ? library.symmetry() : Symmetry.NONE)
                .withStep(new StepSpec(rank -> rank % recording.ranks().size(), 0, 0));
        if (recording.stepTime().isPresent()) {
            job = job.with(RECORDED_TIME_US, Time.toMicros((double)
                    recording.stepTime().getAsLong()));
        }
        job = library.withBackend(job);
        Replayer replayer = new Replayer(recording, calls, plan);
        library.streams(plan.job(job), replayer.names(), replayer::issue);
    }

    /** Puts a rank's tasks on its streams. */
    private static final class Replayer {
        private final Recording recording;
        private final TraceCommunicators calls;
        private final int host;
        private final Map<Long, Integer> streams = new LinkedHashMap<>();

        /** A communicator's calls run in order, so they can share one buffer. */
        private final Map<String, Integer> buffers = new HashMap<>();

        Replayer(Recording recording, TraceCommunicators calls, PlanBuilder plan) {
            this.recording = recording;
            this.calls = calls;
            // The accounts take stream 0 for the one that computes.
            recording.ranks().get(0).tasks().stream()
                    .filter(task -> task.calls().isEmpty())
                    .collect(Collectors.groupingBy(
                            TraceTask::stream, TreeMap::new, Collectors.summingLong(TraceTask::busy)))
                    .entrySet()
                    .stream()
                    .max(Map.Entry.comparingByValue())
                    .ifPresent(busiest -> streams.put(busiest.getKey(), 0));
            host = streams.computeIfAbsent(RankTrace.HOST, any -> streams.size());
            Map<String, Long> sizes = new LinkedHashMap<>();
            for (int place = 0; place < recording.ranks().size(); place++) {
                int rank = place % plan.ranks();
                for (TraceTask task : recording.ranks().get(place).tasks()) {
                    streams.putIfAbsent(task.stream(), streams.size());
                    long bytes = task.calls().stream()
                            .map(calls::of)
                            .mapToLong(call -> call.inputBytes(rank)
                                    + call.outputBytes(rank)
                                    + call.spec().bytes())
                            .sum();
                    task.calls()
                            .forEach(call -> sizes.merge(calls.of(call).spec().communicator(), bytes, Math::max));
                }
            }
            sizes.forEach((name, bytes) -> buffers.put(name, plan.buffer("tensors of " + name, bytes)));
        }

        List<String> names() {
            return streams.keySet().stream()
                    .map(id -> id == RankTrace.HOST ? "host" : "stream " + id)
                    .toList();
        }

        void issue(int rank, List<GpuStream> own) {
            int place = rank % recording.ranks().size();
            List<TraceTask> tasks = recording.ranks().get(place).tasks();
            BitSet awaited = new BitSet();
            tasks.forEach(task -> task.after().forEach(awaited::set));
            GpuEvent[] events = new GpuEvent[tasks.size()];
            int[] steps = new int[own.size()];
            idle(own.get(host), recording.starts().get(place));
            for (int i = 0; i < tasks.size(); i++) {
                TraceTask task = tasks.get(i);
                int index = Objects.requireNonNull(streams.get(task.stream()));
                GpuStream stream = own.get(index);
                endSteps(stream, steps, index, task.step());
                task.after().forEach(other -> stream.await(events[other]));
                run(rank, stream, task);
                if (awaited.get(i)) {
                    events[i] = stream.record();
                }
            }
            for (int index = 0; index < own.size(); index++) {
                endSteps(own.get(index), steps, index, index == host ? 0 : recording.steps());
            }
        }

        private static void endSteps(GpuStream stream, int[] steps, int index, int reached) {
            for (; steps[index] < reached; steps[index]++) {
                stream.ops(Script.of(Op::round));
            }
        }

        private void run(int rank, GpuStream stream, TraceTask task) {
            idle(stream, task.idle());
            if (task.calls().isEmpty()) {
                if (task.busy() > 0) {
                    stream.compute(task.busy());
                }
                return;
            }
            Call first = calls.of(task.calls().get(0));
            int buffer = Objects.requireNonNull(buffers.get(first.spec().communicator()));
            if (!task.calls().get(0).isSendOrReceive()) {
                stream.call(first, Address.of(buffer), new Address(buffer, first.inputBytes(rank)));
                return;
            }
            List<Call.Half> halves = new ArrayList<>();
            long offset = 0;
            for (RecordedCall recorded : task.calls()) {
                Call call = calls.of(recorded);
                halves.add(
                        recorded.receives()
                                ? call.recv(new Address(buffer, offset))
                                : call.send(new Address(buffer, offset)));
                offset += call.spec().bytes();
            }
            stream.group(halves);
        }

        private static void idle(GpuStream stream, long picoseconds) {
            if (picoseconds > 0) {
                stream.ops(Script.of(op -> op.overhead(picoseconds)));
            }
        }
    }
}
