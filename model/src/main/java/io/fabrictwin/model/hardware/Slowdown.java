package io.fabrictwin.model.hardware;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.units.Rate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The parts of a cluster that a study has slowed, under the names that telemetry gives them.
 *
 * @param link one link, or one direction of it: "node0/nic3/port", "leaf1/uplink0/tx"
 * @param nic "node0/nic3"
 * @param share how much of its rate each slowed part keeps
 */
public record Slowdown(Optional<String> link, Optional<String> nic, Optional<Integer> rank, double share) {
    public static final Key<String> LINK = Key.of(
            "cluster.slow.link",
            Types.TEXT,
            "A link to slow, named as in telemetry.csv: `node0/nic3/port`, `node0/gpu1/xgmi2`, `leaf1/uplink0/tx`; or `none`.");
    public static final Key<String> NIC = Key.of(
            "cluster.slow.nic",
            Types.TEXT,
            "A NIC to slow, as in `node0/nic3`, or `none`: its PCIe link, pipelines and port.");
    public static final Key<Integer> RANK = Key.of(
            "cluster.slow.rank",
            Types.integer(0, Limits.RANKS),
            "A rank to slow: its GPU's memory and links, and its NICs.");
    public static final Key<Double> TO = Key.of(
            "cluster.slow.to", Types.number(0.0001, 1), "50%", "The share of its rate that a slowed part keeps.");

    static final List<Key<?>> KEYS = List.of(LINK, NIC, RANK, TO);

    static Slowdown from(Settings settings) {
        Optional<String> link = name(settings, LINK);
        Optional<String> nic = name(settings, NIC);
        Optional<Integer> rank = settings.find(RANK);
        boolean any = link.isPresent() || nic.isPresent() || rank.isPresent();
        return new Slowdown(link, nic, rank, any ? settings.get(TO) : 1);
    }

    private static Optional<String> name(Settings settings, Key<String> key) {
        return settings.find(key)
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .filter(name -> !name.equals("none"));
    }

    /** Refuses a name that the cluster does not have, or whose rate no share can lower. */
    void check(Settings settings, Cluster cluster) {
        if (link.isEmpty() && nic.isEmpty() && rank.isEmpty()) {
            return;
        }
        if (rank.isPresent() && rank.get() >= cluster.ranks()) {
            throw settings.error(
                    RANK, "there is no rank " + rank.get() + "; pick one from 0 to " + (cluster.ranks() - 1));
        }
        Fabric fabric = new Fabric(cluster, 0);
        if (nic.isPresent() && !(nic.get().matches("node\\d+/nic\\d+") && fabric.named(nic.get()).length > 0)) {
            throw settings.error(
                    NIC,
                    "there is no NIC '" + nic.get() + "'; name one from node0/nic0 to node" + (cluster.nodes() - 1)
                            + "/nic" + (cluster.nicsPerNode() - 1));
        }
        if (link.isPresent()) {
            int[] ids = link.get().contains("/") ? fabric.named(link.get()) : new int[0];
            if (ids.length == 0) {
                throw settings.error(
                        LINK,
                        "there is no link '" + link.get() + "'; the last of each kind are " + lastOfEachKind(fabric));
            }
            if (Arrays.stream(ids).allMatch(id -> fabric.rate(id) == Rate.UNLIMITED)) {
                throw settings.error(
                        LINK,
                        "the rate of " + link.get()
                                + " is unlimited in this profile; give it one, or slow another link");
            }
        }
    }

    private static String lastOfEachKind(Fabric fabric) {
        Map<ResourceKind, String> names = new EnumMap<>(ResourceKind.class);
        int lastNode = fabric.firstUplink() - fabric.perNode();
        IntStream.concat(IntStream.range(lastNode, fabric.firstUplink()), IntStream.of(fabric.size() - 1))
                .filter(id -> fabric.rate(id) != Rate.UNLIMITED)
                .forEach(id -> names.put(fabric.kind(id), fabric.name(id).replaceFirst("/[tr]x$", "")));
        return String.join(", ", names.values());
    }

    /** The names of what is slowed. Each stands for all the resources beneath it. */
    List<String> names(Cluster cluster) {
        List<String> names = new ArrayList<>();
        link.ifPresent(names::add);
        nic.ifPresent(names::add);
        rank.ifPresent(slow -> {
            String node = "node" + cluster.nodeOf(slow);
            names.add(node + "/gpu" + cluster.gpuOf(slow));
            String link = cluster.interconnect().kind() == Interconnect.Kind.MESH ? "/nvlink" : "/xgmi";
            IntStream.range(0, cluster.gpusPerNode())
                    .forEach(peer -> names.add(node + "/gpu" + peer + link + cluster.gpuOf(slow)));
            IntStream.range(0, cluster.nicsPerGpu())
                    .forEach(slot -> names.add(node + "/nic" + cluster.nicOf(slow, slot)));
        });
        return share < 1 ? names : List.of();
    }
}
