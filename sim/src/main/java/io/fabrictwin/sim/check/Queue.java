package io.fabrictwin.sim.check;

import io.fabrictwin.model.protocol.PostingRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A send queue, with the proxy's ring that feeds it. */
final class Queue {
    final int id;
    final Queues context;

    /** Where a flush comes to it. Peers are counted from the rank itself, which keeps alike ranks alike. */
    final int order;

    final List<Post> posts = new ArrayList<>();

    /** The same, a list for each lane. */
    final List<List<Post>> postsByLane = new ArrayList<>();

    /** The lanes that post to it, drain it or flush it. */
    final Set<Track> users = new HashSet<>();

    Queue(int id, Queues context, int order) {
        this.id = id;
        this.context = context;
        this.order = order;
    }

    /** Lanes are unrolled one after another, so a lane's posts arrive together. */
    void add(Post post) {
        if (posts.isEmpty() || posts.get(posts.size() - 1).track != post.track) {
            postsByLane.add(new ArrayList<>());
        }
        postsByLane.get(postsByLane.size() - 1).add(post);
        posts.add(post);
    }

    /** Whether WQEs that wait for a doorbell might take every slot. */
    boolean mayJam() {
        PostingRules rules = context.rules;
        return posts.size() > rules.depth()
                && (rules.maxBatch() == 0 || rules.maxBatch() > rules.depth())
                && posts.stream().anyMatch(post -> post.wqe.aggregate() && !post.wqe.chained());
    }
}
