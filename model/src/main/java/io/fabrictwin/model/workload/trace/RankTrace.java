package io.fabrictwin.model.workload.trace;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one rank did, as a graph that can be replayed. Times are picoseconds.
 *
 * @param world the ranks of the recorded job; 0 if the file does not say
 * @param origin when its time 0 was on its own clock, in microseconds
 * @param tasks in an order in which each follows those that it waits for
 * @param stepEnds when each step's last kernel ended; empty if the file has no times
 * @param remarks what was inferred, and what was left as recorded
 */
public record RankTrace(
        Path file,
        int rank,
        int world,
        Map<String, ProcessGroup> groups,
        double origin,
        List<TraceTask> tasks,
        List<Long> stepEnds,
        Set<String> remarks) {
    /** The stream of the host's own work. */
    static final long HOST = -1;

    /**
     * A kernel, a run of kernels, or a stretch of the host's time. It starts after the task before it on its stream.
     *
     * @param after other tasks that it waits for, by index
     * @param idle what passes before or within it and is not computing
     * @param busy how long it computes; for calls, the recorded time with its waiting
     * @param calls empty unless it is a kernel of the library
     * @param end when it ended in the recording
     */
    public record TraceTask(
            long stream, int step, List<Integer> after, long idle, long busy, List<RecordedCall> calls, long end) {}

    int steps() {
        return Math.max(1, stepEnds.size());
    }

    /** A group that the trace does not describe spans all these ranks. */
    public ProcessGroup group(String name, int ranks) {
        ProcessGroup group = groups.get(name);
        return group != null ? group : ProcessGroup.world(ranks);
    }
}
