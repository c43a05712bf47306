package io.fabrictwin.sim.timed;

import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.flow.CriticalPath;
import java.util.List;
import java.util.Set;

/**
 * What one pass through a plan gave. Times are picoseconds.
 *
 * @param peakMemory the most that any GPU held
 * @param opsRun the ops that were really simulated, and neither folded nor skipped
 */
public record Timing(
        List<OfJob> jobs,
        long peakMemory,
        List<Finding> findings,
        Telemetry telemetry,
        List<String> notes,
        long opsRun,
        Set<Approximation> approximations) {
    /** Without what only a plan's first pass has to keep. */
    public Timing timesOnly() {
        return new Timing(jobs, peakMemory, List.of(), Telemetry.NONE, List.of(), opsRun, approximations);
    }

    /**
     * @param rounds each round's time; empty if the job did not finish or did not fit
     * @param milestones -1 for one that no lane passed
     * @param path the critical path to the job's end
     * @param doorbells in one round, on all ranks, as is {@code wireBytes}
     */
    public record OfJob(
            Status status,
            List<Long> rounds,
            List<Long> milestones,
            CriticalPath path,
            long doorbells,
            long wireBytes) {}
}
