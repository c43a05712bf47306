package io.fabrictwin.model.workload.trace;

import io.fabrictwin.model.workload.trace.RankTrace.TraceTask;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns kernels and their edges into few tasks. Kernels in a row that nothing else touches become one task, which loses
 * nothing: it starts once its first kernel may, or late enough that the host stays ahead of all the others. The host
 * becomes a stream that stops at each of those times. Times are picoseconds of the recording.
 */
final class TaskGraph {
    /** @param stretch how many times the host had synchronised before the launch */
    private record GraphKernel(
            long stream,
            int step,
            int stretch,
            long launch,
            long idle,
            long busy,
            long end,
            List<Integer> after,
            List<RecordedCall> calls) {}

    /** The host works until {@code start}, and goes on at {@code end}, when those kernels have ended. */
    private record HostWait(long start, long end, List<Integer> after) {}

    /** Kernels that became one task, which the host must have reached by {@code launch}. */
    private static final class KernelRun {
        final GraphKernel first;
        long launch;
        long idle;
        long busy;
        long end;
        int task = -1;
        int hostTask;

        KernelRun(GraphKernel first) {
            this.first = first;
            launch = first.launch;
        }

        void add(GraphKernel kernel) {
            launch = Math.max(launch, kernel.launch - idle - busy);
            idle += kernel.idle;
            busy += kernel.busy;
            end = kernel.end;
        }
    }

    private final List<GraphKernel> kernels = new ArrayList<>();
    private final List<HostWait> waits = new ArrayList<>();
    private final BitSet awaited = new BitSet();
    private final Map<Long, Long> streamEnds = new HashMap<>();
    /** For each stream, the latest kernel of each other stream that it already follows. */
    private final Map<Long, Map<Long, Integer>> followed = new HashMap<>();

    private long hostTime;

    long endOf(long stream) {
        return streamEnds.getOrDefault(stream, 0L);
    }

    long end(int kernel) {
        return kernels.get(kernel).end;
    }

    boolean communicates(int kernel) {
        return !kernels.get(kernel).calls.isEmpty();
    }

    /** Kernels come in the order of their launches. Returns the kernel's index. */
    int kernel(
            long stream, int step, long launch, long start, long end, List<Integer> after, List<RecordedCall> calls) {
        hostTime = Math.max(hostTime, launch);
        List<Integer> edges = unimplied(stream, after);
        long ready = Math.max(Math.max(hostTime, endOf(stream)), latest(edges));
        // Where the clocks of host and GPU disagree, a kernel seems to start before it may. It still ends when it did.
        long begin = Math.max(start, ready);
        long finish = Math.max(begin, end);
        kernels.add(new GraphKernel(
                stream, step, waits.size(), hostTime, begin - ready, finish - begin, finish, edges, calls));
        streamEnds.put(stream, finish);
        return kernels.size() - 1;
    }

    void synchronise(long start, List<Integer> after) {
        List<Integer> edges = unimplied(RankTrace.HOST, after);
        if (!edges.isEmpty()) {
            long from = Math.max(hostTime, start);
            hostTime = Math.max(from, latest(edges));
            waits.add(new HostWait(from, hostTime, edges));
        }
    }

    private long latest(List<Integer> edges) {
        return edges.stream().mapToLong(this::end).max().orElse(0);
    }

    private List<Integer> unimplied(long stream, List<Integer> after) {
        Map<Long, Integer> known = followed.computeIfAbsent(stream, any -> new HashMap<>());
        List<Integer> edges = after.stream()
                .filter(other -> other > known.getOrDefault(kernels.get(other).stream, -1))
                .toList();
        edges.forEach(other -> known.put(kernels.get(other).stream, other));
        edges.forEach(awaited::set);
        return edges;
    }

    List<TraceTask> tasks() {
        List<List<KernelRun>> byStretch = new ArrayList<>();
        KernelRun[] runOf = merge(byStretch);
        List<TraceTask> tasks = new ArrayList<>();
        long host = 0;
        List<Integer> hostAfter = List.of();
        for (int stretch = 0; stretch < byStretch.size(); stretch++) {
            List<KernelRun> runs = byStretch.get(stretch);
            for (KernelRun run : runs.stream()
                    .sorted(Comparator.comparingLong(each -> each.launch))
                    .toList()) {
                run.hostTask = tasks.size();
                tasks.add(new TraceTask(RankTrace.HOST, 0, hostAfter, run.launch - host, 0, List.of(), run.launch));
                host = run.launch;
                hostAfter = List.of();
            }
            for (KernelRun run : runs) {
                List<Integer> after = new ArrayList<>(List.of(run.hostTask));
                run.first.after.forEach(other -> after.add(runOf[other].task));
                run.task = tasks.size();
                tasks.add(new TraceTask(
                        run.first.stream, run.first.step, after, run.idle, run.busy, run.first.calls, run.end));
            }
            if (stretch < waits.size()) {
                HostWait wait = waits.get(stretch);
                tasks.add(new TraceTask(RankTrace.HOST, 0, hostAfter, wait.start - host, 0, List.of(), wait.start));
                hostAfter = wait.after.stream().map(other -> runOf[other].task).toList();
                host = wait.end;
            }
        }
        return List.copyOf(tasks);
    }

    /** Lists each stretch's runs in the order of their first kernels, and returns each kernel's run. */
    private KernelRun[] merge(List<List<KernelRun>> byStretch) {
        while (byStretch.size() <= waits.size()) {
            byStretch.add(new ArrayList<>());
        }
        KernelRun[] runOf = new KernelRun[kernels.size()];
        Map<Long, KernelRun> open = new HashMap<>();
        for (int i = 0; i < runOf.length; i++) {
            GraphKernel kernel = kernels.get(i);
            KernelRun run = open.remove(kernel.stream);
            boolean plain = kernel.calls.isEmpty();
            if (run == null
                    || !plain
                    || !kernel.after.isEmpty()
                    || run.first.step != kernel.step
                    || run.first.stretch != kernel.stretch) {
                run = new KernelRun(kernel);
                byStretch.get(kernel.stretch).add(run);
            }
            run.add(kernel);
            runOf[i] = run;
            if (plain && !awaited.get(i)) {
                open.put(kernel.stream, run);
            }
        }
        return runOf;
    }
}
