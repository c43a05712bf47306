package io.fabrictwin.model.hardware;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import java.util.List;

/**
 * The switches between nodes. The keys say what each field means.
 *
 * @param leavesPerPod 0 where there is no third tier
 * @param queueBytes the pause threshold of a lossless switch, or the buffer of a lossy one
 */
public record Network(
        Topology topology,
        int nodesPerLeaf,
        double oversubscription,
        int leavesPerPod,
        double coreOversubscription,
        Routing routing,
        double steeringEfficiency,
        long hopLatency,
        Queues queues,
        long queueBytes) {
    public enum Topology {
        FLAT,
        RAIL,
        FAT_TREE,
        RAIL_ONLY;

        /** Whether each NIC of a node hangs from a leaf of its own. */
        public boolean hasRails() {
            return this == RAIL || this == RAIL_ONLY;
        }
    }

    public enum Routing {
        SPRAY,
        HASH,
        ADAPTIVE
    }

    /** What a switch does when a queue fills. */
    public enum Queues {
        NONE,
        LOSSLESS,
        TRIMMING,
        LOSSY
    }

    public static final Key<Topology> TOPOLOGY =
            Key.of("cluster.network.topology", Types.choice(Topology.class), "flat", "How switches join the NICs.");
    public static final Key<Integer> NODES_PER_LEAF =
            Key.of("cluster.network.nodes_per_leaf", Types.integer(1, Limits.RANKS), "16", "Nodes under one leaf.");
    public static final Key<Double> OVERSUBSCRIPTION = Key.of(
            "cluster.network.oversubscription",
            Types.number(1, 1024),
            "1",
            "A leaf's downward capacity over its upward one. For the core, a pod's.");
    public static final Key<Integer> LEAVES_PER_POD = Key.of(
            "cluster.network.leaves_per_pod",
            Types.integer(0, Limits.RANKS),
            "0",
            "Leaves under one set of spines; 0 means no third tier.");
    public static final Key<Double> CORE_OVERSUBSCRIPTION = Key.of(
            "cluster.network.core_oversubscription",
            Types.number(1, 1024),
            "1",
            "A leaf's downward capacity over its upward one. For the core, a pod's.");
    public static final Key<Routing> ROUTING = Key.of(
            "cluster.network.routing",
            Types.choice(Routing.class),
            "spray",
            "How a flow picks among a switch's uplinks.");
    public static final Key<Double> STEERING_EFFICIENCY = Key.of(
            "cluster.network.steering_efficiency",
            Types.number(0.01, 1),
            "90%",
            "The share of unequal uplinks' summed rate that `adaptive` reaches (assumed).");
    public static final Key<Long> HOP_LATENCY =
            Key.of("cluster.network.hop_latency", Types.TIME, "0", "What each switch after the first adds.");
    public static final Key<Queues> QUEUES = Key.of(
            "cluster.network.queues",
            Types.choice(Queues.class),
            "none",
            "Whether congested switches pause senders (PFC), trim packets (UEC) or drop them.");
    public static final Key<Long> PAUSE_THRESHOLD = Key.of(
            "cluster.network.pause_threshold",
            Types.size(1),
            "375kB",
            "What a lossless switch holds for one sender (assumed).");
    public static final Key<Long> BUFFER =
            Key.of("cluster.network.buffer", Types.size(1), "2.1MB", "What a lossy switch's port holds (assumed).");

    static final List<Key<?>> KEYS = List.of(
            TOPOLOGY,
            NODES_PER_LEAF,
            OVERSUBSCRIPTION,
            LEAVES_PER_POD,
            CORE_OVERSUBSCRIPTION,
            ROUTING,
            STEERING_EFFICIENCY,
            HOP_LATENCY,
            QUEUES,
            PAUSE_THRESHOLD,
            BUFFER);

    static Network from(Settings settings) {
        Topology topology = settings.get(TOPOLOGY);
        Queues queues = settings.get(QUEUES);
        long queueBytes =
                switch (queues) {
                    case LOSSLESS -> settings.get(PAUSE_THRESHOLD);
                    case LOSSY -> settings.get(BUFFER);
                    case NONE, TRIMMING -> 0;
                };
        if (topology == Topology.FLAT) {
            return new Network(topology, Limits.RANKS, 1, 0, 1, Routing.SPRAY, 1, 0, queues, queueBytes);
        }
        int leavesPerPod = settings.get(LEAVES_PER_POD);
        Routing routing = settings.get(ROUTING);
        return new Network(
                topology,
                settings.get(NODES_PER_LEAF),
                settings.get(OVERSUBSCRIPTION),
                leavesPerPod,
                leavesPerPod == 0 ? 1 : settings.get(CORE_OVERSUBSCRIPTION),
                routing,
                routing == Routing.ADAPTIVE ? settings.get(STEERING_EFFICIENCY) : 1,
                settings.get(HOP_LATENCY),
                queues,
                queueBytes);
    }
}
