package io.fabrictwin.model.library.choice;

import static io.fabrictwin.model.units.Size.KIB;
import static io.fabrictwin.model.units.Size.MIB;

import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.Optional;

/** RCCL 2.27 on gfx942 and gfx950, with what later versions change. Rates are in GB/s and times in microseconds. */
final class RcclTuning implements TuningModel {
    /** The sizes up to which a call between nodes takes LL, and then LL128. */
    private record SizeLimits(long ll, long ll128) {}

    /** One rank's bytes up to which a call gets this many channels. */
    private record Rung(long bytes, int channels) {}

    private static final int THREADS = 256;
    private static final int FULL_NODE = 8;
    /** What RCCL takes one xGMI link or one 400G NIC to carry. */
    private static final double LINK = 48;

    /** Reduce-scatter's channels between gfx950 nodes. The first rung is the size at which the table starts. */
    private static final Rung[] SCATTER_LADDER = ladder(512, 64 * KIB, 256 * KIB, 512 * KIB, MIB);

    private static final Rung[] GATHER_LADDER = ladder(2 * KIB, 256 * KIB, 512 * KIB, MIB, 4 * MIB);

    private final NodeGraph node;
    private final LibraryVersion version;
    private final boolean gfx950;
    private final boolean ainic;
    private final boolean full;
    private final RcclTables tables;

    /** @param ainic whether the NICs are AMD's own */
    RcclTuning(NodeGraph node, LibraryVersion version, boolean ainic) {
        this.node = node;
        this.version = version;
        this.ainic = ainic;
        gfx950 = node.architecture() != Gpu.Architecture.GFX942;
        full = node.gpus() >= FULL_NODE;
        tables = !full ? RcclTables.GENERIC : gfx950 ? RcclTables.GFX950 : RcclTables.GFX942;
    }

    private static Rung[] ladder(long start, long to16, long to32, long to40, long to56) {
        return new Rung[] {
            new Rung(start, 0),
            new Rung(2 * start, 2),
            new Rung(4 * start, 4),
            new Rung(8 * start, 8),
            new Rung(to16, 16),
            new Rung(to32, 32),
            new Rung(to40, 40),
            new Rung(to56, 56),
            new Rung(256 * MIB, 64)
        };
    }

    @Override
    public double estimate(CollectiveOp op, long bytes, Algorithm algorithm, Protocol protocol) {
        double links = LINK * Math.max(1, node.gpus() - 1);
        double bus = node.nodes() == 1 ? links : Math.min(links, node.nics() * node.nicRate());
        if (algorithm == Algorithm.TREE) {
            return tables.tree().tree(node, protocol)
                    + bytes / (1000 * bus * tables.treeShare(node.nodes(), bytes, protocol) / 2);
        }
        if (algorithm != Algorithm.RING) {
            return Double.POSITIVE_INFINITY;
        }
        boolean favoured = node.nodes() == 1 && protocol == Protocol.LL && op.isRooted();
        double share = tables.ringShare(node.nodes(), bytes, protocol) * (favoured ? 1.65 : 1);
        double bandwidth = bus * share * node.ranks() / TuningModel.steps(op, node.ranks());
        return tables.ring().ring(node, op, protocol, tables.tree(), true) + bytes / (1000 * bandwidth);
    }

    /** RCCL turns LL128 on only between the full nodes that it has models of. */
    @Override
    public boolean trustsLl128() {
        return node.nodes() > 1 && full && !node.nicsBehindCpu();
    }

    @Override
    public Optional<Protocol> protocolBySize(CollectiveOp op, long bytes) {
        long size = op == CollectiveOp.ALL_REDUCE ? bytes : bytes / node.ranks();
        if (node.nodes() == 1) {
            long most =
                    switch (op) {
                        case ALL_GATHER -> gfx950 ? 88_448 : -1;
                        case REDUCE_SCATTER -> gfx950 ? 175_488 : 352_128;
                        default -> -1;
                    };
            return size <= most ? Optional.of(Protocol.LL) : Optional.empty();
        }
        if (!full) {
            return Optional.empty();
        }
        SizeLimits limits = limits(op);
        // gfx942's two ranges for reduce-scatter overlap, and LL128 wins wherever it is on.
        boolean overlap = op == CollectiveOp.REDUCE_SCATTER && !gfx950 && !trustsLl128();
        if (size > 0 && size <= (overlap ? 640 * KIB : limits.ll)) {
            return Optional.of(Protocol.LL);
        }
        return Optional.of(size > 0 && size <= limits.ll128 && trustsLl128() ? Protocol.LL128 : Protocol.SIMPLE);
    }

    private SizeLimits limits(CollectiveOp op) {
        long growth = 3 * MIB * (node.levels() - 1);
        return switch (op) {
            case ALL_REDUCE ->
                gfx950
                        ? new SizeLimits(256 * KIB, (version.atLeast(2, 28) ? 70_640_910 : 17_660_227) + growth)
                        : new SizeLimits(MIB, 9 * MIB + growth);
            case ALL_GATHER -> gfx950 ? new SizeLimits(32 * KIB, 8 * MIB) : new SizeLimits(96 * KIB, 5_046_272);
            case REDUCE_SCATTER -> gfx950 ? new SizeLimits(64 * KIB, 4 * MIB) : new SizeLimits(128 * KIB, 3_211_264);
            case BROADCAST -> gfx950 ? new SizeLimits(2 * KIB, 16 * MIB) : new SizeLimits(8 * KIB, 32 * MIB);
            default -> new SizeLimits(gfx950 ? 16_383 : 4 * KIB, 16 * MIB);
        };
    }

    @Override
    public Optional<Algorithm> direct(CollectiveOp op, long bytes) {
        if (node.ranks() == FULL_NODE && node.nodes() == 1 && version.atLeast(2, 29) && bytes <= mostByPeerAccess(op)) {
            return Optional.of(Algorithm.DDA);
        }
        return Optional.of(Algorithm.DIRECT).filter(any -> node.ranks() % FULL_NODE == 0 && bytes <= mostBySends(op));
    }

    private static long mostByPeerAccess(CollectiveOp op) {
        return MIB
                * switch (op) {
                    case ALL_REDUCE, REDUCE_SCATTER -> 128;
                    case ALL_GATHER -> 64;
                    case ALL_TO_ALL -> 4;
                    default -> 0;
                };
    }

    private long mostBySends(CollectiveOp op) {
        long nodes = node.nodes();
        boolean newer = version.atLeast(2, 28);
        if (op == CollectiveOp.ALL_GATHER && version.atLeast(2, 27) && !(newer && ainic && nodes > 1)) {
            return MIB * (!gfx950 ? 4 : nodes == 1 ? 8 : nodes < 64 ? 2 * nodes : 72);
        }
        if (op == CollectiveOp.REDUCE_SCATTER && newer && gfx950 && full) {
            return MIB
                    * (!version.atLeast(2, 29)
                            ? (nodes == 4 ? 2 : 0)
                            : nodes == 4 ? 4 : nodes == 8 || nodes == 16 ? 8 : 0);
        }
        return 0;
    }

    /** RCCL has stored rings for these nodes: four on each xGMI link, or eight through each NIC. */
    @Override
    public int channels(Algorithm algorithm) {
        return node.nodes() > 1
                ? Math.min(64, 8 * node.gpus())
                : Math.min(112, 4 * Math.max(1, node.gpus() - 1) * (gfx950 ? 4 : 2));
    }

    @Override
    public int worthwhile(CollectiveOp op, long bytes, Algorithm algorithm, Protocol protocol, int available) {
        long perThread = TuningModel.bytesPerThread(algorithm, protocol, node.ranks());
        if (full && node.nodes() > 1 && (op == CollectiveOp.ALL_GATHER || op == CollectiveOp.REDUCE_SCATTER)) {
            int stepped = gfx950 ? climb(op == CollectiveOp.ALL_GATHER ? GATHER_LADDER : SCATTER_LADDER, bytes) : 0;
            if (stepped > 0 && stepped <= available) {
                return stepped;
            }
            if (protocol != Protocol.SIMPLE) {
                perThread = (protocol == Protocol.LL ? 16L : 64L) * node.ranks();
            }
        }
        return (int) Math.max(1, Math.min(available, bytes / (THREADS * perThread)));
    }

    /** Zero where the table has no entry. */
    private int climb(Rung[] ladder, long bytes) {
        for (Rung rung : ladder) {
            if (bytes <= rung.bytes * node.ranks()) {
                return rung.channels;
            }
        }
        return 0;
    }

    @Override
    public long cell() {
        return 16 * KIB;
    }
}
