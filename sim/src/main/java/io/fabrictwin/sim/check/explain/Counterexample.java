package io.fabrictwin.sim.check.explain;

import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.machine.Witness;
import io.fabrictwin.sim.check.machine.WqeStates.Phase;
import io.fabrictwin.sim.check.machine.WqeStates.QueueCounter;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledContext;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.UnrolledQueue;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a witness into a user's words. */
public final class Counterexample {
    /** Stuck lanes whose story is told. */
    private static final int MOST_TOLD = 2;

    private final Plan plan;
    private final TraceRenderer story;
    private final PlanState machine;
    private final Explanations words;

    private Counterexample(UnrolledPlan code, Witness witness) {
        plan = code.plan;
        story = new TraceRenderer(code, witness);
        machine = story.machine;
        words = new Explanations(plan);
    }

    public static Finding of(UnrolledPlan code, Witness witness) {
        Counterexample example = new Counterexample(code, witness);
        List<MemoryAccess> accesses = witness.accesses();
        return switch (accesses.size()) {
            case 0 -> example.hang();
            case 1 -> example.dangling(accesses.get(0));
            default -> example.race(accesses.get(0), accesses.get(1));
        };
    }

    private Finding race(MemoryAccess first, MemoryAccess second) {
        Finding race = words.race(party(first.step()), party(second.step()), first.rank(), first.buffer());
        List<Finding.Step> culprits = List.of(
                annotated(race.steps().get(0), first), annotated(race.steps().get(1), second));
        String summary = (first.frees() || second.frees() ? "use after free: " : "") + race.summary();
        return told(new Finding(Status.RACE, summary, culprits), List.of(first.step(), second.step()));
    }

    private Finding.Step annotated(Finding.Step step, MemoryAccess access) {
        String aside = "";
        if (access.step() instanceof PostedWqe post && !machine.nics.passed(post, QueueCounter.RUNG)) {
            aside = access.isPutSource() ? " (not rung yet, so its source is still unread)" : " (about to be posted)";
        } else if (machine.lingers(access)) {
            aside = " (in the peer's NIC, but not flushed to its GPU)";
        } else if (access.opener() != access.step() && machine.position(access.step().lane) < access.step().at) {
            aside = " (served early, ahead of a relaxed wait)";
        } else if (access.step() instanceof PostedWqe post && machine.nics.reached(post, Phase.LANDED)) {
            aside = " (landed, but not completed, so its source is still in use)";
        } else if (access.step() instanceof PostedWqe || machine.isDone(access.step())) {
            aside = " (not landed yet)";
        }
        return new Finding.Step(step.actor(), step.action() + aside, step.towards(), true);
    }

    private Finding dangling(MemoryAccess access) {
        LaneStep step = access.step();
        String actor = step instanceof PostedWqe ? Explanations.nic(step.lane.rank) : TraceRenderer.actor(step.lane);
        String action = words.describe(step.lane.planned, step.index);
        String buffer = "rank " + access.rank() + "'s "
                + plan.buffers().get(access.buffer()).name();
        Optional<LaneStep> free = machine.freedBy(access.region());
        String summary = free.map(by -> (access.frees() ? "double free: " : "use after free: ") + actor + " " + action
                        + ", after " + TraceRenderer.actor(by.lane) + " freed " + buffer)
                .orElse(actor + " " + action + ", before " + buffer + " is allocated");
        return told(
                new Finding(Status.RACE, summary, List.of(new Finding.Step(actor, action, "", true))),
                Stream.concat(Stream.of(step), free.stream()).toList());
    }

    private static Explanations.Access party(LaneStep step) {
        return new Explanations.Access(step.lane.rank, step.lane.planned, step.index, step instanceof PostedWqe);
    }

    private Finding hang() {
        List<LaneStep> stuck = machine.code.lanes.stream()
                .flatMap(lane -> Stream.ofNullable(machine.next(lane)))
                .sorted(Comparator.comparingInt(this::innocence))
                .toList();
        Finding hang = words.hang(
                stuck.stream()
                        .map(step ->
                                new Explanations.Blocked(step.lane.rank, step.lane.planned, step.index, obstacle(step)))
                        .toList(),
                unrung(machine));
        return told(hang, stuck.subList(0, Math.min(MOST_TOLD, stuck.size())));
    }

    /** A full queue or a missed total causes a hang; a join only suffers from one. */
    private int innocence(LaneStep step) {
        if (!(step instanceof LaneStep.Wait wait)) {
            return 0;
        }
        Flag flag = wait.flags[machine.stage(step.lane)];
        return flag.index == Flag.JOIN ? 2 : machine.value(flag) > wait.total ? 0 : 1;
    }

    private String obstacle(LaneStep step) {
        if (step instanceof LaneStep.Wait wait) {
            Flag flag = wait.flags[machine.stage(step.lane)];
            return flag.index == Flag.JOIN
                    ? ""
                    : (wait.flags.length == 1 ? "it" : plan.flags().get(flag.index)) + " is "
                            + Long.toUnsignedString(machine.value(flag) & wait.mask);
        }
        return step instanceof PostedWqe post && !machine.nics.hasRoom(post)
                ? "the send queue is full: its depth is " + post.rules().depth()
                : "another lane has the turn to ring";
    }

    /** The WQEs that are written, but that no doorbell has covered. */
    public static List<Explanations.Unrung> unrung(PlanState machine) {
        Map<UnrolledContext, Long> counts = new LinkedHashMap<>();
        for (UnrolledQueue queue : machine.code.queues) {
            long wqes = (long) machine.nics.get(queue, QueueCounter.TURN) - machine.nics.get(queue, QueueCounter.RUNG);
            if (wqes > 0) {
                counts.merge(queue.context, wqes, Long::sum);
            }
        }
        return counts.entrySet().stream()
                .map(count -> new Explanations.Unrung(count.getKey().rank, count.getKey().index, count.getValue()))
                .toList();
    }

    private Finding told(Finding finding, List<LaneStep> culprits) {
        return new Finding(
                finding.status(),
                finding.summary(),
                Stream.concat(story.leadingTo(culprits).stream(), finding.steps().stream())
                        .toList());
    }
}
