package io.fabrictwin.sim.check.proof;

import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledQueue;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Names, each only once, the WQEs that are rung in every order: a doorbell covers all that were posted before it. */
final class SureDoorbells {
    private final LaneClocks clocks;
    private final WorkBudget budget;

    /** By one lane's posts to a queue, how many have been named, and how many were looked through for one that rings. */
    private final IdentityHashMap<List<PostedWqe>, Integer> named = new IdentityHashMap<>();

    private final IdentityHashMap<List<PostedWqe>, Integer> scanned = new IdentityHashMap<>();

    SureDoorbells(LaneClocks clocks, WorkBudget budget) {
        this.clocks = clocks;
        this.budget = budget;
    }

    /** Those that the step rings. */
    void ring(LaneStep step, Consumer<PostedWqe> rung) {
        if (step instanceof PostedWqe post && !post.wqe.aggregate()) {
            cover(post.queue, post, rung);
        } else if (step instanceof LaneStep.Flush flush && flush.context.flushCoversAll()) {
            flush.context.queues.forEach(queue -> cover(queue, flush, rung));
        }
    }

    /** Those that a flush waits for. Calls must follow one lane's order. */
    void flush(LaneStep.Flush flush, Consumer<PostedWqe> rung) {
        if (flush.context.flushCoversAll()) {
            ring(flush, rung);
            return;
        }
        for (UnrolledQueue queue : flush.context.queues) {
            for (List<PostedWqe> posts : queue.postsByLane) {
                budget.spend(4);
                int next = scanned.getOrDefault(posts, 0);
                for (; next < posts.size() && clocks.precedes(posts.get(next), flush); next++) {
                    ring(posts.get(next), rung);
                }
                scanned.put(posts, next);
            }
        }
    }

    private void cover(UnrolledQueue queue, LaneStep ringer, Consumer<PostedWqe> rung) {
        for (List<PostedWqe> posts : queue.postsByLane) {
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
