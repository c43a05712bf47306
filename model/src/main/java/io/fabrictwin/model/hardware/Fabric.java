package io.fabrictwin.model.hardware;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.units.Rate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Numbers a cluster's shared resources and finds routes through them. Nothing is stored per node.
 *
 * <p>Node n owns the ids from {@code n * perNode()}, laid out alike in every node; uplinks come after the last node's.
 */
public final class Fabric {
    static final int MOST_RESOURCES = 1 << 26;

    private static final Pattern OWNER = Pattern.compile("node(\\d{1,9})(/.*)?");
    static final int TX = 0;
    static final int RX = 1;
    private static final int GPU_MEMORY = 0;
    private static final int GPU_PCIE = 1;
    private static final int GPU_LINKS = 3;
    private static final int NIC_PCIE = 0;
    private static final int NIC_PORT = 2;
    private static final int NIC_PIPELINES = 4;

    private final Cluster cluster;
    private final List<Resource> node = new ArrayList<>();
    private final int perGpu;
    private final int perNic;
    private final Switches switches;
    private final FabricHealth health;

    /** The seed feeds the switches' hash. */
    public Fabric(Cluster cluster, long seed) {
        this.cluster = cluster;
        IntStream.range(0, cluster.gpusPerNode()).forEach(this::addGpu);
        perGpu = node.size() / cluster.gpusPerNode();
        perNic = NIC_PIPELINES + 2 * cluster.nic().pipelines();
        IntStream.range(0, cluster.nicsPerNode()).forEach(this::addNic);
        node.add(new Resource(ResourceKind.HOST_MEMORY, "memory", cluster.hostMemoryRate()));

        switches = new Switches(cluster, seed, firstUplink());
        health = new FabricHealth(cluster, this);
    }

    /** No fewer than {@link #size} would give, without the risk of overflow. */
    static long resources(Cluster cluster) {
        long links = cluster.interconnect().kind().isPairwise() ? cluster.gpusPerNode() : 2;
        long perNode = cluster.gpusPerNode() * (GPU_LINKS + links)
                + cluster.nicsPerNode() * (NIC_PIPELINES + 2L * cluster.nic().pipelines())
                + 1;
        return cluster.nodes() * perNode + Switches.mostResources(cluster);
    }

    private void addGpu(int index) {
        String name = "gpu" + index;
        node.add(new Resource(
                ResourceKind.GPU_MEMORY, name + "/memory", cluster.gpu().memoryRate()));
        addBothWays(ResourceKind.PCIE, name + "/pcie", cluster.gpu().pcieRate());
        Interconnect links = cluster.interconnect();
        if (links.kind() == Interconnect.Kind.NVSWITCH) {
            addBothWays(ResourceKind.NVLINK, name + "/nvlink", links.rate());
        } else if (links.kind().isPairwise()) {
            ResourceKind kind = links.kind() == Interconnect.Kind.XGMI ? ResourceKind.XGMI : ResourceKind.NVLINK;
            for (int peer = 0; peer < cluster.gpusPerNode(); peer++) {
                node.add(new Resource(kind, name + "/" + Types.word(kind) + peer, links.rate()));
            }
        }
    }

    private void addNic(int index) {
        Nic nic = cluster.nic();
        addBothWays(ResourceKind.PCIE, "nic" + index + "/pcie", nic.pcieRate());
        addBothWays(ResourceKind.PORT, "nic" + index + "/port", nic.portRate());
        for (int pipeline = 0; pipeline < nic.pipelines(); pipeline++) {
            addBothWays(ResourceKind.PIPELINE, "nic" + index + "/pipeline" + pipeline, nic.pipelineRate());
        }
    }

    private void addBothWays(ResourceKind kind, String name, double rate) {
        node.add(new Resource(kind, name + "/tx", rate));
        node.add(new Resource(kind, name + "/rx", rate));
    }

    public int perNode() {
        return node.size();
    }

    public int size() {
        return firstUplink() + switches.size();
    }

    /** The nodes after which the switches repeat. */
    public int period() {
        return switches.period();
    }

    public FabricHealth health() {
        return health;
    }

    Switches switches() {
        return switches;
    }

    public ResourceKind kind(int id) {
        return id < firstUplink() ? node.get(id % perNode()).kind() : ResourceKind.UPLINK;
    }

    /** Its rate as a run starts. */
    public double rate(int id) {
        return rate(id, 0);
    }

    public double rate(int id, long time) {
        double rate = id < firstUplink() ? node.get(id % perNode()).rate() : switches.rate(id);
        return health.isAfflicted(id) ? rate * health.at(id, time).share() : rate;
    }

    public String name(int id) {
        return id < firstUplink()
                ? "node" + id / perNode() + "/" + node.get(id % perNode()).name()
                : switches.name(id);
    }

    /** Whether a switch sends on it, and so keeps a queue for it. */
    public boolean leavesSwitch(int id) {
        return id >= firstUplink()
                || (kind(id) == ResourceKind.PORT
                        && node.get(id % perNode()).name().endsWith("/rx"));
    }

    /** The resource of this name, or all beneath it: "node0/nic3" has a port, pipelines and a PCIe link. */
    int[] named(String name) {
        Matcher owner = OWNER.matcher(name);
        if (!owner.matches()) {
            return switches.named(name);
        }
        int index = Integer.parseInt(owner.group(1));
        if (index >= cluster.nodes()) {
            return new int[0];
        }
        return IntStream.range(index * perNode(), (index + 1) * perNode())
                .filter(id -> (name(id) + "/").startsWith(name + "/"))
                .toArray();
    }

    /** Why the routes and rates of one group of leaves do not stand for every group's, if they do not. */
    public Optional<String> asymmetry() {
        if (!cluster.faults().isEmpty()) {
            Fault fault = cluster.faults().get(0);
            return Optional.of(fault.parts(cluster).get(0)
                    + (fault.share() < 1
                            ? " is slowed (cluster.slow, cluster.faults)"
                            : " has a fault (cluster.faults)"));
        }
        return switches.size() > 0 && cluster.network().routing() == Network.Routing.HASH
                ? Optional.of("flows are hashed onto uplinks (cluster.network.routing)")
                : Optional.empty();
    }

    /**
     * What a resource becomes when each node's GPUs and NICs are turned round until its own are the first. Only for a cluster
     * whose GPUs each have their own NICs, with two tiers of switches at most.
     */
    public int onFirstRail(int id) {
        if (id >= firstUplink()) {
            return switches.onFirstRail(id);
        }
        int gpus = cluster.gpusPerNode();
        int within = id % perNode();
        if (within >= gpus * perGpu) {
            return isSharedByRails(id)
                    ? id
                    : id - within + gpus * perGpu + (within - gpus * perGpu) % (perNic * cluster.nicsPerGpu());
        }
        int part = within % perGpu;
        boolean toPeer = part >= GPU_LINKS && cluster.interconnect().kind().isPairwise();
        return id - within + (toPeer ? GPU_LINKS + Math.floorMod(part - GPU_LINKS - within / perGpu, gpus) : part);
    }

    /** Whether it serves every GPU of a node, and so stays where it is when they are turned round. */
    public boolean isSharedByRails(int id) {
        return id < firstUplink()
                ? kind(id) == ResourceKind.HOST_MEMORY
                : !cluster.network().topology().hasRails();
    }

    /** The leaf that a NIC hangs from. */
    public int leaf(Endpoint end) {
        return switches.leaf(end);
    }

    /** Whether the switches join two NICs at all. */
    public boolean joins(Endpoint from, Endpoint to) {
        return cluster.network().topology() != Network.Topology.RAIL_ONLY || from.nic() == to.nic();
    }

    /** The id of a pipeline's sending side, which also names its serial stage. */
    public int pipeline(Endpoint end) {
        return nic(end) + NIC_PIPELINES + 2 * end.pipeline();
    }

    /** From NIC to NIC. {@code flow} tells apart the queue pairs between two ranks, for the switches' hash. */
    public Route network(Endpoint from, Endpoint to, int flow) {
        IntStream.Builder ids = IntStream.builder();
        long latency = cluster.nic().latency();
        for (int way = TX; way <= RX; way++) {
            Endpoint end = way == TX ? from : to;
            addLimiting(ids, memory(end.rank(), end.memory()));
            if (end.memory() == Memory.GPU) {
                addLimiting(ids, gpu(end.rank()) + GPU_PCIE + way);
                if (!cluster.gpuDirect().on()) {
                    addStaging(ids, end.rank(), way);
                    latency += cluster.gpuDirect().stagingLatency();
                }
            }
            addLimiting(ids, nic(end) + NIC_PCIE + way);
            ids.add(pipeline(end) + way).add(nic(end) + NIC_PORT + way);
        }
        latency += switches.route(from, to, flow, health::isGone, ids)
                * cluster.network().hopLatency();
        return new Route(ids.build().toArray(), latency);
    }

    /** Bytes are written to host memory and read again. Under one PCIe switch they cross its link to the CPU both ways. */
    private void addStaging(IntStream.Builder ids, int rank, int way) {
        addLimiting(ids, memory(rank, Memory.HOST));
        addLimiting(ids, memory(rank, Memory.HOST));
        if (cluster.gpuDirect().attachment() == GpuDirect.NicAttachment.SWITCH) {
            addLimiting(ids, gpu(rank) + GPU_PCIE + TX + RX - way);
        }
    }

    /** Loads and stores between two memories of one domain. A copy within one memory lists it twice. */
    public Route direct(int from, Memory fromMemory, int to, Memory toMemory) {
        assert cluster.canLoadStore(from, to) : "rank " + from + " cannot reach the memory of rank " + to;
        IntStream.Builder ids = IntStream.builder();
        addLimiting(ids, memory(from, fromMemory));
        addLimiting(ids, memory(to, toMemory));
        boolean peers = from != to && fromMemory == Memory.GPU && toMemory == Memory.GPU;
        if (peers && cluster.interconnect().kind().isPairwise()) {
            addLimiting(ids, gpu(from) + GPU_LINKS + cluster.gpuOf(to));
        } else if (peers || fromMemory != toMemory) {
            int link = peers && cluster.interconnect().kind() == Interconnect.Kind.NVSWITCH ? GPU_LINKS : GPU_PCIE;
            if (fromMemory == Memory.GPU) {
                addLimiting(ids, gpu(from) + link + TX);
            }
            if (toMemory == Memory.GPU) {
                addLimiting(ids, gpu(to) + link + RX);
            }
        }
        return new Route(
                ids.build().toArray(), from == to ? 0 : cluster.interconnect().latency());
    }

    /** One GPU's side of an in-switch reduction or multicast: towards the switch, or back from it. */
    public Route toSwitch(int rank, boolean sending) {
        IntStream.Builder ids = IntStream.builder();
        addLimiting(ids, memory(rank, Memory.GPU));
        addLimiting(ids, gpu(rank) + GPU_LINKS + (sending ? TX : RX));
        return new Route(ids.build().toArray(), cluster.interconnect().latency());
    }

    public int memory(int rank, Memory memory) {
        int owner = cluster.gpu().shared() ? rank - cluster.gpuOf(rank) : rank;
        return memory == Memory.GPU ? gpu(owner) + GPU_MEMORY : (cluster.nodeOf(rank) + 1) * perNode() - 1;
    }

    private void addLimiting(IntStream.Builder ids, int id) {
        if (rate(id) != Rate.UNLIMITED) {
            ids.add(id);
        }
    }

    private int gpu(int rank) {
        return cluster.nodeOf(rank) * perNode() + cluster.gpuOf(rank) * perGpu;
    }

    private int nic(Endpoint end) {
        return cluster.nodeOf(end.rank()) * perNode() + cluster.gpusPerNode() * perGpu + end.nic() * perNic;
    }

    int firstUplink() {
        return cluster.nodes() * perNode();
    }
}
