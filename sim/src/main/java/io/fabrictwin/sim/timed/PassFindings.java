package io.fabrictwin.sim.timed;

import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.lane.LaneRun;
import io.fabrictwin.sim.memory.RaceWatch;
import io.fabrictwin.sim.network.NetworkModel;
import io.fabrictwin.sim.nic.NicState;
import io.fabrictwin.sim.state.ClusterState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Explains what went wrong in a finished pass, in the words that the checker uses. */
final class PassFindings {
    private final ClusterState state;
    private final NicState nics;
    private final NetworkModel network;
    private final List<LaneRun> lanes;
    private final Explanations words;

    PassFindings(ClusterState state, NicState nics, NetworkModel network, List<LaneRun> lanes) {
        this.network = network;
        this.state = state;
        this.nics = nics;
        this.lanes = lanes;
        words = new Explanations(state.plan);
    }

    /** The worst first. */
    List<Finding> all() {
        return Stream.of(state.races.race().map(this::race), network.failure().or(this::hang), state.ledger.shortage())
                .flatMap(Optional::stream)
                .toList();
    }

    Status status(int job) {
        boolean races = state.races
                .race()
                .filter(race -> jobOf(race.first()) == job || jobOf(race.second()) == job)
                .isPresent();
        if (races) {
            return Status.RACE;
        }
        if (!state.jobs[job].isFinished() || network.hasFailed(job)) {
            return Status.HANG;
        }
        return state.ledger.shortage().isPresent() ? Status.OUT_OF_MEMORY : Status.OK;
    }

    private int jobOf(RaceWatch.Party party) {
        return lanes.get(party.lane()).lane.job();
    }

    private Finding race(RaceWatch.Race race) {
        return words.race(access(race.first()), access(race.second()), race.rank(), race.buffer());
    }

    private Explanations.Access access(RaceWatch.Party party) {
        LaneRun lane = lanes.get(party.lane());
        return new Explanations.Access(lane.rank, lane.lane, party.index(), party.byNic());
    }

    /** A lane at a join only waits for another that is stuck, so it comes last. */
    private Optional<Finding> hang() {
        List<Explanations.Blocked> blocked = lanes.stream()
                .filter(lane -> !lane.isFinished())
                .sorted(Comparator.comparing(LaneRun::isJoining))
                .map(lane -> new Explanations.Blocked(lane.rank, lane.lane, lane.index(), lane.obstacle()))
                .toList();
        return blocked.isEmpty() ? Optional.empty() : Optional.of(words.hang(blocked, nics.unrung()));
    }
}
