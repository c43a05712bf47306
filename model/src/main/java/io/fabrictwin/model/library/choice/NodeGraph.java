package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.hardware.GpuDirect;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.library.topology.CommShape;
import io.fabrictwin.model.units.Time;

/**
 * A communicator's hardware as the library sees it. To the library a load/store domain is one node, however many hosts
 * it spans. Rates are in GB/s and are the library's nominal ones, which no simulated transfer uses.
 *
 * @param gpus the communicator's GPUs in each node
 * @param linkRate of one GPU's links behind a switch, or of one pair's in a mesh
 * @param nics in each node, counting the NICs of one GPU as one
 * @param nicsBehindCpu whether a GPU reaches its NIC through the CPU, and not through a PCIe switch
 * @param nicsShared whether a NIC is as near to two GPUs as to one
 * @param advertisedLatency what the NET plugin reports, in microseconds
 */
record NodeGraph(
        Gpu.Architecture architecture,
        Cluster.Cpu cpu,
        int nodes,
        int gpus,
        Interconnect.Kind links,
        double linkRate,
        int nics,
        double nicRate,
        boolean nicsBehindCpu,
        boolean nicsShared,
        double advertisedLatency) {
    private static final double GB = 1e9;
    /** What NCCL takes a PCIe 4 link to carry. */
    private static final double PCIE = 24;

    static NodeGraph of(Settings settings, CommShape shape, Gpu.Architecture architecture) {
        Cluster cluster = shape.cluster();
        Interconnect.Kind links = cluster.interconnect().kind();
        boolean spans = shape.nodes() > 1;
        return new NodeGraph(
                architecture,
                spans ? settings.get(Cluster.CPU) : Cluster.Cpu.INTEL,
                shape.nodes(),
                shape.gpusPerNode(),
                links,
                links == Interconnect.Kind.PCIE || links == Interconnect.Kind.XGMI
                        ? PCIE
                        : nvlinkRate(settings, architecture, links),
                (shape.gpusPerNode() + shape.gpusPerNic() - 1) / shape.gpusPerNic(),
                cluster.nic().portRate() * cluster.nicsPerGpu() / GB,
                cluster.gpuDirect().attachment() == GpuDirect.NicAttachment.CPU
                        || !cluster.gpuDirect().on(),
                shape.gpusPerNic() > 1 || shape.gpusPerNode() > shape.gpusPerHost(),
                spans ? Time.toMicros((double) settings.get(LibraryKeys.ADVERTISED_LATENCY)) : 0);
    }

    private static double nvlinkRate(Settings settings, Gpu.Architecture architecture, Interconnect.Kind links) {
        int ofGpu = architecture == Gpu.Architecture.AMPERE ? 12 : 18;
        int count = settings.find(Interconnect.LINKS).orElse(links.isPairwise() ? ofGpu / 3 : ofGpu);
        return count
                * switch (architecture) {
                    case BLACKWELL -> 40.1;
                    case HOPPER -> 20.6;
                    default -> 20;
                };
    }

    int ranks() {
        return nodes * gpus;
    }

    /** The depth of a binary tree over the nodes. */
    int levels() {
        return 31 - Integer.numberOfLeadingZeros(nodes);
    }

    /** How many channels of this speed can leave one GPU for its neighbours. */
    int channelsPerGpu(double speed) {
        return ((int) (linkRate / speed)) * (links.isPairwise() ? gpus - 1 : 1);
    }

    /** How many chains of this speed fit through a node. A chain's last GPU sends to its NIC instead. */
    int chains(double speed) {
        if (gpus == 1) {
            return Integer.MAX_VALUE;
        }
        return links.isPairwise() ? ((int) (linkRate / speed)) * gpus : (int) (linkRate * gpus / (gpus - 1) / speed);
    }

    /** What the library expects a proxy thread to spend on one post, in microseconds. */
    double postCost() {
        return cpu == Cluster.Cpu.AMD ? 2 : 1;
    }
}
