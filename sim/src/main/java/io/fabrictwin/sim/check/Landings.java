package io.fabrictwin.sim.check;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * For each WQE, the waits and flushes that cannot pass before it has landed. They stand in for it in the clocks, which so
 * need no entry for each of the WQEs in flight.
 */
final class Landings {
    /** The first such step of one lane, and those of other lanes. */
    private record Proof(
            Step step, boolean completed, @Nullable Proof others) {}

    private final Clocks clocks;
    private final Budget budget;
    private final @Nullable Proof[] proofs;
    private final Map<Flag, Boolean> raisedByNic = new HashMap<>();
    private final IdentityHashMap<Flag.Source, Boolean> inOrder = new IdentityHashMap<>();

    Landings(Unrolled code, Schedule schedule, Clocks clocks, Budget budget) {
        this.clocks = clocks;
        this.budget = budget;
        proofs = new Proof[code.posts.size()];
        if (!code.posts.isEmpty()) {
            code.tracks.forEach(track -> walk(track, schedule));
        }
    }

    /** Whether the WQE has surely landed before the step, and, if that is asked for, completed. */
    boolean precedes(Post post, boolean completed, Step step) {
        for (Proof proof = proofs[post.number]; proof != null; proof = proof.others()) {
            if ((proof.completed() || !completed) && clocks.precedes(proof.step(), step)) {
                return true;
            }
        }
        return false;
    }

    private void walk(Track track, Schedule schedule) {
        IdentityHashMap<Flag.Source, Integer> seen = new IdentityHashMap<>();
        Doorbells doorbells = new Doorbells(clocks, budget);
        for (Step step : track.steps) {
            if (!schedule.reaches(step)) {
                return;
            }
            if (step instanceof Step.Wait wait) {
                Arrays.stream(wait.flags).filter(this::isRaisedByNic).forEach(flag -> await(wait, flag, seen));
            } else if (step instanceof Step.Flush flush) {
                doorbells.flush(flush, post -> prove(post, true, flush));
            }
        }
    }

    private boolean isRaisedByNic(Flag flag) {
        return raisedByNic.computeIfAbsent(flag, key -> flag.sources.stream()
                .flatMap(source -> source.raises().stream())
                .anyMatch(Post.class::isInstance));
    }

    /** A source has made at least the raises that the others cannot; which ones is known if it is all, or they keep order. */
    private void await(Step.Wait wait, Flag flag, IdentityHashMap<Flag.Source, Integer> seen) {
        int[] possible = clocks.possible(wait, flag);
        int spare = Arrays.stream(possible).sum() - flag.raisesFor(wait.total);
        for (int i = 0; i < possible.length; i++) {
            Flag.Source source = flag.sources.get(i);
            int sure = spare == 0 || keepsOrder(source, flag) ? possible[i] - spare : 0;
            for (int raise = seen.getOrDefault(source, 0); raise < sure; raise++) {
                if (source.raises().get(raise) instanceof Post post) {
                    prove(post, post.signal != flag, wait);
                }
            }
            seen.merge(source, Math.max(0, sure), Math::max);
        }
    }

    private boolean keepsOrder(Flag.Source source, Flag flag) {
        return inOrder.computeIfAbsent(
                source,
                key -> source.raises().get(0) instanceof Post first
                        && source.raises().stream()
                                .allMatch(raise -> raise instanceof Post post
                                        && post.inOrderWith(first)
                                        && post.signal != post.counter
                                        && (post.signal == flag || post.landsInOrderWith(first))
                                        && (post.signal == flag) == (first.signal == flag)));
    }

    /** A signal also speaks for the puts that it cannot overtake, and a completion for the gets too. */
    private void prove(Post announced, boolean completed, Step by) {
        if (completed && announced.rules().payloadsOvertake()) {
            for (int piece = 0; piece <= announced.piece; piece++) {
                Post post = (Post) announced.track.steps.get(announced.at - piece);
                proofs[post.number] = new Proof(by, true, proofs[post.number]);
            }
            return;
        }
        ArrayDeque<Post> chains = new ArrayDeque<>(List.of(announced));
        while (!chains.isEmpty()) {
            for (Post post = chains.pop(); post != null && !isProved(post, completed, by.track); post = post.before) {
                budget.spend(8);
                if (completed || !post.get) {
                    proofs[post.number] = new Proof(by, completed, proofs[post.number]);
                }
                if (post.rules().inOrder() && (post.before == null || clocks.learns(post.before, post))) {
                    addOtherLanes(post, chains);
                }
            }
        }
    }

    private boolean isProved(Post post, boolean completed, Track by) {
        Proof known = proofs[post.number];
        // Where payloads overtake, a completion says nothing of the puts before it.
        return known != null
                && known.step().track == by
                && (post.rules().payloadsOvertake() ? !known.completed() : known.completed() || !completed);
    }

    /** Adds each other lane's last WQE that is surely ahead of this one on its way. */
    private void addOtherLanes(Post post, ArrayDeque<Post> chains) {
        for (List<Post> posts : post.queue.postsByLane) {
            budget.spend(4);
            if (posts.get(0).track != post.track) {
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
