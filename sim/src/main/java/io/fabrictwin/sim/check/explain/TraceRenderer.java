package io.fabrictwin.sim.check.explain;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.machine.Witness;
import io.fabrictwin.sim.check.machine.WqeStates.Phase;
import io.fabrictwin.sim.check.machine.WqeStates.QueueCounter;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledContext;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Replays a witness, and keeps the last moves of the few lanes that matter as the lines of a sequence diagram. */
final class TraceRenderer {
    private static final int MOST_LANES = 4;
    private static final int LINES_PER_ACTOR = 7;

    /** A story with so few lines is told whole. */
    private static final int FEW_LINES = 12;

    /** @param key shared by the lines of a run that is told as one, such as a stream of puts */
    private record Line(LaneStep step, String actor, String action, String towards, String key) {}

    final PlanState machine;

    private final Explanations words;
    private final List<Agent> moves;
    private final List<MemoryAccess> accesses;

    TraceRenderer(UnrolledPlan code, Witness witness) {
        words = new Explanations(code.plan);
        moves = witness.moves();
        accesses = witness.accesses();
        machine = new PlanState(code);
        moves.forEach(machine::move);
    }

    static String actor(UnrolledLane lane) {
        return Explanations.actor(lane.rank, lane.planned);
    }

    /** What led up to the culprits, whose own lines the caller adds. */
    List<Finding.Step> leadingTo(List<LaneStep> culprits) {
        Set<UnrolledLane> cast = cast(culprits);
        PlanState replay = new PlanState(machine.code);
        List<Line> lines = new ArrayList<>();
        for (Agent agent : moves) {
            if (agent instanceof PostedWqe post && cast.contains(post.lane)) {
                tellNic(replay, post, cast, lines);
            } else if (agent instanceof UnrolledLane lane && cast.contains(lane)) {
                tellLane(replay, lane, cast, lines);
            } else if (agent instanceof Arrival arrival && cast.contains(arrival.step.lane)) {
                tellArrival(replay, arrival, cast, lines);
            } else {
                replay.move(agent);
            }
        }
        List<Line> folded = folded(lines, culprits);
        if (folded.size() <= FEW_LINES) {
            return shortened(folded, culprits, step -> true);
        }
        return shortened(folded, culprits, new Relevance(cast, culprits, accesses)::includes);
    }

    /** The culprits' lanes, and those that alone released them. In a small plan, everybody. */
    private Set<UnrolledLane> cast(List<LaneStep> culprits) {
        Set<UnrolledLane> cast = new LinkedHashSet<>();
        culprits.forEach(step -> cast.add(step.lane));
        if (machine.code.lanes.size() < MOST_LANES) {
            cast.addAll(machine.code.lanes);
        }
        for (LaneStep culprit : culprits) {
            for (int at = culprit.at; at >= 0; at--) {
                if (culprit.lane.steps.get(at) instanceof LaneStep.Wait wait) {
                    if (wait.flags.length == 1 && wait.flags[0].sources.size() < MOST_LANES) {
                        wait.flags[0].sources.forEach(source -> cast.add(source.lane()));
                    }
                    break;
                }
            }
        }
        return cast.stream().limit(MOST_LANES).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private void tellLane(PlanState replay, UnrolledLane lane, Set<UnrolledLane> cast, List<Line> lines) {
        LaneStep step = lane.steps.get(replay.position(lane));
        UnrolledContext context = step instanceof PostedWqe post
                ? post.queue.context
                : step instanceof LaneStep.Flush flush ? flush.context : null;
        long rung = rung(replay, context);
        replay.move(lane);
        rung = rung(replay, context) - rung;
        boolean ended = replay.isDone(step)
                && (!(step instanceof PostedWqe post) || post.last || post.queue.context.proxied)
                && (!(step instanceof LaneStep.Fence) || step.op(new Op()).kind() == OpKind.FENCE)
                && !(step instanceof LaneStep.Notify join && join.flags[0].index == Flag.JOIN);
        if (ended) {
            String towards = step instanceof LaneStep.Notify notify && notify.arrivals.isEmpty()
                    ? waiter(notify.flags, cast, lane)
                    : "";
            String action = words.describe(step.op(new Op()));
            String key = step instanceof PostedWqe post
                    ? "post " + post.queue.id + " " + post.peer + action.replaceAll("\\[.*?[)\\]]", "")
                    : "";
            lines.add(new Line(step, actor(lane), action + aside(replay, step) + origin(step), towards, key));
        }
        if (rung > 0 && context != null && !context.proxied) {
            String action = "rings the doorbell for " + rung + (rung == 1 ? " WQE" : " WQEs");
            lines.add(new Line(step, actor(lane), action, Explanations.nic(lane.rank), ""));
        }
    }

    private static long rung(PlanState replay, @Nullable UnrolledContext context) {
        return context == null
                ? 0
                : context.queues.stream()
                        .mapToLong(queue -> replay.nics.get(queue, QueueCounter.RUNG))
                        .sum();
    }

    private static String aside(PlanState replay, LaneStep step) {
        if (step instanceof LaneStep.Dropped) {
            return ", which is dropped and so rings nothing";
        }
        if (step instanceof LaneStep.Flush flush) {
            long unrung = flush.context.queues.stream()
                    .mapToLong(queue ->
                            replay.nics.get(queue, QueueCounter.TURN) - replay.nics.get(queue, QueueCounter.RUNG))
                    .sum();
            return unrung == 0 ? "" : ", which returns with " + unrung + (unrung == 1 ? " WQE" : " WQEs") + " not rung";
        }
        return step instanceof LaneStep.Wait wait && wait.flags[0].index != Flag.JOIN ? ", and passes" : "";
    }

    private static String origin(LaneStep step) {
        return Explanations.origin(step.lane.planned, step.index);
    }

    private String transfer(PostedWqe post) {
        return (post.get ? "get from" : "put to") + " rank " + post.peer + " on "
                + machine.code.plan.contexts().get(post.queue.context.index).name();
    }

    private String value(PlanState replay, Flag flag) {
        return ": " + machine.code.plan.flags().get(flag.index) + " is " + replay.value(flag);
    }

    private void tellNic(PlanState replay, PostedWqe post, Set<UnrolledLane> cast, List<Line> lines) {
        boolean completes = replay.nics.reached(post, Phase.LANDED);
        Flag flag = replay.raisedBy(post);
        replay.move(post);
        String nic = Explanations.nic(post.lane.rank);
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
    private void tellArrival(PlanState replay, Arrival arrival, Set<UnrolledLane> cast, List<Line> lines) {
        replay.move(arrival);
        LaneStep step = arrival.step;
        String towards = waiter(new Flag[] {arrival.flag}, cast, step instanceof PostedWqe ? null : step.lane);
        String result = value(replay, arrival.flag) + origin(step);
        Line last = lines.isEmpty() ? null : lines.get(lines.size() - 1);
        if (step instanceof PostedWqe post) {
            String action = "applies the signal of the " + transfer(post) + result;
            lines.add(new Line(step, Explanations.nic(step.lane.rank), action, towards, "flag " + arrival.flag.id));
        } else if (last != null && last.step() == step) {
            lines.set(lines.size() - 1, new Line(step, last.actor(), last.action(), towards, last.key()));
        } else {
            String action = "has its earlier store arrive at rank " + arrival.flag.rank + result;
            lines.add(new Line(step, actor(step.lane), action, towards, "store"));
        }
    }

    /** The first of the cast that waits on one of the flags. */
    private static String waiter(Flag[] flags, Set<UnrolledLane> cast, @Nullable UnrolledLane except) {
        Set<Flag> raised = new HashSet<>(Arrays.asList(flags));
        return cast.stream()
                .filter(lane -> lane != except && raised.stream().anyMatch(flag -> flag.rank == lane.rank))
                .filter(lane -> lane.steps.stream()
                        .anyMatch(step -> step instanceof LaneStep.Wait wait
                                && Arrays.stream(wait.flags).anyMatch(raised::contains)))
                .findFirst()
                .map(TraceRenderer::actor)
                .orElse("");
    }

    /** Tells a run of like lines by its last. */
    private static List<Line> folded(List<Line> lines, List<LaneStep> culprits) {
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

    /** Keeps each actor's last relevant lines, and says once that it has left others out. */
    private static List<Finding.Step> shortened(
            List<Line> lines, List<LaneStep> culprits, Predicate<LaneStep> relevant) {
        Map<String, Integer> left = new HashMap<>();
        lines.stream()
                .filter(line -> relevant.test(line.step()))
                .forEach(line -> left.merge(line.actor(), 1, Integer::sum));
        Set<String> elided = new HashSet<>();
        List<Finding.Step> steps = new ArrayList<>();
        for (Line line : lines) {
            boolean recent = relevant.test(line.step()) && left.merge(line.actor(), -1, Integer::sum) < LINES_PER_ACTOR;
            if (recent || culprits.stream().anyMatch(line.step()::sameOp)) {
                steps.add(new Finding.Step(line.actor(), line.action(), line.towards(), false));

            } else if (elided.add(line.actor())) {
                steps.add(new Finding.Step(line.actor(), "(some steps are left out)", "", false));
            }
        }
        return steps;
    }
}
