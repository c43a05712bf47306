package io.fabrictwin.sim.check.proof;

import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.Bisection;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * For each WQE and each buffered store, the waits and flushes that cannot pass before it has landed. The clocks record
 * those instead of the WQE, and so need no entry for each WQE in flight.
 */
final class Landings {
    /** The first such step of one lane, and those of other lanes. */
    private record Proof(LaneStep step, @Nullable Proof others) {}

    private final UnrolledPlan code;
    private final LaneClocks clocks;
    private final FlagHistory history;
    private final WorkBudget budget;

    // By post: that it has completed, and that a signal at or behind it has arrived. Either means that it has landed.
    private final @Nullable Proof[] completions;
    private final @Nullable Proof[] signals;

    private final @Nullable Proof[] stores;
    private final Map<Flag, Boolean> raisedLate = new HashMap<>();
    private final IdentityHashMap<Flag.Source, Boolean> inOrder = new IdentityHashMap<>();

    Landings(UnrolledPlan code, LaneSchedule schedule, LaneClocks clocks, FlagHistory history, WorkBudget budget) {
        this.code = code;
        this.clocks = clocks;
        this.history = history;
        this.budget = budget;
        completions = new Proof[code.posts.size()];
        signals = new Proof[code.posts.size()];
        stores = new Proof[code.arrivals.size()];
        if (!code.posts.isEmpty() || !code.arrivals.isEmpty()) {
            code.lanes.forEach(lane -> walk(lane, schedule));
        }
    }

    /** Whether a step that passes the test proves it. So with the next three. */
    boolean hasCompleted(PostedWqe post, Predicate<LaneStep> test) {
        return any(completions[post.number], test);
    }

    boolean hasSignalled(PostedWqe post, Predicate<LaneStep> test) {
        return any(signals[post.number], test);
    }

    boolean hasLanded(PostedWqe post, Predicate<LaneStep> test) {
        return hasSignalled(post, test) || hasCompleted(post, test);
    }

    boolean hasArrived(Arrival store, Predicate<LaneStep> test) {
        return any(stores[store.number], test);
    }

    private static boolean any(@Nullable Proof first, Predicate<LaneStep> test) {
        for (Proof proof = first; proof != null; proof = proof.others()) {
            if (test.test(proof.step())) {
                return true;
            }
        }
        return false;
    }

    private void walk(UnrolledLane lane, LaneSchedule schedule) {
        IdentityHashMap<Flag.Source, Integer> seen = new IdentityHashMap<>();
        SureDoorbells doorbells = new SureDoorbells(clocks, budget);
        for (LaneStep step : lane.steps) {
            if (!schedule.reaches(step)) {
                return;
            }
            if (step instanceof LaneStep.Wait wait) {
                for (int leg = 0; leg < wait.flags.length; leg++) {
                    if (isRaisedLate(wait.flags[leg])) {
                        await(wait, leg, seen);
                    }
                }
            } else if (step instanceof LaneStep.Flush flush) {
                doorbells.flush(flush, post -> completed(post, flush));
            }
        }
    }

    private boolean isRaisedLate(Flag flag) {
        return flag.showsDelay()
                || raisedLate.computeIfAbsent(flag, key -> flag.sources.stream()
                        .flatMap(source -> source.raises().stream())
                        .anyMatch(PostedWqe.class::isInstance));
    }

    /** A source has made at least the raises that the others cannot; which ones is known if it is all, or they keep order. */
    private void await(LaneStep.Wait wait, int leg, IdentityHashMap<Flag.Source, Integer> seen) {
        Flag flag = wait.flags[leg];
        int[] possible = clocks.possible(wait, flag);
        int spare = Arrays.stream(possible).sum() - history.raises(wait, leg);
        for (int i = 0; i < possible.length; i++) {
            Flag.Source source = flag.sources.get(i);
            int sure = spare == 0 || keepsOrder(source, flag) ? possible[i] - spare : 0;
            for (int raise = seen.getOrDefault(source, 0); raise < sure; raise++) {
                raised(source.raises().get(raise), flag, wait);
            }
            seen.merge(source, Math.max(0, sure), Math::max);
        }
    }

    private void raised(LaneStep raise, Flag flag, LaneStep.Wait by) {
        if (raise instanceof PostedWqe post) {
            if (post.signal != flag) {
                completed(post, by);
            } else {
                prove(signals, post, post.vouchesForEarlier(), by);
            }
        } else if (raise instanceof LaneStep.Notify notify && !notify.arrivals.isEmpty()) {
            int number = notify.arrival(flag).number;
            stores[number] = new Proof(by, stores[number]);
        }
    }

    private void completed(PostedWqe post, LaneStep by) {
        prove(completions, post, post.landsInOrderWith(post), by);
        if (post.get && post.vouchesForEarlier() && code.lingers()) {
            prove(signals, post, true, by);
        }
    }

    private boolean keepsOrder(Flag.Source source, Flag flag) {
        return inOrder.computeIfAbsent(source, key -> {
            if (!(source.raises().get(0) instanceof PostedWqe first)) {
                return source.raises().stream().allMatch(LaneStep.Notify.class::isInstance);
            }
            return source.raises().stream()
                    .allMatch(raise -> raise instanceof PostedWqe post
                            && post.inOrderWith(first)
                            && post.signal != post.counter
                            && (post.signal == flag ? post.vouchesForEarlier() : post.landsInOrderWith(first))
                            && (post.signal == flag) == (first.signal == flag));
        });
    }

    /**
     * A WQE speaks for its op's earlier pieces. In order, a signal also speaks for the puts that it cannot overtake, and a
     * completion for the gets too.
     */
    private void prove(@Nullable Proof[] proofs, PostedWqe announced, boolean ordered, LaneStep by) {
        if (ordered) {
            proveQueue(proofs, announced, by);
        }
        for (int piece = 0; piece <= announced.piece; piece++) {
            budget.spend(8);
            PostedWqe post = (PostedWqe) announced.lane.steps.get(announced.at - piece);
            if (!isProved(proofs, post, by)) {
                proofs[post.number] = new Proof(by, proofs[post.number]);
            }
        }
    }

    private void proveQueue(@Nullable Proof[] proofs, PostedWqe announced, LaneStep by) {
        ArrayDeque<PostedWqe> chains = new ArrayDeque<>(List.of(announced));
        while (!chains.isEmpty()) {
            for (PostedWqe post = chains.pop(); post != null && !isProved(proofs, post, by); post = post.before) {
                budget.spend(8);
                if (proofs == completions || !post.get) {
                    proofs[post.number] = new Proof(by, proofs[post.number]);
                }
                if (post.before == null || clocks.learns(post.before, post)) {
                    addOtherLanes(post, chains);
                }
            }
        }
    }

    private static boolean isProved(@Nullable Proof[] proofs, PostedWqe post, LaneStep by) {
        Proof known = proofs[post.number];
        return known != null && known.step().lane == by.lane;
    }

    /** Adds each other lane's last WQE that is surely ahead of this one on its way. */
    private void addOtherLanes(PostedWqe post, ArrayDeque<PostedWqe> chains) {
        for (List<PostedWqe> posts : post.queue.postsByLane) {
            budget.spend(4);
            if (posts.get(0).lane != post.lane) {
                int last = Bisection.first(posts.size(), i -> !clocks.precedes(posts.get(i), post)) - 1;
                for (; last >= 0 && posts.get(last).peer != post.peer; last--) {
                    budget.spend(1);
                }
                if (last >= 0) {
                    chains.push(posts.get(last));
                }
            }
        }
    }
}
