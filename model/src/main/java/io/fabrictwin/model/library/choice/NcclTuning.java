package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.library.choice.GraphSearch.Graph;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Size;
import java.util.Optional;

/** NCCL 2.29 and 2.30. Rates are in GB/s and times in microseconds. */
final class NcclTuning implements TuningModel {
    /** The most that NCCL expects of a generation. Each array is for one node, two nodes, and more. */
    private record Caps(
            double ll, double ringLl128, double[] treeLl128, double[] tree, double[] nvlsTree, double nvls) {}

    private static final Caps AMPERE = new Caps(87.7, 20, of(20, 20, 20), of(24, 23.6, 17.8), of(0, 0, 0), 0);
    private static final Caps HOPPER =
            new Caps(141, 36.7, of(36.7, 36.7, 29), of(38.7, 41.4, 36), of(0, 57.7, 45.5), 0.85);
    private static final Caps BLACKWELL = new Caps(282, 40, of(55.6, 31.67, 20), of(70, 42.8, 24), of(0, 96, 80), 0.74);

    private static final Caps BLACKWELL_2_29 =
            new Caps(282, 34.5, BLACKWELL.treeLl128, BLACKWELL.tree, of(0, 96, 43.8), 0.74);

    private static final HopLatencies RING =
            new HopLatencies(of(6.6, 14, 8.4), of(0.6, 1.9, 3.4), of(1, 2.5, 5.7), of(2.7, 4, 14));
    private static final HopLatencies TREE =
            new HopLatencies(of(6.8, 14, 8.4), of(0.6, 1.25, 4), of(1, 1.9, 4), of(5, 8.5, 14));
    private static final double NVLS_LATENCY = 25;
    private static final double NVLS_TREE_HOP = 20.9;

    /** The share of a tree's bandwidth that NCCL expects before its pipeline is full, in tenths by size class. */
    private static final int[][] TREE_FILLING = {
        {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
        {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
        {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9}
    };

    private final NodeGraph node;
    private final LibraryVersion version;
    private final GraphSearch search;
    private final Caps caps;
    private final int scale;

    NcclTuning(NodeGraph node, LibraryVersion version) {
        this.node = node;
        this.version = version;
        search = new GraphSearch(node);
        caps = switch (node.architecture()) {
            case BLACKWELL -> version.atLeast(2, 30) ? BLACKWELL : BLACKWELL_2_29;
            case HOPPER -> HOPPER;
            default -> AMPERE;
        };
        scale = Math.min(2, node.nodes() - 1);
    }

    static double[] of(double first, double second, double third) {
        return new double[] {first, second, third};
    }

    @Override
    public double estimate(CollectiveOp op, long bytes, Algorithm algorithm, Protocol protocol) {
        return latency(op, bytes, algorithm, protocol) + bytes / (1000 * bandwidth(op, bytes, algorithm, protocol));
    }

    private double latency(CollectiveOp op, long bytes, Algorithm algorithm, Protocol protocol) {
        return switch (algorithm) {
            case TREE -> TREE.tree(node, protocol);
            case NVLS -> NVLS_LATENCY;
            case NVLS_TREE -> NVLS_LATENCY + 2 * node.levels() * (NVLS_TREE_HOP + 2 * node.advertisedLatency());
            case PAT -> 8 + node.levels() * TREE.across(node, protocol) / 3.5 + 2.8 * node.ranks();
            default -> {
                // In a larger domain the search for rings of one order runs out of time.
                boolean sameOrder =
                        node.nodes() == 1 ? !node.links().isPairwise() && node.gpus() <= 8 : node.nics() == 1;
                boolean plateau = protocol == Protocol.SIMPLE
                        && op == CollectiveOp.ALL_REDUCE
                        && node.nodes() > 1
                        && bytes / ((long) search.channels() * node.ranks()) >= 64;
                yield RING.ring(node, op, protocol, TREE, sameOrder) * (plateau ? 1.4 : 1);
            }
        };
    }

    /** The size over the time, leaving out latency. */
    private double bandwidth(CollectiveOp op, long bytes, Algorithm algorithm, Protocol protocol) {
        double perStep = (double) node.ranks() / TuningModel.steps(op, node.ranks());
        return switch (algorithm) {
            case TREE -> treeBus(protocol) / 2 * filling(bytes, protocol);
            case PAT -> node.gpus() == 1 && version.atLeast(2, 23) ? 0.75 * bus(search.tree()) : 0;
            case NVLS, NVLS_TREE -> switched(op, bytes, algorithm) * (op == CollectiveOp.ALL_REDUCE ? perStep : 1);
            default -> ringBus(protocol) * perStep;
        };
    }

    /** Two nodes have a NIC each way to themselves, so NCCL credits them with the speed inside a node. */
    private double bus(Graph graph) {
        return graph.channels() * (node.nodes() <= 2 ? graph.intra() : graph.inter());
    }

    private double ringBus(Protocol protocol) {
        Graph ring = search.ring();
        return switch (protocol) {
            case LL -> Math.min(bus(ring) / 2, llCap());
            case LL128 -> Math.min(0.92 * bus(ring), ring.channels() * caps.ringLl128);
            case SIMPLE -> bus(ring);
        };
    }

    private double treeBus(Protocol protocol) {
        Graph tree = search.tree();
        double simple = Math.min(0.92 * bus(tree), tree.channels() * caps.tree[scale]);
        double bus =
                switch (protocol) {
                    case LL -> Math.min(simple / 3.8, llCap());
                    case LL128 ->
                        Math.min(
                                simple * (node.nodes() == 1 ? 7.0 / 9 : 120.0 / 128),
                                tree.channels() * caps.treeLl128[scale]);
                    case SIMPLE -> simple;
                };
        return search.treeIsPlain() ? 0.85 * bus : bus;
    }

    /** Between nodes a proxy thread checks every flag of LL, so the CPU sets the limit. */
    private double llCap() {
        return (node.cpu() == Cluster.Cpu.AMD ? of(caps.ll, 22.5, 19) : of(caps.ll, 39, 20.4))[scale];
    }

    private double switched(CollectiveOp op, long bytes, Algorithm algorithm) {
        Graph nvls = search.nvls();
        int heads = nvls.channels();
        if (op != CollectiveOp.ALL_REDUCE && node.gpus() > Algorithm.MOST_HEADS) {
            return 0;
        }
        double passes = op == CollectiveOp.ALL_REDUCE ? 2 : (node.gpus() - 1.0) / node.gpus();
        double inside = nvls.intra() * caps.nvls * (heads - 1) / heads * passes;
        if (algorithm == Algorithm.NVLS) {
            return heads * Math.min(inside, nvls.inter());
        }
        double across = Math.min(nvls.inter() * (node.nodes() == 2 ? 2 : 1), caps.nvlsTree[scale]);
        boolean fillsSlowly = node.architecture() == Gpu.Architecture.BLACKWELL && node.cpu() != Cluster.Cpu.ARM;
        return heads * Math.min(inside, across) * (fillsSlowly ? filling(bytes, Protocol.SIMPLE) : 1);
    }

    private static double filling(long bytes, Protocol protocol) {
        int[] tenths = TREE_FILLING[protocol.ordinal()];
        int sizeClass = TuningModel.sizeClass(bytes);
        return sizeClass < tenths.length ? tenths[sizeClass] / 10.0 : 1;
    }

    /** LL128 needs 128-byte stores to arrive whole, which an x86 host's bridge does not promise. */
    @Override
    public boolean trustsLl128() {
        boolean throughHost = node.nodes() > 1 && node.nicsBehindCpu() && node.cpu() != Cluster.Cpu.ARM;
        return !throughHost && (node.gpus() == 1 || node.links() != Interconnect.Kind.PCIE);
    }

    @Override
    public Optional<Protocol> protocolBySize(CollectiveOp op, long bytes) {
        return Optional.empty();
    }

    @Override
    public Optional<Algorithm> direct(CollectiveOp op, long bytes) {
        return Optional.empty();
    }

    @Override
    public int channels(Algorithm algorithm) {
        if (!algorithm.usesSwitch()) {
            return search.channels();
        }
        if (node.architecture() != Gpu.Architecture.BLACKWELL) {
            return 16;
        }
        boolean fewer = version.atLeast(2, 30)
                && node.nodes() > 2
                && node.nicRate() >= 48
                && (node.nicRate() < 96 || node.gpus() <= 8);
        return node.nodes() == 1 || fewer ? 24 : 32;
    }

    @Override
    public int worthwhile(CollectiveOp op, long bytes, Algorithm algorithm, Protocol protocol, int available) {
        if (algorithm.usesSwitch() || algorithm == Algorithm.PAT) {
            return available;
        }
        long perThread = TuningModel.bytesPerThread(algorithm, protocol, node.ranks());
        return (int) Math.max(1, Math.min(available, bytes / ((protocol == Protocol.LL128 ? 640 : 512) * perThread)));
    }

    @Override
    public long cell() {
        return 32 * Size.KIB;
    }
}
