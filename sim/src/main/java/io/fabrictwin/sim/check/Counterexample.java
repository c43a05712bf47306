package io.fabrictwin.sim.check;

import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.check.Nics.Cursor;
import io.fabrictwin.sim.check.Nics.Phase;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a witness into a user's words. */
final class Counterexample {
    /** Stuck lanes whose story is told. */
    private static final int MOST_TOLD = 2;

    private final Plan plan;
    private final Story story;
    private final Machine machine;
    private final Explanations words;

    private Counterexample(Unrolled code, Witness witness) {
        plan = code.plan;
        story = new Story(code, witness);
        machine = story.machine;
        words = new Explanations(plan);
    }

    static Finding of(Unrolled code, Witness witness) {
        Counterexample example = new Counterexample(code, witness);
        List<Access> accesses = witness.accesses();
        return switch (accesses.size()) {
            case 0 -> example.hang();
            case 1 -> example.dangling(accesses.get(0));
            default -> example.race(accesses.get(0), accesses.get(1));
        };
    }

    private Finding race(Access first, Access second) {
        Finding race = words.race(party(first.step()), party(second.step()), first.rank(), first.buffer());
        List<Finding.Step> culprits = List.of(
                annotated(race.steps().get(0), first), annotated(race.steps().get(1), second));
        String summary = (first.frees() || second.frees() ? "use after free: " : "") + race.summary();
        return told(new Finding(Status.RACE, summary, culprits), List.of(first.step(), second.step()));
    }

    private Finding.Step annotated(Finding.Step step, Access access) {
        String aside = "";
        if (access.step() instanceof Post post && !machine.nics.passed(post, Cursor.RUNG)) {
            aside = access.opensAtPost() ? " (not rung yet, so its source is still unread)" : " (about to be posted)";
        } else if (machine.lingers(access)) {
            aside = " (in the peer's NIC, but not flushed to its GPU)";
        } else if (access.opener() != access.step() && machine.position(access.step().track) < access.step().at) {
            aside = " (served early, ahead of a relaxed wait)";
        } else if (access.step() instanceof Post post && machine.nics.reached(post, Phase.LANDED)) {
            aside = " (landed, but not completed, so its source is still in use)";
        } else if (access.step() instanceof Post || machine.isDone(access.step())) {
            aside = " (not landed yet)";
        }
        return new Finding.Step(step.actor(), step.action() + aside, step.towards(), true);
    }

    private Finding dangling(Access access) {
        Step step = access.step();
        String actor = step instanceof Post ? Explanations.nic(step.track.rank) : Story.actor(step.track);
        String action = words.describe(step.track.lane, step.index);
        String buffer = "rank " + access.rank() + "'s "
                + plan.buffers().get(access.buffer()).name();
        Optional<Step> free = machine.freedBy(access.region());
        String summary = free.map(by -> (access.frees() ? "double free: " : "use after free: ") + actor + " " + action
                        + ", after " + Story.actor(by.track) + " freed " + buffer)
                .orElse(actor + " " + action + ", before " + buffer + " is allocated");
        return told(
                new Finding(Status.RACE, summary, List.of(new Finding.Step(actor, action, "", true))),
                Stream.concat(Stream.of(step), free.stream()).toList());
    }

    private static Explanations.Access party(Step step) {
        return new Explanations.Access(step.track.rank, step.track.lane, step.index, step instanceof Post);
    }

    private Finding hang() {
        List<Step> stuck = machine.code.tracks.stream()
                .flatMap(track -> Stream.ofNullable(machine.next(track)))
                .sorted(Comparator.comparingInt(this::innocence))
                .toList();
        Finding hang = words.hang(
                stuck.stream()
                        .map(step ->
                                new Explanations.Blocked(step.track.rank, step.track.lane, step.index, obstacle(step)))
                        .toList(),
                unrung(machine));
        return told(hang, stuck.subList(0, Math.min(MOST_TOLD, stuck.size())));
    }

    /** A full queue or a missed total causes a hang; a join only suffers from one. */
    private int innocence(Step step) {
        if (!(step instanceof Step.Wait wait)) {
            return 0;
        }
        Flag flag = wait.flags[machine.stage(step.track)];
        return flag.index == Flag.JOIN ? 2 : machine.value(flag) > wait.total ? 0 : 1;
    }

    private String obstacle(Step step) {
        if (step instanceof Step.Wait wait) {
            Flag flag = wait.flags[machine.stage(step.track)];
            return flag.index == Flag.JOIN
                    ? ""
                    : (wait.flags.length == 1 ? "it" : plan.flags().get(flag.index)) + " is "
                            + Long.toUnsignedString(machine.value(flag) & wait.mask);
        }
        return step instanceof Post post && !machine.nics.hasRoom(post)
                ? "the send queue is full: its depth is " + post.rules().depth()
                : "another lane has the turn to ring";
    }

    /** The WQEs that are written, but that no doorbell has covered. */
    static List<Explanations.Unrung> unrung(Machine machine) {
        Map<Queues, Long> counts = new LinkedHashMap<>();
        for (Queue queue : machine.code.queues) {
            long wqes = (long) machine.nics.get(queue, Cursor.TURN) - machine.nics.get(queue, Cursor.RUNG);
            if (wqes > 0) {
                counts.merge(queue.context, wqes, Long::sum);
            }
        }
        return counts.entrySet().stream()
                .map(count -> new Explanations.Unrung(count.getKey().rank, count.getKey().index, count.getValue()))
                .toList();
    }

    private Finding told(Finding finding, List<Step> culprits) {
        return new Finding(
                finding.status(),
                finding.summary(),
                Stream.concat(story.leadingTo(culprits).stream(), finding.steps().stream())
                        .toList());
    }
}
