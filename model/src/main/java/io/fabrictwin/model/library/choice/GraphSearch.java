package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.hardware.Gpu;
import java.util.Arrays;
import java.util.function.DoublePredicate;

/**
 * The outcome of NCCL's search for rings, trees and NVLS heads. NCCL tries a ladder of speeds and packs channels of each
 * onto the node's links. Our nodes are regular, so counting capacity gives what its search over paths finds.
 */
final class GraphSearch {
    /** The channels of one pattern, and each one's speed in GB/s inside a node and between nodes. */
    record Graph(int channels, double intra, double inter) {}

    private static final int MOST_CHANNELS = 16;

    private static final double[] AMPERE_INSIDE = {40, 30, 20, 18, 15, 12, 10, 9, 7, 6, 5, 4, 3};
    private static final double[] AMPERE_ACROSS = {48, 30, 28, 24, 20, 18, 15, 12, 10, 9, 7, 6, 5, 4, 3, 2.4, 1.2, 0.12
    };
    private static final double[] HOPPER_INSIDE = {60, 50, 40, 30, 24, 20, 15, 12, 11, 6, 3};
    private static final double[] HOPPER_ACROSS = {48, 45, 42, 40, 30, 24, 22, 20, 17.5, 15, 12, 6, 3, 2.4, 1.2, 0.12};
    private static final double[] BLACKWELL_INSIDE = {90, 80, 70, 60, 50, 45, 40, 30, 24, 20, 19, 18};
    private static final double[] BLACKWELL_ACROSS = {
        96, 86, 80, 48, 45.1, 42, 40, 30, 24, 22, 20, 17.5, 15, 12, 6, 3, 2.4, 1.2, 0.12
    };

    private final NodeGraph node;
    private final double[] speeds;
    private final Graph ring;

    GraphSearch(NodeGraph node) {
        this.node = node;
        boolean inside = node.nodes() == 1;
        speeds = switch (node.architecture()) {
            case BLACKWELL -> inside ? BLACKWELL_INSIDE : BLACKWELL_ACROSS;
            case HOPPER -> inside ? HOPPER_INSIDE : HOPPER_ACROSS;
            default -> inside ? AMPERE_INSIDE : AMPERE_ACROSS;
        };
        ring = split(widestRings());
    }

    Graph ring() {
        return ring;
    }

    /** A tree has the ring's channels, and may run up to twice as fast inside a node as between nodes. */
    Graph tree() {
        if (node.nodes() == 1) {
            return ring;
        }
        double intra = raised(ring.inter(), speed -> node.chains(speed) >= ring.channels());
        return new Graph(ring.channels(), intra, ring.inter());
    }

    /** Whether one GPU serves a tree's parent and both children, for want of a second GPU near the NIC. */
    boolean treeIsPlain() {
        return node.nodes() > 1
                && (node.gpus() == 1 || (node.architecture() != Gpu.Architecture.AMPERE && !node.nicsShared()));
    }

    /** Every head's stream crosses each GPU's links, and a head's own crosses them twice. */
    Graph nvls() {
        int heads =
                Math.min(Algorithm.MOST_HEADS, node.nodes() == 1 ? node.gpus() : Math.min(node.gpus(), node.nics()));
        DoublePredicate fitsNic = speed -> node.nodes() == 1 || speed <= node.nicRate();
        double intra = Arrays.stream(speeds)
                .filter(speed -> fitsNic.test(speed) && (heads + 1) * speed <= node.linkRate())
                .findFirst()
                .orElse(speeds[speeds.length - 1]);
        return new Graph(heads, intra, raised(intra, fitsNic));
    }

    /** The communicator runs each ring twice, and fast rings between nodes four times. */
    int channels() {
        int channels = 2 * ring.channels();
        boolean fast = node.architecture() != Gpu.Architecture.AMPERE && node.nodes() > 1 && ring.intra() > 45;
        return fast && channels < MOST_CHANNELS ? 2 * channels : channels;
    }

    /** The search gives up on speeds under half of its best. */
    private Graph widestRings() {
        Graph best = new Graph(0, 0, 0);
        for (int i = 0; i < speeds.length && speeds[i] > 0.49 * best.inter(); i++) {
            double speed = speeds[i];
            int fit = node.nodes() == 1
                    ? node.channelsPerGpu(speed)
                    : (int) Math.min(node.chains(speed), node.nics() * Math.floor(node.nicRate() / speed));
            int channels = Math.min(MOST_CHANNELS, fit);
            if (channels * speed > best.channels() * best.inter() + 1e-6) {
                best = new Graph(channels, speed, speed);
            }
        }
        double slowest = speeds[speeds.length - 1];
        return best.channels() > 0 ? best : new Graph(1, slowest, slowest);
    }

    /** One block cannot drive a fast channel, so each becomes two. */
    private Graph split(Graph graph) {
        boolean enough = node.architecture() != Gpu.Architecture.AMPERE && graph.intra() < 50 && graph.channels() > 4;
        if (graph.intra() < 25 || enough || graph.channels() == MOST_CHANNELS) {
            return graph;
        }
        return new Graph(Math.min(MOST_CHANNELS, 2 * graph.channels()), graph.intra() / 2, graph.inter() / 2);
    }

    /** Climbs the ladder from a speed until it has doubled or no longer fits. */
    private double raised(double from, DoublePredicate fits) {
        double speed = from;
        for (int i = speeds.length - 1; i >= 0 && speed < 2 * from; i--) {
            if (speeds[i] > speed && fits.test(speeds[i])) {
                speed = speeds[i];
            }
        }
        return speed;
    }
}
