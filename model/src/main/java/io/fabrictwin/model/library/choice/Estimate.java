package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.library.topology.NodeOrders;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;

/**
 * The library's own guess at a call's time: a latency, plus the size over a bandwidth. It only ranks the choices; the
 * time in a result always comes from the ops. The constants are those of NCCL 2.29 on Hopper and of RCCL on gfx942 and
 * gfx950, with their tables of corrections by size cut down to a few steps.
 */
final class Estimate {
    /** Microseconds under LL, LL128 and Simple. */
    private record Latencies(double[] base, double[] hop, double[] network) {}

    private static final Latencies NCCL_RING =
            new Latencies(new double[] {6.6, 14, 8.4}, new double[] {0.6, 1.9, 3.4}, new double[] {2.7, 4, 14});
    private static final Latencies NCCL_TREE =
            new Latencies(new double[] {6.8, 14, 8.4}, new double[] {0.6, 1.25, 4}, new double[] {5, 8.5, 14});
    private static final Latencies RCCL_RING =
            new Latencies(new double[] {12, 12, 17}, new double[] {0.8, 0.8, 2.1}, new double[] {9.5, 9.5, 320});
    private static final Latencies RCCL_TREE =
            new Latencies(new double[] {12, 12, 17}, new double[] {0.9, 0.9, 2.3}, new double[] {10.5, 10.5, 25});
    private static final double NVLS_LATENCY = 25;
    private static final double GB = 1e9;

    private final CallRequest request;
    private final int nodes;
    private final int gpus;
    private final int rings;
    /** The channels that NCCL's search found, before it doubled them. */
    private final int searched;

    private final double ringBandwidth;
    private final double advertised;

    Estimate(CallRequest request) {
        this.request = request;
        nodes = request.shape().nodes();
        gpus = request.shape().gpusPerNode();
        NodeOrders all = request.shape().orders();
        rings = all.count();
        searched = Math.max(1, request.channels() / 2);
        double links = all.linkRate(all.count());
        ringBandwidth = request.spansNodes() ? Math.min(links, all.count() * request.nicRate()) : links;
        advertised = request.spansNodes() ? Time.toMicros(request.settings().get(LibraryKeys.ADVERTISED_LATENCY)) : 0;
    }

    double micros(Choice choice) {
        return switch (request.library()) {
            case NONE -> 0;
            case NCCL -> nccl(choice.algorithm(), choice.protocol());
            case RCCL -> rccl(choice.algorithm(), choice.protocol());
        };
    }

    private double nccl(Algorithm algorithm, Protocol protocol) {
        double mostLl = (nodes == 1 ? 141 : nodes == 2 ? 45 : 35) * GB;
        if (algorithm.usesSwitch()) {
            return switched();
        }
        if (algorithm == Algorithm.TREE) {
            double simple = Math.min(0.92 * ringBandwidth, searched * (nodes <= 2 ? 41.4 : 36) * GB);
            double bus =
                    switch (protocol) {
                        case LL -> Math.min(simple / 3.8, mostLl);
                        case LL128 ->
                            Math.min(
                                    simple * (nodes == 1 ? 7.0 / 9 : 120.0 / 128),
                                    searched * (nodes <= 2 ? 36.7 : 29) * GB);
                        case SIMPLE -> simple;
                    };

            return treeLatency(NCCL_TREE, protocol) + transfer(2, bus * treeFilling(protocol));
        }
        double bus =
                switch (protocol) {
                    case LL -> Math.min(ringBandwidth / 2, mostLl);
                    case LL128 -> Math.min(0.92 * ringBandwidth, searched * 36.7 * GB);
                    case SIMPLE -> ringBandwidth;
                };
        // With one GPU a node nothing hides the network's latency.
        Latencies latencies = gpus == 1 ? new Latencies(NCCL_RING.base, NCCL_RING.hop, NCCL_TREE.network) : NCCL_RING;
        boolean plateau = protocol == Protocol.SIMPLE && nodes > 1 && request.operation() == CollectiveOp.ALL_REDUCE;
        return ringLatency(latencies, protocol) * (plateau ? 1.4 : 1) + transfer(busFactor(), bus);
    }

    /** How much of a tree's bandwidth NCCL expects before its pipeline is full. */
    private double treeFilling(Protocol protocol) {
        long mebibytes = request.bytes() / Size.MIB;
        if (mebibytes < 4) {
            return 0.6;
        }
        if (protocol != Protocol.SIMPLE) {
            return mebibytes < 128 ? 0.9 : 1;
        }
        return mebibytes < 128 ? 0.75 : mebibytes < 512 ? 0.9 : 1;
    }

    private double switched() {
        double perGpu = Math.min(60 * GB, request.cluster().interconnect().rate() / 6);
        if (nodes == 1) {
            double passes = request.operation() == CollectiveOp.ALL_REDUCE ? 1 : 2;
            return NVLS_LATENCY + passes * transfer(busFactor(), gpus * perGpu);
        }
        double perNic =
                nodes == 2 ? Math.min(57.7 * GB, 2 * request.nicRate()) : Math.min(45.5 * GB, 0.95 * request.nicRate());
        return NVLS_LATENCY
                + 2 * levels() * network(NCCL_TREE, Protocol.SIMPLE)
                + transfer(busFactor(), rings * perNic);
    }

    /** RCCL picks the protocol by size, and only the algorithm by its estimate. */
    private double rccl(Algorithm algorithm, Protocol protocol) {
        double unwanted = Math.abs(protocol.ordinal() - rcclProtocol().ordinal()) * Time.toMicros(Time.MAX);
        if (algorithm == Algorithm.RING) {
            return unwanted + ringLatency(RCCL_RING, Protocol.SIMPLE) + transfer(busFactor(), ringBandwidth);
        }
        return unwanted
                + treeLatency(RCCL_TREE, Protocol.SIMPLE)
                + transfer(2, (nodes <= 2 ? 0.59 : 0.59 * 0.6) * ringBandwidth);
    }

    private Protocol rcclProtocol() {
        long bytes = request.bytes();
        if (nodes == 1) {
            long mostLl = request.operation() == CollectiveOp.ALL_REDUCE
                            || request.operation().isRooted()
                    ? 256 * Size.KIB
                    : 88_448L * gpus;
            return bytes <= mostLl ? Protocol.LL : Protocol.SIMPLE;
        }
        return switch (request.operation()) {
            case ALL_REDUCE -> bySize(bytes, (gpus >= 8 ? 256 : 4) * Size.KIB, (nodes == 2 ? 64 : 256) * Size.MIB);
            case ALL_GATHER, REDUCE_SCATTER -> bySize(bytes / request.ranks(), 64 * Size.KIB, 8 * Size.MIB);
            case BROADCAST -> bySize(bytes, 2 * Size.KIB, 16 * Size.MIB);
            default -> bySize(bytes, 16 * Size.KIB, 16 * Size.MIB);
        };
    }

    /** RCCL turns LL128 on only for the full nodes that it has models of. */
    private Protocol bySize(long bytes, long mostLl, long mostLl128) {
        if (bytes <= mostLl) {
            return Protocol.LL;
        }
        return bytes <= mostLl128 && gpus >= 8 ? Protocol.LL128 : Protocol.SIMPLE;
    }

    private double ringLatency(Latencies latencies, Protocol protocol) {
        int p = protocol.ordinal();
        if (request.operation().isRooted()) {
            return latencies.base[p] + request.ranks() * latencies.hop[p] + (nodes - 1) * network(latencies, protocol);
        }
        int laps = request.operation() == CollectiveOp.ALL_REDUCE ? 2 : 1;
        double hop = Math.max(latencies.hop[p], nodes > 1 ? 1 : 0);
        return latencies.base[p]
                + laps * ((request.ranks() - nodes) * hop + (nodes - 1) * network(latencies, protocol));
    }

    private double treeLatency(Latencies latencies, Protocol protocol) {
        int p = protocol.ordinal();
        return latencies.base[p] + 2 * ((gpus - 1) * latencies.hop[p] + levels() * network(latencies, protocol));
    }

    private double network(Latencies latencies, Protocol protocol) {
        return latencies.network[protocol.ordinal()] + advertised * (protocol == Protocol.SIMPLE ? 2 : 1);
    }

    private int levels() {
        return 31 - Integer.numberOfLeadingZeros(nodes);
    }

    private double busFactor() {
        return request.operation().busFactor(request.ranks());
    }

    private double transfer(double busFactor, double busBandwidth) {
        return request.bytes() * busFactor / busBandwidth * 1e6;
    }
}
