package io.fabrictwin.model.workload.trace;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.trace.KinetoEvents.GpuSpan;
import io.fabrictwin.model.workload.trace.KinetoEvents.HostLaunch;
import io.fabrictwin.model.workload.trace.KinetoEvents.HostSpan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Infers what waited for what, since a profiler's trace does not say. Every edge holds in the recording.
 *
 * <ul>
 *   <li>A kernel follows its launch and the kernel before it on its stream.
 *   <li>A kernel that the host launched just after a stream wait, and any call of the library, follows what other streams
 *       had been given by then and had finished when it started.
 *   <li>A kernel that started just as another stream's kernel ended follows that one.
 *   <li>A host that synchronises waits for all that had been launched and had finished when it went on.
 * </ul>
 *
 * What these do not explain of a kernel's start is kept as idle time, so a replay with the recorded calls is the recording.
 */
final class KinetoGraph {
    /** A GPU starts a kernel within this many microseconds of its last dependency. */
    private static final double PROMPTLY = 15;

    private record Launched(GpuSpan span, HostLaunch launch) {}

    private final KinetoEvents events;
    private final KinetoCalls calls;
    private final TaskGraph graph = new TaskGraph();
    private final Map<Long, TreeMap<Double, Integer>> endsByStream = new LinkedHashMap<>();
    private final Map<Long, TreeSet<Double>> waitsByThread = new HashMap<>();
    private final Map<Long, Double> lastLaunchByThread = new HashMap<>();
    private final TreeSet<Double> stepStarts;
    private final TreeMap<Double, Long> stepEnds = new TreeMap<>();
    private final double origin;

    private KinetoGraph(KinetoEvents events, double origin) {
        this.events = events;
        this.origin = origin;
        calls = new KinetoCalls(events);
        stepStarts = new TreeSet<>(events.stepStarts);
        events.streamWaits.forEach(wait -> waitsByThread
                .computeIfAbsent(wait.thread(), thread -> new TreeSet<>())
                .add(wait.time()));
    }

    static RankTrace of(KinetoEvents events) {
        // A file starts in mid-stream, with kernels whose launches it does not have.
        double first = events.stepStarts.stream().min(Double::compare).orElse(Double.NEGATIVE_INFINITY);
        List<Launched> launched = events.kernels.stream()
                .filter(span -> events.launches.containsKey(span.correlation()))
                .map(span -> new Launched(span, Objects.requireNonNull(events.launches.get(span.correlation()))))
                .filter(kernel -> kernel.launch.time() >= first)
                .sorted(Comparator.comparingDouble((Launched kernel) -> kernel.launch.time())
                        .thenComparingDouble(kernel -> kernel.span.start()))
                .toList();
        if (launched.isEmpty()) {
            throw new BadInputException(
                    events.file + ": the trace has no kernel with its launch; record it with activities=[CPU, CUDA]");
        }
        return new KinetoGraph(events, launched.get(0).launch.time()).build(launched);
    }

    private RankTrace build(List<Launched> launched) {
        Deque<HostSpan> pending = new ArrayDeque<>(events.synchronisations.stream()
                .filter(span -> span.start() >= origin)
                .sorted(Comparator.comparingDouble(HostSpan::end))
                .toList());
        for (Launched kernel : launched) {
            while (!pending.isEmpty() && pending.getFirst().end() <= kernel.launch.time()) {
                HostSpan wait = pending.removeFirst();
                graph.synchronise(time(wait.start()), finishedBy(wait.end(), RankTrace.HOST));
            }
            add(kernel);
        }
        Set<String> remarks = new LinkedHashSet<>(events.remarks);
        remarks.add(
                "Compute and the host's launches keep their recorded times. What waits for what is inferred from the trace.");
        if (stepStarts.isEmpty()) {
            remarks.add("The trace marks no steps, so all of it is one; call profiler.step() to mark them.");
        }
        return new RankTrace(
                events.file,
                events.rank,
                events.world,
                Map.copyOf(events.groups),
                events.baseMicros + origin,
                graph.tasks(),
                List.copyOf(stepEnds.values()),
                remarks);
    }

    private void add(Launched kernel) {
        GpuSpan span = kernel.span;
        HostLaunch launch = kernel.launch;
        List<RecordedCall> made = span.communicates() ? calls.of(span, launch) : List.of();
        Double previous = lastLaunchByThread.put(launch.thread(), launch.time());
        Double wait =
                waitsByThread.getOrDefault(launch.thread(), new TreeSet<>()).floor(launch.time());
        boolean told = span.communicates() || (wait != null && (previous == null || wait > previous));
        List<Integer> after = new ArrayList<>(finishedBy(span.start(), span.stream()));
        if (!told) {
            long ready = Math.max(time(launch.time()), graph.endOf(span.stream()));
            after.removeIf(other -> graph.end(other) <= Math.max(ready, time(span.start() - PROMPTLY))
                    || ready > time(span.start() - PROMPTLY));
        }
        if (span.communicates()) {
            // Calls on different streams do not wait for each other unless one held the other up.
            after.removeIf(other -> graph.communicates(other) && graph.end(other) < time(span.start() - PROMPTLY));
        }
        stepEnds.merge(
                Objects.requireNonNullElse(stepStarts.floor(launch.time()), origin), time(span.end()), Math::max);
        int index = graph.kernel(
                span.stream(),
                stepEnds.size() - 1,
                time(launch.time()),
                time(span.start()),
                time(span.end()),
                after,
                made);
        endsByStream.computeIfAbsent(span.stream(), stream -> new TreeMap<>()).put(span.end(), index);
    }

    /** The latest kernel of each other stream that had ended by then. Clocks are rounded to a microsecond in older files. */
    private List<Integer> finishedBy(double moment, long except) {
        List<Integer> latest = new ArrayList<>();
        endsByStream.forEach((stream, ends) -> {
            Map.Entry<Double, Integer> last = ends.floorEntry(moment + 1);
            if (stream != except && last != null) {
                latest.add(last.getValue());
            }
        });
        return latest;
    }

    private long time(double micros) {
        if (Math.abs(micros - origin) > Time.toMicros(Time.MAX)) {
            throw new BadInputException(events.file + ": the trace spans more than a day; record fewer steps");
        }
        return Math.round((micros - origin) * 1e6);
    }
}
