package io.fabrictwin.sim.steady;

import io.fabrictwin.sim.event.Actor;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.LinkLoads;
import io.fabrictwin.sim.network.NetworkConnection;
import io.fabrictwin.sim.state.RankFlag;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Lanes that signal only each other through their steady turns. It measures their pace, and skips them on at that pace. */
final class SteadyGroup extends Actor {
    /** The pace has settled when two windows in a row agree so closely. */
    private static final double SETTLED = 0.005;

    /** A skip of fewer turns is not worth its error. */
    private static final int LEAST_SKIPPED = 16;

    private final SteadyStates states;
    private final List<SteadyLane> lanes;

    /** Flags that only lanes outside the group wait for, and what each gains in a turn. */
    private final Map<RankFlag, Long> outputs;

    private final SteadyLoad load;

    /** These are held with the lanes, so that their queues are as full after a skip as before it. */
    private final Set<NetworkConnection> connections = new LinkedHashSet<>();

    /** It looks at its pace again when the lanes that are behind this mark have passed it. */
    private long nextMark;

    private int behind;
    private boolean dissolved;

    /** @param laggard the lane that was furthest behind when the windows began */
    private record Pace(double picoseconds, SteadyLane laggard) {}

    SteadyGroup(SteadyStates states, List<SteadyLane> lanes, Map<RankFlag, Long> outputs) {
        super(states.state.clock);
        this.states = states;
        this.lanes = lanes;
        this.outputs = outputs;
        LinkLoads loads = new LinkLoads();
        for (SteadyLane lane : lanes) {
            lane.group = this;
            lane.forEachOpOfTurn(op -> {
                lane.lane.load(op, loads);
                lane.lane.ownConnection(op).ifPresent(connections::add);
            });
        }
        load = new SteadyLoad(states.state, loads);
    }

    void watch() {
        load.sample();
        nextMark = lanes.stream().mapToLong(SteadyLane::lastMark).min().orElseThrow() + 1;
        behind = (int) lanes.stream().filter(lane -> lane.lastMark() < nextMark).count();
    }

    void passed(long mark) {
        if (mark == nextMark && --behind == 0) {
            clock.wake(this);
        }
    }

    /** One of its lanes has come to the end of its stretch. The others are close behind, and run on as they are. */
    void dissolve() {
        dissolved = true;
    }

    @Override
    protected void act() {
        if (dissolved) {
            return;
        }
        long turns = lanes.stream().mapToLong(SteadyLane::turnsLeft).min().orElseThrow();
        for (Map.Entry<RankFlag, Long> output : outputs.entrySet()) {
            turns = Math.min(turns, output.getKey().headroom() / output.getValue() - LEAST_SKIPPED);
        }
        turns -= turns % SteadyLane.TURNS_A_MARK;
        Optional<Pace> pace = turns < LEAST_SKIPPED ? Optional.empty() : settledPace();
        if (pace.isEmpty()) {
            watch();
            return;
        }
        states.skipped();
        lanes.forEach(lane -> lane.lane.hold());
        connections.forEach(NetworkConnection::hold);
        long start = clock.now();
        load.carry(turns, pace.get().picoseconds(), pace.get().laggard().shareOnLinks(), (done, delay) -> {
            CriticalPath time = pace.get().laggard().pathOf(clock.now() - start - delay.end());
            time.append(delay);
            jump(done, time);
        });
    }

    /**
     * The pace in two windows of the marks that every lane has passed, which leave out the first third. It is the lanes'
     * mean, which is right where each lane meets every latency in turn. A lane that is furthest behind and stays slower than
     * the mean sits at a bottleneck, whose pace the others will come down to.
     */
    private Optional<Pace> settledPace() {
        long first = lanes.stream().mapToLong(SteadyLane::firstMark).max().orElseThrow();
        long last = lanes.stream().mapToLong(SteadyLane::lastMark).min().orElseThrow();
        long window = (last - first) / 3;
        if (window < 1) {
            return Optional.empty();
        }
        long start = last - 2 * window;
        SteadyLane laggard = Collections.max(lanes, Comparator.comparingLong(lane -> lane.timeOf(start)));
        double early = pace(lanes, start, window);
        double late = pace(lanes, start + window, window);
        double laggardEarly = pace(List.of(laggard), start, window);
        double laggardLate = pace(List.of(laggard), start + window, window);
        if (laggardEarly > early * (1 + SETTLED) && laggardLate > late * (1 + SETTLED)) {
            early = laggardEarly;
            late = laggardLate;
        }
        return late > 0 && Math.abs(early - late) <= SETTLED * late
                ? Optional.of(new Pace((early + late) / 2, laggard))
                : Optional.empty();
    }

    private static double pace(List<SteadyLane> lanes, long from, long marks) {
        double sum = 0;
        for (SteadyLane lane : lanes) {
            sum += lane.timeOf(from + marks) - lane.timeOf(from);
        }
        return sum / lanes.size() / marks / SteadyLane.TURNS_A_MARK;
    }

    /** Every lane's total moves before any flag does, so that no lane is released by a flag that has run ahead. */
    private void jump(long turns, CriticalPath time) {
        lanes.forEach(lane -> lane.jump(turns, time));
        for (SteadyLane lane : lanes) {
            Objects.requireNonNull(lane.turn())
                    .raised()
                    .forEach((flag, amount) -> flag.raise(turns * amount, false, lane.lane.criticalPath));
        }
        lanes.forEach(lane -> lane.lane.resume(time.end()));
        connections.forEach(connection -> connection.resume(time));
        watch();
    }
}
