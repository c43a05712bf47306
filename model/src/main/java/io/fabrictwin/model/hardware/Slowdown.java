package io.fabrictwin.model.hardware;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Fault.Scope;
import io.fabrictwin.model.units.Rate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gathers a study's faults from {@code cluster.faults} and its short form {@code cluster.slow}, and checks their names. */
public final class Slowdown {
    public static final Key<String> LINK = Key.of(
            "cluster.slow.link",
            Types.TEXT,
            "A link to slow, such as `node0/nic3/port` or `leaf1/uplink0/tx`, or `none`.");
    public static final Key<String> NIC =
            Key.of("cluster.slow.nic", Types.TEXT, "A NIC to slow, such as `node0/nic3`, or `none`.");
    public static final Key<Integer> RANK =
            Key.of("cluster.slow.rank", Types.integer(0, Limits.RANKS), "A rank whose GPU, links and NICs are slowed.");
    public static final Key<Double> TO = Key.of(
            "cluster.slow.to", Types.number(0.0001, 1), "50%", "The share of its rate that a slowed part keeps.");

    static final List<Key<?>> KEYS = List.of(LINK, NIC, RANK, TO, Fault.KEY);

    private final Settings settings;
    private final Cluster cluster;
    private final List<Fault> faults = new ArrayList<>();

    private Slowdown(Settings settings, Cluster healthy) {
        this.settings = settings;
        cluster = healthy;
    }

    static List<Fault> faults(Settings settings, Cluster healthy) {
        Slowdown all = new Slowdown(settings, healthy);
        all.addShort(Scope.LINK, LINK);
        all.addShort(Scope.NIC, NIC);
        all.addShort(Scope.RANK, RANK);
        List<Fault> listed = Fault.limited(settings.get(Fault.KEY));
        if (!listed.isEmpty()) {
            Fabric fabric = new Fabric(healthy, 0);
            listed.forEach(fault -> all.add(fault, Fault.KEY, fabric));
        }
        return List.copyOf(all.faults);
    }

    private void addShort(Scope scope, Key<?> key) {
        settings.find(key)
                .map(name -> name.toString().strip().toLowerCase(Locale.ROOT))
                .filter(name -> !name.equals("none"))
                .ifPresent(name -> add(
                        Fault.slow(scope, name, settings.get(TO), settings.originOf(key)),
                        key,
                        new Fabric(cluster, 0)));
    }

    private void add(Fault fault, Key<?> key, Fabric fabric) {
        Optional<String> objection = objection(fault, fabric);
        if (objection.isPresent()) {
            throw fault.origin().error(key.name() + ": " + objection.get());
        }
        if (!fault.isHarmless()) {
            faults.add(fault);
        }
    }

    /** Refuses a name that the cluster does not have, or a fault that could not touch it. */
    private Optional<String> objection(Fault fault, Fabric fabric) {
        String name = fault.name();
        if (fault.scope() == Scope.RANK) {
            return Optional.of("there is no rank " + name + "; pick one from 0 to " + (cluster.ranks() - 1))
                    .filter(unused -> Integer.parseInt(name) >= cluster.ranks());
        }
        int[] ids = name.contains("/") ? fabric.named(name) : new int[0];
        if (fault.scope() == Scope.NIC && !(name.matches("node\\d+/nic\\d+") && ids.length > 0)) {
            return Optional.of("there is no NIC '" + name + "'; name one from node0/nic0 to node"
                    + (cluster.nodes() - 1) + "/nic" + (cluster.nicsPerNode() - 1));
        }
        if (ids.length == 0) {
            return Optional.of("there is no link '" + name + "'; the last of each kind are " + lastOfEachKind(fabric));
        }
        if ((fault.down() || fault.loss() > 0)
                && Arrays.stream(ids).noneMatch(id -> fabric.kind(id).carriesHeaders())) {
            return Optional.of(name
                    + " carries no packets, so it can only be slowed; give it a rate, or name a port or an uplink");
        }
        return Optional.of("the rate of " + name + " is unlimited in this profile; give it one, or slow another link")
                .filter(unused -> Arrays.stream(ids).allMatch(id -> fabric.rate(id) == Rate.UNLIMITED));
    }

    private static String lastOfEachKind(Fabric fabric) {
        Map<ResourceKind, String> names = new EnumMap<>(ResourceKind.class);
        IntStream.range(fabric.firstUplink() - fabric.perNode(), fabric.firstUplink())
                .filter(id -> fabric.rate(id) != Rate.UNLIMITED)
                .forEach(id -> names.put(fabric.kind(id), fabric.name(id).replaceFirst("/[tr]x$", "")));
        List<String> all = new ArrayList<>(names.values());
        all.addAll(fabric.switches().lastNames());
        return String.join(", ", all);
    }
}
