package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** One bundle's slices on their way up a tree, being summed, and down it, being copied. */
final class Pipeline {
    /** A child in the node, and two in others. */
    private static final int MOST_CHILDREN = 3;

    private final Cluster cluster;
    private final Channels channels;
    private final Bundle bundle;
    private final Tree tree;
    private final Cut cut;

    Pipeline(Cluster cluster, Channels channels, Bundle bundle, Tree tree, Cut cut) {
        this.cluster = cluster;
        this.channels = channels;
        this.bundle = bundle;
        this.tree = tree;
        this.cut = cut;
    }

    Link upward() {
        return channels.link(bundle, " up", cut, MOST_CHILDREN, rank -> new int[] {tree.parent(rank)}, tree::children);
    }

    Link downward() {
        return channels.link(bundle, " down", cut, 1, tree::children, rank -> new int[] {tree.parent(rank)});
    }

    Loop loop(int rank) {
        return new Loop(rank, Slices.of(bundle.part(), cut));
    }

    /** Has a loop wait for each slice of another lane of its rank, which counts them in the flag. */
    Loop follow(Loop loop, int flag) {
        return loop.await(flag, 1, cut::turnsNeeded);
    }

    Place place(int buffer) {
        return place(buffer, bundle.part().offset());
    }

    Place place(int buffer, long offset) {
        return Place.of(buffer, Slices.of(new Part(offset, bundle.part().bytes()), cut));
    }

    /**
     * Adds the rank's own slice to its children's, and sends the sum to its parent. The root keeps it in {@code sum}.
     *
     * @param landings where each of a rank's children stores its slices
     * @return how many passes over the slice the ops make, where a kernel makes one
     */
    int up(Loop loop, Link link, Place own, Place sum, IntFunction<List<Place>> landings) {
        int rank = loop.rank();
        int[] children = tree.children(rank);
        List<Place> landed = landings.apply(rank);
        for (int i = 0; i < children.length; i++) {
            link.await(loop, children[i], i, 0);
        }
        channels.payStep(loop, cut);
        int parent = tree.parent(rank);
        boolean fused = parent != Op.NONE && children.length == 1 && cluster.sameNode(rank, parent);
        Place sofar = own;
        for (int i = 0; i < children.length && !fused; i++) {
            link.sum(loop, landed.get(i), sofar, sum);
            sofar = sum;
        }
        if (parent != Op.NONE) {
            int inlet = Arrays.stream(tree.children(parent)).boxed().toList().indexOf(rank);
            Place into = landings.apply(parent).get(inlet);
            if (fused) {
                link.sendSum(loop, landed.get(0), own, parent, inlet, into);
            } else {
                link.send(loop, sofar, parent, inlet, into);
            }
        }
        return Math.max(1, children.length);
    }

    /** Passes slices from the parent, or at the root from {@code source}, into the children's {@code result}. */
    void down(Loop loop, Link link, Place source, Place result) {
        int rank = loop.rank();
        int parent = tree.parent(rank);
        if (parent != Op.NONE) {
            link.await(loop, parent, 0, 0);
        }
        channels.payStep(loop, cut);
        int[] children = tree.children(rank);
        // Puts return at once, so they go before the copy.
        for (int i = children.length - 1; i >= 0; i--) {
            link.send(loop, parent == Op.NONE ? source : result, children[i], 0, result);
        }
    }

    /** A lane that takes every slice through one loop, and then through the next. */
    Lane lane(String way, int job, double rate, Loop... loops) {
        List<Script> passes =
                Arrays.stream(loops).map(loop -> loop.times(cut.turns())).toList();
        return Lane.of(bundle.name() + way, job, Script.sequence(passes)).limitedTo(rate);
    }
}
