package io.fabrictwin.sim.check;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.PriorityQueue;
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

    boolean precedes(Post post, Step step) {
        for (Proof proof = proofs[post.number]; proof != null; proof = proof.others()) {
            if (clocks.precedes(proof.step(), step)) {
                return true;
            }
        }
        return false;
    }

    private void walk(Track track, Schedule schedule) {
        IdentityHashMap<Flag.Source, Integer> seen = new IdentityHashMap<>();
        Map<Queues, PriorityQueue<Post>> unflushed = new HashMap<>();
        for (Step step : track.steps) {
            if (!schedule.reaches(step)) {
                return;
            }
            if (step instanceof Step.Wait wait) {
                Arrays.stream(wait.flags).filter(this::isRaisedByNic).forEach(flag -> await(wait, flag, seen));
            } else if (step instanceof Post post) {
                unflushed
                        .computeIfAbsent(
                                post.queue.context,
                                key -> new PriorityQueue<>(Comparator.comparingInt(Landings::rungAt)))
                        .add(post);
            } else if (step instanceof Step.Flush flush) {
                PriorityQueue<Post> posts = unflushed.get(flush.context);
                while (posts != null && !posts.isEmpty() && rungAt(posts.element()) <= flush.at) {
                    prove(posts.remove(), true, flush);
                }
            }
        }
    }

    private static int rungAt(Post post) {
        return post.surelyRungBy == null ? Integer.MAX_VALUE : post.surelyRungBy.at;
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
                                        && (post.signal == flag) == (first.signal == flag)));
    }

    /** A signal also speaks for the puts that it cannot overtake, and a completion for the gets too. */
    private void prove(Post announced, boolean completed, Step by) {
        for (Post post = announced; post != null; post = post.before) {
            budget.spend(8);
            Proof known = proofs[post.number];
            if (known != null && known.step().track == by.track && (known.completed() || !completed) && !post.get) {
                return;
            }
            if (completed || !post.get) {
                if (known != null && known.step().track == by.track && post.get) {
                    return;
                }
                proofs[post.number] = new Proof(by, completed, known);
            }
        }
    }
}
