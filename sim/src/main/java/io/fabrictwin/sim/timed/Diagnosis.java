package io.fabrictwin.sim.timed;

import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.memory.RaceWatch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Explains what went wrong in a finished simulation, in the words that the checker uses. */
final class Diagnosis {
    private final Machine machine;
    private final Explanations words;

    Diagnosis(Machine machine) {
        this.machine = machine;
        words = new Explanations(machine.plan);
    }

    /** The worst first. */
    List<Finding> findings() {
        return Stream.of(machine.races.race().map(this::race), hang(), machine.ledger.shortage())
                .flatMap(Optional::stream)
                .toList();
    }

    Status status(int job) {
        boolean races = machine.races
                .race()
                .filter(race -> jobOf(race.first()) == job || jobOf(race.second()) == job)
                .isPresent();
        if (races) {
            return Status.RACE;
        }
        if (!finished(job)) {
            return Status.HANG;
        }
        return machine.ledger.shortage().isPresent() ? Status.OUT_OF_MEMORY : Status.OK;
    }

    boolean finished(int job) {
        return machine.lanes.stream().allMatch(lane -> lane.finished || lane.lane.job() != job);
    }

    private int jobOf(RaceWatch.Party party) {
        return machine.lanes.get(party.lane()).lane.job();
    }

    private Finding race(RaceWatch.Race race) {
        return words.race(access(race.first()), access(race.second()), race.rank(), race.buffer());
    }

    private Explanations.Access access(RaceWatch.Party party) {
        LaneRun lane = machine.lanes.get(party.lane());
        return new Explanations.Access(lane.rank.id, lane.lane, party.index(), party.byNic());
    }

    /** A lane at a join only waits for another that is stuck, so it comes last. */
    private Optional<Finding> hang() {
        List<Explanations.Blocked> blocked = machine.lanes.stream()
                .filter(lane -> !lane.finished)
                .sorted(Comparator.comparing(lane -> lane.op.kind() == OpKind.JOIN))
                .map(lane -> new Explanations.Blocked(lane.rank.id, lane.lane, lane.index, detail(lane)))
                .toList();
        return blocked.isEmpty() ? Optional.empty() : Optional.of(words.hang(blocked, unrung()));
    }

    private String detail(LaneRun lane) {
        if (lane.op.kind() != OpKind.WAIT) {
            return lane.sender.poster.obstacle();
        }
        int flag = lane.op.signal() + lane.stage;
        return (lane.op.legs() == 1 ? "it" : machine.plan.flags().get(flag)) + " is " + lane.rank.flags[flag];
    }

    private List<Explanations.Unrung> unrung() {
        List<Explanations.Unrung> unrung = new ArrayList<>();
        for (Rank rank : machine.ranks) {
            for (ContextQueues context : rank.contexts) {
                long wqes = context == null
                        ? 0
                        : context.queues.stream()
                                .mapToLong(queue -> queue.turn - queue.rung)
                                .sum();
                if (context != null && wqes > 0) {
                    unrung.add(new Explanations.Unrung(rank.id, context.index, wqes));
                }
            }
        }
        return unrung;
    }
}
