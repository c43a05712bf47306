package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.sim.check.Nics.Cursor;
import io.fabrictwin.sim.check.Nics.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Replays a witness, and keeps the last moves of the few lanes that matter as the lines of a sequence diagram. */
final class Story {
    private static final int MOST_LANES = 4;
    private static final int LINES_PER_ACTOR = 7;

    /** @param key shared by the lines of a run that is told as one, such as a stream of puts */
    private record Line(Step step, String actor, String action, String towards, String key) {}

    final Machine machine;

    private final Explanations words;
    private final List<Agent> moves;

    Story(Unrolled code, Witness witness) {
        words = new Explanations(code.plan);
        moves = witness.moves();
        machine = new Machine(code);
        moves.forEach(machine::move);
    }

    static String actor(Track track) {
        return Explanations.actor(track.rank, track.lane);
    }

    /** What led up to the culprits, whose own lines the caller adds. */
    List<Finding.Step> leadingTo(List<Step> culprits) {
        Set<Track> cast = cast(culprits);
        Machine replay = new Machine(machine.code);
        List<Line> lines = new ArrayList<>();
        for (Agent agent : moves) {
            if (agent instanceof Post post && cast.contains(post.track)) {
                tellNic(replay, post, cast, lines);
            } else if (agent instanceof Track track && cast.contains(track)) {
                tellLane(replay, track, cast, lines);
            } else if (agent instanceof Arrival arrival && cast.contains(arrival.step.track)) {
                tellArrival(replay, arrival, cast, lines);
            } else {
                replay.move(agent);
            }
        }
        return shortened(folded(lines, culprits), culprits);
    }

    /** The culprits' lanes, and those that alone released them. In a small plan, everybody. */
    private Set<Track> cast(List<Step> culprits) {
        Set<Track> cast = new LinkedHashSet<>();
        culprits.forEach(step -> cast.add(step.track));
        if (machine.code.tracks.size() < MOST_LANES) {
            cast.addAll(machine.code.tracks);
        }
        for (Step culprit : culprits) {
            for (int at = culprit.at; at >= 0; at--) {
                if (culprit.track.steps.get(at) instanceof Step.Wait wait) {
                    if (wait.flags.length == 1 && wait.flags[0].sources.size() < MOST_LANES) {
                        wait.flags[0].sources.forEach(source -> cast.add(source.track()));
                    }
                    break;
                }
            }
        }
        return cast.stream().limit(MOST_LANES).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private void tellLane(Machine replay, Track track, Set<Track> cast, List<Line> lines) {
        Step step = track.steps.get(replay.position(track));
        Queues context = step instanceof Post post
                ? post.queue.context
                : step instanceof Step.Flush flush ? flush.context : null;
        long rung = rung(replay, context);
        replay.move(track);
        rung = rung(replay, context) - rung;
        boolean ended = replay.isDone(step)
                && (!(step instanceof Post post) || post.last || post.queue.context.proxied)
                && (!(step instanceof Step.Fence) || step.op(new Op()).kind() == OpKind.FENCE)
                && !(step instanceof Step.Notify join && join.flags[0].index == Flag.JOIN);
        if (ended) {
            String towards = step instanceof Step.Notify notify && notify.arrivals.isEmpty()
                    ? waiter(notify.flags, cast, track)
                    : "";
            String action = words.describe(step.op(new Op()));
            String key = step instanceof Post post
                    ? "post " + post.queue.id + " " + post.peer + action.replaceAll("\\[.*?[)\\]]", "")
                    : "";
            lines.add(new Line(step, actor(track), action + aside(replay, step) + origin(step), towards, key));
        }
        if (rung > 0 && context != null && !context.proxied) {
            String action = "rings the doorbell for " + rung + (rung == 1 ? " WQE" : " WQEs");
            lines.add(new Line(step, actor(track), action, Explanations.nic(track.rank), ""));
        }
    }

    private static long rung(Machine replay, @Nullable Queues context) {
        return context == null
                ? 0
                : context.queues.stream()
                        .mapToLong(queue -> replay.nics.get(queue, Cursor.RUNG))
                        .sum();
    }

    private static String aside(Machine replay, Step step) {
        if (step instanceof Step.Dropped) {
            return ", which is dropped and so rings nothing";
        }
        if (step instanceof Step.Flush flush) {
            long unrung = flush.context.queues.stream()
                    .mapToLong(queue -> replay.nics.get(queue, Cursor.TURN) - replay.nics.get(queue, Cursor.RUNG))
                    .sum();
            return unrung == 0 ? "" : ", which returns with " + unrung + (unrung == 1 ? " WQE" : " WQEs") + " not rung";
        }
        return step instanceof Step.Wait wait && wait.flags[0].index != Flag.JOIN ? ", and passes" : "";
    }

    private static String origin(Step step) {
        return Explanations.origin(step.track.lane, step.index);
    }

    private String transfer(Post post) {
        return (post.get ? "get from" : "put to") + " rank " + post.peer + " on "
                + machine.code.plan.contexts().get(post.queue.context.index).name();
    }

    private String value(Machine replay, Flag flag) {
        return ": " + machine.code.plan.flags().get(flag.index) + " is " + replay.value(flag);
    }

    private void tellNic(Machine replay, Post post, Set<Track> cast, List<Line> lines) {
        boolean completes = replay.nics.reached(post, Phase.LANDED);
        Flag flag = replay.raisedBy(post);
        replay.move(post);
        String nic = Explanations.nic(post.track.rank);
        if (flag != null) {
            String action = (completes ? "completes the " : "lands the ") + transfer(post) + value(replay, flag);
            lines.add(new Line(
                    post, nic, action + origin(post), waiter(new Flag[] {flag}, cast, null), "flag " + flag.id));
        } else if (!completes && post.wqe.bytes() > 0) {
            String action = "lands the bytes of the " + transfer(post);
            lines.add(new Line(post, nic, action + origin(post), "", "bytes " + post.queue.id + " " + post.peer));
        }
    }

    /** A store that lands straight after its own step needs no line of its own. */
    private void tellArrival(Machine replay, Arrival arrival, Set<Track> cast, List<Line> lines) {
        replay.move(arrival);
        Step step = arrival.step;
        String towards = waiter(new Flag[] {arrival.flag}, cast, step instanceof Post ? null : step.track);
        String result = value(replay, arrival.flag) + origin(step);
        Line last = lines.isEmpty() ? null : lines.get(lines.size() - 1);
        if (step instanceof Post post) {
            String action = "applies the signal of the " + transfer(post) + result;
            lines.add(new Line(step, Explanations.nic(step.track.rank), action, towards, "flag " + arrival.flag.id));
        } else if (last != null && last.step() == step) {
            lines.set(lines.size() - 1, new Line(step, last.actor(), last.action(), towards, last.key()));
        } else {
            String action = "has its earlier store arrive at rank " + arrival.flag.rank + result;
            lines.add(new Line(step, actor(step.track), action, towards, "store"));
        }
    }

    /** The first of the cast that waits on one of the flags. */
    private static String waiter(Flag[] flags, Set<Track> cast, @Nullable Track except) {
        Set<Flag> raised = new HashSet<>(Arrays.asList(flags));
        return cast.stream()
                .filter(track -> track != except && raised.stream().anyMatch(flag -> flag.rank == track.rank))
                .filter(track -> track.steps.stream()
                        .anyMatch(step -> step instanceof Step.Wait wait
                                && Arrays.stream(wait.flags).anyMatch(raised::contains)))
                .findFirst()
                .map(Story::actor)
                .orElse("");
    }

    /** Tells a run of like lines by its last. */
    private static List<Line> folded(List<Line> lines, List<Step> culprits) {
        List<Line> folded = new ArrayList<>();
        int run = 0;
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            boolean continues = i + 1 < lines.size()
                    && !line.key().isEmpty()
                    && line.key().equals(lines.get(i + 1).key())
                    && line.actor().equals(lines.get(i + 1).actor())
                    && culprits.stream().noneMatch(line.step()::sameOp);
            run++;
            if (!continues) {
                String action = line.action() + (run > 1 ? " (the last of " + run + " like it)" : "");
                folded.add(new Line(line.step(), line.actor(), action, line.towards(), ""));
                run = 0;
            }
        }
        return folded;
    }

    private static List<Finding.Step> shortened(List<Line> lines, List<Step> culprits) {
        Map<String, Integer> left = new HashMap<>();
        lines.forEach(line -> left.merge(line.actor(), 1, Integer::sum));
        Set<String> elided = new HashSet<>();
        List<Finding.Step> steps = new ArrayList<>();
        for (Line line : lines) {
            int later = left.merge(line.actor(), -1, Integer::sum);
            if (later < LINES_PER_ACTOR || culprits.stream().anyMatch(line.step()::sameOp)) {
                steps.add(new Finding.Step(line.actor(), line.action(), line.towards(), false));
                elided.remove(line.actor());
            } else if (elided.add(line.actor())) {
                steps.add(new Finding.Step(line.actor(), "(steps left out)", "", false));
            }
        }
        return steps;
    }
}
