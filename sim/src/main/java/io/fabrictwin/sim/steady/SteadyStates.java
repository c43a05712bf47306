package io.fabrictwin.sim.steady;

import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.SteadyStretch;
import io.fabrictwin.sim.event.Actor;
import io.fabrictwin.sim.lane.LaneRun;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.state.RankFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The short cut {@code steady-state}. Lanes that signal each other through {@linkplain Script#steady steady} turns form a
 * group: one ring, say, or one tree. Once a group's pace has settled, it is held while flows of the same load stand for its
 * turns, and then it jumps ahead. Groups skip on their own, and go on sharing the links with everything else.
 *
 * <p>This class finds the groups. A set of lanes is one if every flag that they wait for is raised among them, and just as
 * fast as their totals grow. Moving them all on by some turns is then a state that the protocol could have reached.
 */
public final class SteadyStates extends Actor {
    /** A skip can be wrong by a turn or two, which would be too much of a shorter stretch. */
    static final int LEAST_TURNS = 96;

    /** About how many turns of a stretch are run, before and after its skip. */
    private static final int TURNS_RUN = 32;

    final ClusterState state;

    /** The lanes in a stretch that have no group yet. */
    private final Set<SteadyLane> alone = new LinkedHashSet<>();

    private int marksSinceSurvey;
    private boolean skipped;

    /** One flag, and the lanes that it ties together. */
    private static final class Tie {
        final List<SteadyLane> lanes = new ArrayList<>();
        long raised;
        long awaited;
        boolean uneven;
    }

    public SteadyStates(ClusterState state, List<LaneRun> lanes) {
        super(state.clock);
        this.state = state;
        lanes.forEach(lane -> new SteadyLane(this, lane).seek(0));
    }

    /** About how many of a script's ops are run if every steady state is skipped. */
    public static long opsToRun(Script script) {
        long ops = script.size();
        for (SteadyStretch stretch = script.nextSteady(0, LEAST_TURNS);
                stretch != null;
                stretch = script.nextSteady(stretch.end(), LEAST_TURNS)) {
            ops -= stretch.end() - stretch.start() - TURNS_RUN * stretch.opsPerTurn();
        }
        return ops;
    }

    public boolean hasSkipped() {
        return skipped;
    }

    void skipped() {
        skipped = true;
    }

    void enlist(SteadyLane lane) {
        alone.add(lane);
        passedAlone();
    }

    /** A survey looks at every lane that is alone, so one is made only when about all of them have passed a mark. */
    void passedAlone() {
        if (++marksSinceSurvey >= alone.size()) {
            clock.wake(this);
        }
    }

    @Override
    protected void act() {
        marksSinceSurvey = 0;
        Map<RankFlag, Tie> ties = new HashMap<>();
        alone.removeIf(lane -> lane.turn() == null);
        for (SteadyLane lane : alone) {
            TurnSummary turn = Objects.requireNonNull(lane.turn());
            turn.raised().forEach((flag, amount) -> tie(ties, flag, lane).raised += amount);
            turn.awaited().forEach((flag, growth) -> {
                Tie tie = tie(ties, flag, lane);
                tie.uneven |= tie.awaited != 0 && tie.awaited != growth;
                tie.awaited = growth;
            });
        }
        Set<SteadyLane> seen = new HashSet<>();
        for (SteadyLane lane : alone) {
            if (seen.add(lane)) {
                gather(lane, ties, seen);
            }
        }
        alone.removeIf(lane -> lane.group != null);
    }

    private static Tie tie(Map<RankFlag, Tie> ties, RankFlag flag, SteadyLane lane) {
        Tie tie = ties.computeIfAbsent(flag, unused -> new Tie());
        tie.lanes.add(lane);
        return tie;
    }

    /** Follows the ties from one lane, and makes a group of all that they reach if nothing is missing from it. */
    private void gather(SteadyLane first, Map<RankFlag, Tie> ties, Set<SteadyLane> seen) {
        List<SteadyLane> lanes = new ArrayList<>(List.of(first));
        Map<RankFlag, Long> outputs = new LinkedHashMap<>();
        boolean closed = true;
        for (int i = 0; i < lanes.size(); i++) {
            SteadyLane lane = lanes.get(i);
            TurnSummary turn = Objects.requireNonNull(lane.turn());
            for (Map<RankFlag, Long> flags : List.of(turn.raised(), turn.awaited())) {
                for (RankFlag flag : flags.keySet()) {
                    Tie tie = ties.remove(flag);
                    if (tie == null) {
                        continue;
                    }
                    if (tie.awaited == 0) {
                        // A lane that keeps coming back for this flag belongs to the group, and has not arrived yet.
                        closed &= flag.awaitedAt() < lane.timeOf(lane.lastMark() - 1) && flag.headroom() >= tie.raised;
                        outputs.put(flag, tie.raised);
                    } else {
                        closed &= tie.raised == tie.awaited && !tie.uneven;
                    }
                    tie.lanes.stream().filter(seen::add).forEach(lanes::add);
                }
            }
        }
        if (closed) {
            new SteadyGroup(this, lanes, outputs).watch();
        }
    }
}
