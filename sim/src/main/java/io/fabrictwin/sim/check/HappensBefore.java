package io.fabrictwin.sim.check;

import io.fabrictwin.sim.check.FlagHistory.Update;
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
final class HappensBefore {
    /** How many ordinary waits before a hoisted read are asked what they guarantee. */
    private static final int MOST_GUARDS = 64;

    final Schedule schedule;
    final Clocks clocks;
    final FlagHistory history;

    private final Unrolled code;
    private final Landings landings;
    private final Budget budget;

    /** By rank, each lane's fences that flush the NIC. */
    private final Map<Integer, List<List<Step.Fence>>> nicFences;

    /** @param moves an execution to its end, from which the history of flags that do not simply rise is guessed */
    HappensBefore(Unrolled code, List<Agent> moves, Budget budget) {
        this.code = code;
        this.budget = budget;
        history = new FlagHistory(code, moves, budget);
        schedule = Schedule.hopeful(code, history, budget);
        clocks = new Clocks(code, schedule, history, budget);
        landings = new Landings(code, schedule, clocks, history, budget);
        nicFences = code.nicFences.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        rank -> List.copyOf(rank.getValue().stream()
                                .filter(schedule::reaches)
                                .collect(Collectors.groupingBy(fence -> fence.track.id))
                                .values())));
    }

    /** Whether the first has ended before the second begins. The schedule must reach both. */
    boolean orders(Access first, Access second) {
        Predicate<Step> earlier = step -> precedes(step, second);
        if (!(first.step() instanceof Post post)) {
            Arrival tag = first.tag();
            return earlier.test(first.closer()) || (tag != null && landings.hasArrived(tag, earlier));
        }
        if (first.outlastsLanding()) {
            return landings.hasCompleted(post, earlier);
        }
        boolean ended = code.lingers() && first.writes() && !post.get
                ? landings.hasSignalled(post, earlier) || isFlushed(post, earlier)
                : landings.hasLanded(post, earlier);
        return ended
                || (second.step() instanceof Post later
                        && post.landsInOrderWith(later)
                        && (later.get || !post.get)
                        && !second.opensAtPost()
                        && clocks.precedes(post, later));
    }

    private boolean precedes(Step step, Access access) {
        if (clocks.precedesStart(step, access.opener())) {
            return true;
        }
        Step.Wait guard = access.guard();
        for (int i = 0; guard != null && i < MOST_GUARDS; i++, guard = guard.guard) {
            budget.spend(4);
            if (!FlagHistory.isGuessed(guard) && (step == guard || clocks.precedesRelease(step, guard))) {
                return true;
            }
        }
        return false;
    }

    /** Whether the peer flushes its NIC after the put has landed, in a step that passes the test. */
    private boolean isFlushed(Post post, Predicate<Step> earlier) {
        for (List<Step.Fence> fences : nicFences.getOrDefault(post.peer, List.of())) {
            budget.spend(8);
            int last = Bisection.first(fences.size(), i -> !earlier.test(fences.get(i))) - 1;
            if (last >= 0 && landings.hasLanded(post, step -> clocks.precedes(step, fences.get(last)))) {
                return true;
            }
        }
        return false;
    }

    /** The waits whose flag may move on before they look. Every other wait stays passable once it is. */
    List<Step.Wait> overtakable() {
        List<Step.Wait> waits = new ArrayList<>();
        for (Step step : schedule.order) {
            if (step instanceof Step.Wait wait && (wait.exact || FlagHistory.isGuessed(wait)) && mayOvershoot(wait)) {
                waits.add(wait);
            }
        }
        return waits;
    }

    private boolean mayOvershoot(Step.Wait wait) {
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
    List<Step> doubts() {
        List<Step> doubts = new ArrayList<>();
        code.flags.stream().filter(flag -> !flag.rises()).forEach(flag -> doubtOrder(flag, doubts));
        for (Track track : code.tracks) {
            // The wait at which a lane is stuck counts too: a stale value would let it pass.
            for (int at = 0; at < track.steps.size() && (at == 0 || schedule.reaches(track.steps.get(at - 1))); at++) {
                if (track.steps.get(at) instanceof Step.Wait wait && FlagHistory.isGuessed(wait)) {
                    IntStream.range(0, wait.flags.length).forEach(leg -> doubtFreshness(wait, leg, doubts));
                }
            }
        }
        return doubts;
    }

    /** Adds commute, so only a store needs an order with its neighbours. */
    private void doubtOrder(Flag flag, List<Step> doubts) {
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
        List<Step> reached = flag.sources.stream()
                .flatMap(source -> source.raises().stream())
                .filter(schedule::reaches)
                .toList();
        if (reached.size() != updates.size()) {
            doubts.addAll(reached);
        }
    }

    private void doubtFreshness(Step.Wait wait, int leg, List<Step> doubts) {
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
                || (update.step() instanceof Post first
                        && later.step() instanceof Post second
                        && first.inOrderWith(second)
                        && !update.onCompletion()
                        && !later.onCompletion()
                        && second.vouchesForEarlier()
                        && clocks.precedes(first, second));
    }

    /** @param step a wait for the update's flag, or a raise of it */
    private boolean landsBefore(Update update, Step step) {
        budget.spend(8);
        Predicate<Step> earlier = other -> clocks.precedesStart(other, step);
        if (update.step() instanceof Post post) {
            if (update.onCompletion()) {
                return landings.hasCompleted(post, earlier);
            }
            return post.heldSignal == null ? landings.hasLanded(post, earlier) : landings.hasSignalled(post, earlier);
        }
        Step.Notify notify = (Step.Notify) update.step();
        return (notify.track == step.track && notify.at < step.at && !(step instanceof Post))
                || earlier.test(notify.fence)
                || landings.hasArrived(notify.arrival(update.flag()), earlier);
    }
}
