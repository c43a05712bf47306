package io.fabrictwin.sim.check;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Names, each only once, the WQEs that are rung in every order: a doorbell covers all that were posted before it. */
final class Doorbells {
    private final Clocks clocks;
    private final Budget budget;

    /** By one lane's posts to a queue, how many have been named, and how many were looked through for one that rings. */
    private final IdentityHashMap<List<Post>, Integer> named = new IdentityHashMap<>();

    private final IdentityHashMap<List<Post>, Integer> scanned = new IdentityHashMap<>();

    Doorbells(Clocks clocks, Budget budget) {
        this.clocks = clocks;
        this.budget = budget;
    }

    /** Those that the step rings. */
    void ring(Step step, Consumer<Post> rung) {
        if (step instanceof Post post && !post.wqe.aggregate()) {
            cover(post.queue, post, rung);
        } else if (step instanceof Step.Flush flush && flush.context.flushCoversAll()) {
            flush.context.queues.forEach(queue -> cover(queue, flush, rung));
        }
    }

    /** Those that a flush waits for. Calls must follow one lane's order. */
    void flush(Step.Flush flush, Consumer<Post> rung) {
        if (flush.context.flushCoversAll()) {
            ring(flush, rung);
            return;
        }
        for (Queue queue : flush.context.queues) {
            for (List<Post> posts : queue.postsByLane) {
                budget.spend(4);
                int next = scanned.getOrDefault(posts, 0);
                for (; next < posts.size() && clocks.precedes(posts.get(next), flush); next++) {
                    ring(posts.get(next), rung);
                }
                scanned.put(posts, next);
            }
        }
    }

    private void cover(Queue queue, Step ringer, Consumer<Post> rung) {
        for (List<Post> posts : queue.postsByLane) {
            budget.spend(4);
            int next = named.getOrDefault(posts, 0);
            for (;
                    next < posts.size() && (posts.get(next) == ringer || clocks.precedes(posts.get(next), ringer));
                    next++) {
                rung.accept(posts.get(next));
            }
            named.put(posts, next);
        }
    }
}
