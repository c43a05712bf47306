package io.fabrictwin.model.hardware;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.units.Numbers;
import java.util.List;
import java.util.stream.Stream;

/**
 * Alike nodes of GPUs and NICs, and the network between them. Rank r is GPU r mod gpusPerNode of its node.
 *
 * <p>A node is a host: it has its own memory and NICs. A domain is the run of hosts whose GPUs can load and store each
 * other's memory, which is one host except on machines such as NVL72.
 */
public record Cluster(
        int nodes,
        int gpusPerNode,
        int nicsPerGpu,
        int gpusPerNic,
        double hostMemoryRate,
        Gpu gpu,
        Interconnect interconnect,
        Nic nic,
        Network network,
        GpuDirect gpuDirect,
        Recovery recovery,
        List<Fault> faults) {
    public static final Key<Integer> NODES =
            Key.of("cluster.nodes", Types.integer(1, Limits.RANKS), "1", "Nodes in the cluster.");
    public static final Key<Integer> GPUS_PER_NODE = Key.of(
            "cluster.gpus_per_node", Types.integer(1, 128), "1", "GPUs in use in each node. Each keeps its NICs.");
    public static final Key<Integer> NICS_PER_GPU =
            Key.of("cluster.nics_per_gpu", Types.integer(1, 16), "1", "NICs of each GPU.");
    public static final Key<Integer> GPUS_PER_NIC =
            Key.of("cluster.gpus_per_nic", Types.integer(1, 128), "1", "GPUs that share those NICs.");
    public static final Key<Double> HOST_MEMORY_RATE = Key.of(
            "cluster.host.memory_rate",
            Types.RATE,
            "unlimited",
            "Bandwidth of a node's or a GPU's memory, reads and writes together.");

    /** Who made the host's processors. */
    public enum Cpu {
        INTEL,
        AMD,
        ARM
    }

    public static final Key<Cpu> CPU = Key.of(
            "cluster.host.cpu",
            Types.choice(Cpu.class),
            "intel",
            "NCCL tunes for slower proxy threads on AMD's processors.");

    public static List<Key<?>> keys() {
        List<Key<?>> own = List.of(NODES, GPUS_PER_NODE, NICS_PER_GPU, GPUS_PER_NIC, HOST_MEMORY_RATE, CPU);
        return Stream.of(
                        own,
                        Gpu.KEYS,
                        Interconnect.KEYS,
                        Nic.KEYS,
                        Network.KEYS,
                        GpuDirect.KEYS,
                        Recovery.KEYS,
                        Slowdown.KEYS)
                .flatMap(List::stream)
                .toList();
    }

    public static Cluster from(Settings settings) {
        int nodes = settings.get(NODES);
        int gpus = settings.get(GPUS_PER_NODE);
        if ((long) nodes * gpus > Limits.RANKS) {
            throw settings.error(
                    NODES,
                    nodes + " nodes of " + gpus + " GPUs are past the limit of " + Numbers.grouped(Limits.RANKS)
                            + " ranks; use fewer");
        }
        Cluster cluster = new Cluster(
                nodes,
                gpus,
                settings.get(NICS_PER_GPU),
                settings.get(GPUS_PER_NIC),
                settings.get(HOST_MEMORY_RATE),
                Gpu.from(settings),
                Interconnect.from(settings, nodes),
                Nic.from(settings),
                Network.from(settings),
                GpuDirect.from(settings),
                Recovery.UNUSED,
                List.of());
        if (Fabric.resources(cluster) > Fabric.MOST_RESOURCES) {
            throw settings.error(
                    NODES,
                    "the cluster has more than " + Numbers.grouped(Fabric.MOST_RESOURCES)
                            + " links and pipelines; use fewer nodes, NICs or pipelines, or fewer nodes under a leaf");
        }
        if (cluster.network.topology().hasRails() && cluster.network.leavesPerPod() % cluster.nicsPerNode() != 0) {
            throw settings.error(
                    Network.LEAVES_PER_POD,
                    "a group of nodes has a leaf for each of its " + cluster.nicsPerNode()
                            + " rails, and lies in one pod; use a multiple of " + cluster.nicsPerNode());
        }
        return cluster.afflicted(settings);
    }

    private Cluster afflicted(Settings settings) {
        List<Fault> listed = Slowdown.faults(settings, this);
        boolean loses = network.queues() == Network.Queues.LOSSY
                || listed.stream().anyMatch(fault -> fault.down() || fault.loss() > 0);
        return with(nodes, loses ? Recovery.from(settings, nic, network) : recovery, listed);
    }

    /** Its first so many nodes. */
    public Cluster firstNodes(int count) {
        return with(count, recovery, faults);
    }

    public Cluster withFaults(List<Fault> others) {
        return with(nodes, recovery, others);
    }

    private Cluster with(int count, Recovery onLoss, List<Fault> unhealthy) {
        return new Cluster(
                count,
                gpusPerNode,
                nicsPerGpu,
                gpusPerNic,
                hostMemoryRate,
                gpu,
                interconnect,
                nic,
                network,
                gpuDirect,
                onLoss,
                unhealthy);
    }

    public int ranks() {
        return nodes * gpusPerNode;
    }

    public int nodeOf(int rank) {
        return rank / gpusPerNode;
    }

    public int gpuOf(int rank) {
        return rank % gpusPerNode;
    }

    /** Whether two ranks share host memory and NICs. */
    public boolean sameHost(int rank, int peer) {
        return nodeOf(rank) == nodeOf(peer);
    }

    /** Whether one rank's GPU can reach the other's memory without a NIC. */
    public boolean canLoadStore(int rank, int peer) {
        return domain(rank) == domain(peer);
    }

    public int domain(int rank) {
        return rank / gpusPerDomain();
    }

    public int domains() {
        return nodes / interconnect.nodesPerDomain();
    }

    public int gpusPerDomain() {
        return gpusPerNode * interconnect.nodesPerDomain();
    }

    public int nicsPerNode() {
        return (gpusPerNode + gpusPerNic - 1) / gpusPerNic * nicsPerGpu;
    }

    /** The index in its node of one of a rank's NICs. Slots wrap round. */
    public int nicOf(int rank, int slot) {
        return gpuOf(rank) / gpusPerNic * nicsPerGpu + slot % nicsPerGpu;
    }
}
