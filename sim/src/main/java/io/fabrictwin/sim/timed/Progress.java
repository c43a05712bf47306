package io.fabrictwin.sim.timed;

import io.fabrictwin.sim.flow.Lineage;
import io.fabrictwin.sim.flow.Trail;
import io.fabrictwin.sim.memory.Rotation;
import io.fabrictwin.sim.telemetry.Tally;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** How far a simulation had got at one moment: all the counts that grow from one period to the next. */
final class Progress {
    private final long time;
    private final long[] indices;
    private final int[] rounds;
    private final long[][] flags;
    final Lineage lineage;

    private final Machine machine;
    private final Tally[] tallies;
    private final long[][] moved;

    Progress(Machine machine, List<Trail> trails) {
        this.machine = machine;
        time = machine.clock.now();
        indices = machine.lanes.stream().mapToLong(lane -> lane.index).toArray();
        rounds = machine.lanes.stream().mapToInt(lane -> lane.rounds).toArray();
        lineage = new Lineage(trails, time);
        flags = Arrays.stream(machine.ranks).map(rank -> rank.flags.clone()).toArray(long[][]::new);
        tallies = machine.networkPaths.stream().map(path -> path.tally.copy()).toArray(Tally[]::new);
        moved = machine.directPaths.stream().map(path -> path.moved.clone()).toArray(long[][]::new);
    }

    /** The ops that a lane has begun since. */
    long stride(LaneRun lane) {
        return lane.index - indices[lane.number];
    }

    long flagGain(int rank, int flag) {
        return machine.ranks[rank].flags[flag] - flags[rank][flag];
    }

    /** Whether each job's lanes, where they passed round marks since, all passed equally many. */
    boolean roundsKeepStep() {
        int[] gains = new int[machine.jobs.length];
        for (LaneRun lane : machine.lanes) {
            int gain = lane.rounds - rounds[lane.number];
            int job = lane.lane.job();
            if (gain > 0 && gains[job] > 0 && gain != gains[job]) {
                return false;
            }
            gains[job] = Math.max(gain, gains[job]);
        }
        return true;
    }

    /** Moves the simulation on as if all that happened since this moment had happened so many times more. */
    void repeat(long times, Rotation eachPeriod, List<Trail> trails) {
        long period = machine.clock.now() - time;
        machine.clock.skip(times, period);
        for (int job = 0; job < machine.jobs.length; job++) {
            repeatRounds(job, times, period);
        }
        lineage.repeat(trails, times, period);
        for (Notice notice : machine.notices.all()) {
            if (notice.isPending()) {
                notice.value += times * flagGain(notice.rank, notice.flag);
            }
        }
        for (Rank rank : machine.ranks) {
            extrapolate(rank.flags, flags[rank.id], times);
        }
        for (int i = 0; i < moved.length; i++) {
            extrapolate(machine.directPaths.get(i).moved, moved[i], times);
        }
        for (int i = 0; i < tallies.length; i++) {
            Tally tally = machine.networkPaths.get(i).tally;
            Tally gain = tally.copy();
            gain.add(tallies[i], -1);
            tally.add(gain, times);
        }
        Rotation rotation = eachPeriod.times(times);
        for (Transfer transfer : machine.transfers.all()) {
            if (transfer.phase != Transfer.Phase.SPARE) {
                transfer.advance(times * stride(transfer.lane), rotation);
            }
        }
        for (LaneRun lane : machine.lanes) {
            lane.rounds = Math.toIntExact(lane.rounds + times * (lane.rounds - rounds[lane.number]));
            lane.jump(times * stride(lane), rotation);
        }
    }

    private void repeatRounds(int job, long times, long period) {
        JobClock clock = machine.jobs[job];
        machine.lanes.stream()
                .filter(lane -> lane.lane.job() == job && lane.rounds > rounds[lane.number])
                .min(Comparator.comparingInt(lane -> lane.rounds))
                .ifPresent(slowest ->
                        clock.repeatRounds(slowest.rounds, slowest.rounds - rounds[slowest.number], times, period));
    }

    private static void extrapolate(long[] now, long[] before, long times) {
        for (int i = 0; i < now.length; i++) {
            now[i] += times * (now[i] - before[i]);
        }
    }
}
