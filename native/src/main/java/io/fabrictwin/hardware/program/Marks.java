package io.fabrictwin.hardware.program;

import io.fabrictwin.model.plan.Job;
import java.util.List;

/** The slots in which every rank notes times: for each job the ends of its rounds, then its milestones. */
public final class Marks {
    private final int[] rounds;
    private final int[] first;

    /** @param rounds the round marks of each job's lanes */
    Marks(List<Job> jobs, int[] rounds) {
        this.rounds = rounds.clone();
        first = new int[jobs.size() + 1];
        for (int job = 0; job < jobs.size(); job++) {
            first[job + 1] =
                    first[job] + rounds(job) + jobs.get(job).milestones().size();
        }
    }

    /** A job without round marks is one round, which ends with its lanes. */
    public int rounds(int job) {
        return Math.max(1, rounds[job]);
    }

    boolean isMarked(int job) {
        return rounds[job] > 0;
    }

    public int round(int job, int round) {
        return first[job] + round;
    }

    public int milestone(int job, int index) {
        return first[job] + rounds(job) + index;
    }

    public int slots() {
        return first[first.length - 1];
    }
}
