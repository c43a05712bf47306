package io.fabrictwin.model.hardware;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import java.util.List;

/** The switches between nodes. The keys say what each field means. */
public record Network(Topology topology, int nodesPerLeaf, double oversubscription, Routing routing, long hopLatency) {
    public enum Topology {
        FLAT,
        RAIL,
        FAT_TREE
    }

    public enum Routing {
        SPRAY,
        HASH
    }

    public static final Key<Topology> TOPOLOGY = Key.of(
            "cluster.network.topology",
            Types.choice(Topology.class),
            "flat",
            "One switch; a leaf for each rail of a group of nodes; or one leaf for all NICs of a group.");
    public static final Key<Integer> NODES_PER_LEAF = Key.of(
            "cluster.network.nodes_per_leaf", Types.integer(1, Limits.RANKS), "16", "Nodes in the group under a leaf.");
    public static final Key<Double> OVERSUBSCRIPTION = Key.of(
            "cluster.network.oversubscription",
            Types.number(1, 1024),
            "1",
            "A leaf's capacity down to its NICs, divided by its capacity up to the spines.");
    public static final Key<Routing> ROUTING = Key.of(
            "cluster.network.routing",
            Types.choice(Routing.class),
            "spray",
            "Whether a flow is sprayed over all of a leaf's uplinks, or hashed onto one.");
    public static final Key<Long> HOP_LATENCY = Key.of(
            "cluster.network.hop_latency",
            Types.TIME,
            "0",
            "What each switch after the first adds. A path between leaves has two more.");
    static final List<Key<?>> KEYS = List.of(TOPOLOGY, NODES_PER_LEAF, OVERSUBSCRIPTION, ROUTING, HOP_LATENCY);

    static Network from(Settings settings) {
        Topology topology = settings.get(TOPOLOGY);
        return topology == Topology.FLAT
                ? new Network(topology, Limits.RANKS, 1, Routing.SPRAY, 0)
                : new Network(
                        topology,
                        settings.get(NODES_PER_LEAF),
                        settings.get(OVERSUBSCRIPTION),
                        settings.get(ROUTING),
                        settings.get(HOP_LATENCY));
    }
}
