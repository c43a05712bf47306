package io.fabrictwin.model.hardware;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import java.util.List;

/**
 * What joins the GPUs of one load/store domain. The keys say what each field means.
 *
 * @param nodesPerDomain the hosts that the job has in each domain, which divides its nodes
 */
public record Interconnect(Kind kind, double rate, long latency, boolean inSwitchReduction, int nodesPerDomain) {
    public enum Kind {
        XGMI,
        NVSWITCH,
        PCIE,
        MESH;

        /** Whether each pair of GPUs has a link of its own. */
        public boolean isPairwise() {
            return this == XGMI || this == MESH;
        }
    }

    public static final Key<Kind> KIND = Key.of(
            "cluster.interconnect.kind",
            Types.choice(Kind.class),
            "nvswitch",
            "What joins a node's GPUs. `xgmi` is a full mesh, and `mesh` is one of NVLinks.");
    public static final Key<Double> RATE = Key.of(
            "cluster.interconnect.rate",
            Types.RATE,
            "unlimited",
            "Payload rate each way, for a pair of GPUs in a mesh, or for one GPU under `nvswitch`.");
    public static final Key<Long> LATENCY =
            Key.of("cluster.interconnect.latency", Types.TIME, "0", "One way between two GPUs of a domain.");
    public static final Key<Boolean> IN_SWITCH_REDUCTION =
            Key.of("cluster.interconnect.in_switch_reduction", Types.FLAG, "false", "Whether the switch offers NVLS.");
    public static final Key<Integer> NODES_PER_DOMAIN = Key.of(
            "cluster.interconnect.nodes_per_domain",
            Types.integer(1, 1024),
            "1",
            "Hosts on one NVLink switch, such as 18 in NVL72. A job takes equally many from each domain.");
    public static final Key<Integer> LINKS = Key.of(
            "cluster.interconnect.links",
            Types.integer(1, 256),
            "NVLinks of a GPU (by default 12 on Ampere, then 18), or of a pair under `mesh` (a third of those). It only steers the library's search.");

    static final List<Key<?>> KEYS = List.of(KIND, RATE, LATENCY, IN_SWITCH_REDUCTION, NODES_PER_DOMAIN, LINKS);

    static Interconnect from(Settings settings, int nodes) {
        Kind kind = settings.get(KIND);
        int most = settings.get(NODES_PER_DOMAIN);
        if (most > 1 && kind != Kind.NVSWITCH) {
            throw settings.error(
                    NODES_PER_DOMAIN, "only a switch joins hosts; set it to 1, or set " + KIND.name() + " to nvswitch");
        }
        int used = Math.min(most, nodes);
        while (nodes % used != 0) {
            used--;
        }
        if (2 * used <= Math.min(most, nodes)) {
            throw settings.error(
                    NODES_PER_DOMAIN,
                    nodes + " nodes do not fill domains of " + most + " evenly; use a multiple of " + most
                            + " nodes, or set this to the number that the job has in each domain");
        }
        return new Interconnect(
                kind, settings.get(RATE), settings.get(LATENCY), settings.get(IN_SWITCH_REDUCTION), used);
    }
}
