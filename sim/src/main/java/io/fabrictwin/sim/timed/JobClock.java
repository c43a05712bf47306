package io.fabrictwin.sim.timed;

import io.fabrictwin.model.plan.Job;
import io.fabrictwin.sim.flow.Trail;
import java.util.Arrays;

/** When a job's rounds, milestones and last event happened. */
final class JobClock {
    final Trail trail = new Trail();
    final long[] milestones;

    int rounds;
    long end;

    private long[] roundEnds = new long[1];

    JobClock(Job job) {
        milestones = new long[job.milestones().size()];
        Arrays.fill(milestones, -1);
    }

    /** Something of the job has finished at {@code time}. */
    void extend(long time, Trail path) {
        end = time;
        trail.follow(path);
    }

    void endRound(int round, long time) {
        if (round >= roundEnds.length) {
            roundEnds = Arrays.copyOf(roundEnds, 2 * round);
        }
        roundEnds[round] = time;
        rounds = Math.max(rounds, round + 1);
    }

    /** The {@code perPeriod} rounds before round {@code next} happen so many times more, each time a period later. */
    void repeatRounds(int next, int perPeriod, long times, long period) {
        int skipped = Math.toIntExact(times * perPeriod);
        long[] ahead = Arrays.copyOfRange(roundEnds, next, rounds);
        for (int round = next; round < next + skipped; round++) {
            endRound(round, roundEnds[round - perPeriod] + period);
        }
        // Some lanes have passed these rounds' marks already.
        for (int i = 0; i < ahead.length; i++) {
            endRound(next + skipped + i, ahead[i] + times * period);
        }
    }

    long[] roundTimes() {
        long[] times = new long[Math.max(1, rounds)];
        Arrays.setAll(times, i -> rounds == 0 ? end : roundEnds[i] - (i == 0 ? 0 : roundEnds[i - 1]));
        return times;
    }
}
