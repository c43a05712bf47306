package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.protocol.PostingRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A send queue, with the proxy's ring that feeds it. */
public final class UnrolledQueue {
    public final int id;
    public final UnrolledContext context;

    /** Where a flush comes to it. Peers are counted from the rank itself, which keeps alike ranks alike. */
    public final int order;

    public final List<PostedWqe> posts = new ArrayList<>();

    /** The same, a list for each lane. */
    public final List<List<PostedWqe>> postsByLane = new ArrayList<>();

    /** The lanes that post to it, drain it or flush it. */
    final Set<UnrolledLane> users = new HashSet<>();

    UnrolledQueue(int id, UnrolledContext context, int order) {
        this.id = id;
        this.context = context;
        this.order = order;
    }

    /** Lanes are unrolled one after another, so a lane's posts arrive together. */
    public void add(PostedWqe post) {
        if (posts.isEmpty() || posts.get(posts.size() - 1).lane != post.lane) {
            postsByLane.add(new ArrayList<>());
        }
        postsByLane.get(postsByLane.size() - 1).add(post);
        posts.add(post);
    }

    /**
     * Whether only full batches ring it, and each lane posts whole batches between its waits. However those mix, none is left
     * short once every lane is at a wait or at its end.
     */
    public boolean fillsEveryBatch(WorkBudget budget) {
        int batch = context.rules.maxBatch();
        return batch > 0
                && (context.flushers.isEmpty() || !context.flushCoversAll())
                && posts.stream().allMatch(post -> post.wqe.aggregate() && !post.wqe.chained())
                && postsByLane.stream().allMatch(own -> areWholeBatches(own, batch, budget));
    }

    private static boolean areWholeBatches(List<PostedWqe> own, int batch, WorkBudget budget) {
        boolean whole = own.size() % batch == 0;
        for (int i = 0; whole && i < own.size(); i += batch) {
            whole = between(own.get(i), own.get(i + batch - 1), budget).noneMatch(LaneStep.Wait.class::isInstance);
        }
        return whole;
    }

    /** Whether WQEs that wait for a doorbell might take every slot. */
    public boolean mayJam(WorkBudget budget) {
        PostingRules rules = context.rules;
        return posts.size() > rules.depth()
                && (rules.maxBatch() == 0 || rules.maxBatch() > rules.depth())
                && posts.stream().anyMatch(post -> post.wqe.aggregate() && !post.wqe.chained())
                && postsByLane.stream().mapToInt(own -> longestRun(own, budget)).sum() > rules.depth();
    }

    /** The most slots that a lane takes from one doorbell of its own to the next. */
    private int longestRun(List<PostedWqe> own, WorkBudget budget) {
        int longest = 1;
        int run = 1;
        for (int i = 1; i < own.size(); i++) {
            PostedWqe last = own.get(i - 1);
            boolean rang = !last.wqe.aggregate()
                    || (context.rules.flushRings()
                            && between(last, own.get(i), budget)
                                    .anyMatch(
                                            step -> step instanceof LaneStep.Flush flush && flush.context == context));
            run = rang ? 1 : run + 1;
            longest = Math.max(longest, run);
        }
        return longest;
    }

    private static Stream<LaneStep> between(PostedWqe from, PostedWqe to, WorkBudget budget) {
        budget.spend(to.at - from.at);
        return from.lane.steps.subList(from.at, to.at).stream();
    }
}
