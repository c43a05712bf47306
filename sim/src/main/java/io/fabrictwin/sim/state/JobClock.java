package io.fabrictwin.sim.state;

import io.fabrictwin.model.plan.Job;
import io.fabrictwin.sim.flow.CriticalPath;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** When a job's rounds, milestones and last event happened. */
public final class JobClock {
    /** The path to the job's last event, once its lanes have finished. */
    public final CriticalPath criticalPath = new CriticalPath();

    private final long[] milestones;
    private long[] roundEnds = new long[1];
    private int rounds;
    private int runningLanes;
    private long end;

    JobClock(Job job) {
        milestones = new long[job.milestones().size()];
        Arrays.fill(milestones, -1);
    }

    public void laneStarted() {
        runningLanes++;
    }

    /** @param time when the lane's last notify arrives, or else now */
    public void laneFinished(long time, CriticalPath path) {
        runningLanes--;
        end = Math.max(end, time);
        criticalPath.follow(path);
    }

    /** A WQE has landed. While a lane still runs, that will not be the job's last event. */
    public void landed(long time, CriticalPath path) {
        end = Math.max(end, time);
        if (runningLanes == 0) {
            criticalPath.follow(path);
        }
    }

    public void endRound(int round, long time) {
        if (round >= roundEnds.length) {
            roundEnds = Arrays.copyOf(roundEnds, 2 * round);
        }
        roundEnds[round] = time;
        rounds = Math.max(rounds, round + 1);
    }

    public void passMilestone(int index, long time) {
        milestones[index] = time;
    }

    public boolean isFinished() {
        return runningLanes == 0;
    }

    public long end() {
        return end;
    }

    /** -1 for one that no lane passed. */
    public List<Long> milestones() {
        return Arrays.stream(milestones).boxed().toList();
    }

    /** Without round marks the whole run is one round. */
    public List<Long> roundTimes() {
        return rounds == 0
                ? List.of(end)
                : IntStream.range(0, rounds)
                        .mapToObj(i -> roundEnds[i] - (i == 0 ? 0 : roundEnds[i - 1]))
                        .toList();
    }
}
