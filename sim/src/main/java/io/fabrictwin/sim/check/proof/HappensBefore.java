package io.fabrictwin.sim.check.proof;

import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.proof.FlagHistory.Update;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.Bisection;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The order that holds in every execution, provided that there are no {@link #doubts}. It may miss an ordering, but invents
 * none.
 */
public final class HappensBefore {
    /** How many ordinary waits before a hoisted read are asked what they guarantee. */
    private static final int MOST_GUARDS = 64;

    public final LaneSchedule schedule;
    public final LaneClocks clocks;
    public final FlagHistory history;

    private final UnrolledPlan code;
    private final Landings landings;
    private final WorkBudget budget;

    /** By rank, each lane's fences that flush the NIC. */
    private final Map<Integer, List<List<LaneStep.Fence>>> nicFences;

    /** @param moves an execution to its end, from which the history of flags that do not simply rise is guessed */
    public HappensBefore(UnrolledPlan code, List<Agent> moves, WorkBudget budget) {
        this.code = code;
        this.budget = budget;
        history = new FlagHistory(code, moves, budget);
        schedule = LaneSchedule.hopeful(code, history, budget);
        clocks = new LaneClocks(code, schedule, history, budget);
        landings = new Landings(code, schedule, clocks, history, budget);
        nicFences = code.nicFences.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        rank -> List.copyOf(rank.getValue().stream()
                                .filter(schedule::reaches)
                                .collect(Collectors.groupingBy(fence -> fence.lane.id))
                                .values())));
    }

    /** Whether the first has ended before the second begins. The schedule must reach both. */
    public boolean orders(MemoryAccess first, MemoryAccess second) {
        Predicate<LaneStep> earlier = step -> precedes(step, second);
        if (!(first.step() instanceof PostedWqe post)) {
            Arrival tag = first.tag();
            return earlier.test(first.closer()) || (tag != null && landings.hasArrived(tag, earlier));
        }
        if (first.isPutSource()) {
            return landings.hasCompleted(post, earlier);
        }
        boolean ended = code.lingers() && first.writes() && !post.get
                ? landings.hasSignalled(post, earlier) || isFlushed(post, earlier)
                : landings.hasLanded(post, earlier);
        return ended
                || (second.step() instanceof PostedWqe later
                        && post.landsInOrderWith(later)
                        && (later.get || !post.get)
                        && !second.isPutSource()
                        && clocks.precedes(post, later));
    }

    private boolean precedes(LaneStep step, MemoryAccess access) {
        if (clocks.precedesStart(step, access.opener())) {
            return true;
        }
        LaneStep.Wait guard = access.guard();
        for (int i = 0; guard != null && i < MOST_GUARDS; i++, guard = guard.guard) {
            budget.spend(4);
            if (!FlagHistory.isGuessed(guard) && (step == guard || clocks.precedesRelease(step, guard))) {
                return true;
            }
        }
        return false;
    }

    /** Whether the peer flushes its NIC after the put has landed, in a step that passes the test. */
    private boolean isFlushed(PostedWqe post, Predicate<LaneStep> earlier) {
        for (List<LaneStep.Fence> fences : nicFences.getOrDefault(post.peer, List.of())) {
            budget.spend(8);
            int last = Bisection.first(fences.size(), i -> !earlier.test(fences.get(i))) - 1;
            if (last >= 0 && landings.hasLanded(post, step -> clocks.precedes(step, fences.get(last)))) {
                return true;
            }
        }
        return false;
    }

    /** The waits whose flag may move on before they look. Every other wait stays passable once it is. */
    public List<LaneStep.Wait> overtakable() {
        List<LaneStep.Wait> waits = new ArrayList<>();
        for (LaneStep step : schedule.order) {
            if (step instanceof LaneStep.Wait wait
                    && (wait.exact || FlagHistory.isGuessed(wait))
                    && mayOvershoot(wait)) {
                waits.add(wait);
            }
        }
        return waits;
    }

    private boolean mayOvershoot(LaneStep.Wait wait) {
        return IntStream.range(0, wait.flags.length)
                .anyMatch(leg -> !history.keepsPassing(
                        wait,
                        leg,
                        Arrays.stream(clocks.possible(wait, wait.flags[leg])).sum()));
    }

    /**
     * The raises that might land later than the guessed history has them: after a store that it has behind them, or after the
     * start of a wait that would then see a stale value. If there are none, the first real order to leave that history would
     * contradict clocks that hold up to that point, so no order does.
     */
    public List<LaneStep> doubts() {
        List<LaneStep> doubts = new ArrayList<>();
        code.flags.stream().filter(flag -> !flag.rises()).forEach(flag -> doubtOrder(flag, doubts));
        for (UnrolledLane lane : code.lanes) {
            // The wait at which a lane is stuck counts too: a stale value would let it pass.
            for (int at = 0; at < lane.steps.size() && (at == 0 || schedule.reaches(lane.steps.get(at - 1))); at++) {
                if (lane.steps.get(at) instanceof LaneStep.Wait wait && FlagHistory.isGuessed(wait)) {
                    IntStream.range(0, wait.flags.length).forEach(leg -> doubtFreshness(wait, leg, doubts));
                }
            }
        }
        return doubts;
    }

    /** Adds commute, so only a store needs an order with its neighbours. */
    private void doubtOrder(Flag flag, List<LaneStep> doubts) {
        List<Update> updates = history.updates(flag);
        int lastStore = -1;
        for (int i = 0; i < updates.size(); i++) {
            Update later = updates.get(i);
            int end = later.stores() ? i : lastStore + 1;
            for (Update update : updates.subList(Math.max(0, lastStore), end)) {
                if (!landsBefore(update, later)) {
                    doubts.add(update.step());
                }
            }
            lastStore = later.stores() ? i : lastStore;
        }
        List<LaneStep> reached = flag.sources.stream()
                .flatMap(source -> source.raises().stream())
                .filter(schedule::reaches)
                .toList();
        if (reached.size() != updates.size()) {
            doubts.addAll(reached);
        }
    }

    private void doubtFreshness(LaneStep.Wait wait, int leg, List<LaneStep> doubts) {
        List<Update> updates = history.updates(wait.flags[leg]);
        for (int i = history.use(wait, leg).fresh() - 1; i >= 0; i--) {
            Update update = updates.get(i);
            if (!landsBefore(update, wait)) {
                doubts.add(update.step());
                return;
            }
            if (update.stores()) {
                return;
            }
        }
    }

    private boolean landsBefore(Update update, Update later) {
        return landsBefore(update, later.step())
                || (update.step() instanceof PostedWqe first
                        && later.step() instanceof PostedWqe second
                        && first.inOrderWith(second)
                        && !update.onCompletion()
                        && !later.onCompletion()
                        && second.vouchesForEarlier()
                        && clocks.precedes(first, second));
    }

    /** @param step a wait for the update's flag, or a raise of it */
    private boolean landsBefore(Update update, LaneStep step) {
        budget.spend(8);
        Predicate<LaneStep> earlier = other -> clocks.precedesStart(other, step);
        if (update.step() instanceof PostedWqe post) {
            if (update.onCompletion()) {
                return landings.hasCompleted(post, earlier);
            }
            return post.heldSignal == null ? landings.hasLanded(post, earlier) : landings.hasSignalled(post, earlier);
        }
        LaneStep.Notify notify = (LaneStep.Notify) update.step();
        return (notify.lane == step.lane && notify.at < step.at && !(step instanceof PostedWqe))
                || earlier.test(notify.fence)
                || landings.hasArrived(notify.arrival(update.flag()), earlier);
    }
}
