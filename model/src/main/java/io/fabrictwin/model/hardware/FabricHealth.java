package io.fabrictwin.model.hardware;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * What a cluster's faults do to each resource over time.
 *
 * <p>Blind spraying gives each uplink an equal share, so the slowest sets the pace for all and one that is down stops
 * them. Adaptive routing steers round both. An uplink that is down for the whole run is out of the switches' tables.
 */
public final class FabricHealth {
    /**
     * @param share of the resource's healthy rate, while it is not down
     * @param loss the share of its packets that it drops
     */
    public record Condition(double share, double loss, boolean down) {
        static final Condition HEALTHY = new Condition(1, 0, false);
    }

    private record CableFault(int cable, Fault fault) {}

    private final Fabric fabric;
    private final Network network;
    private final SortedMap<Integer, List<CableFault>> byResource = new TreeMap<>();

    FabricHealth(Cluster cluster, Fabric fabric) {
        this.fabric = fabric;
        network = cluster.network();
        for (Fault fault : cluster.faults()) {
            for (String name : fault.parts(cluster)) {
                for (int id : fabric.named(name)) {
                    byResource
                            .computeIfAbsent(id, unused -> new ArrayList<>())
                            .add(new CableFault(fabric.switches().cableOf(name, id), fault));
                }
            }
        }
    }

    /** The resources that some fault touches. */
    public int[] afflicted() {
        return byResource.keySet().stream().mapToInt(Integer::intValue).toArray();
    }

    public boolean isAfflicted(int id) {
        return !byResource.isEmpty() && byResource.containsKey(id);
    }

    /** The times after the start at which a resource's condition may change, in order. */
    public long[] changes(int id) {
        return byResource.getOrDefault(id, List.of()).stream()
                .flatMapToLong(each -> LongStream.of(each.fault.from(), each.fault.until()))
                .filter(time -> time > 0 && time != Fault.FOREVER)
                .distinct()
                .sorted()
                .toArray();
    }

    /** The first time from this one at which the resource is not down, or {@link Fault#FOREVER}. */
    public long upFrom(int id, long time) {
        if (!at(id, time).down) {
            return time;
        }
        return Arrays.stream(changes(id))
                .filter(change -> change > time && !at(id, change).down)
                .findFirst()
                .orElse(Fault.FOREVER);
    }

    boolean isGone(int id) {
        return isAfflicted(id)
                && byResource.getOrDefault(id, List.of()).stream().anyMatch(each -> removes(each.fault))
                && at(id, 0).down;
    }

    public Condition at(int id, long time) {
        List<CableFault> faults = byResource.get(id);
        if (faults == null) {
            return Condition.HEALTHY;
        }
        int cables = fabric.kind(id) == ResourceKind.UPLINK ? fabric.switches().cables(id) : 1;
        boolean packets = fabric.kind(id).carriesHeaders();
        boolean steers = network.routing() == Network.Routing.ADAPTIVE;
        double[] shares = new double[cables];
        double[] delivered = new double[cables];
        Arrays.fill(shares, 1);
        Arrays.fill(delivered, 1);
        boolean stopped = false;
        for (CableFault each : faults) {
            Fault fault = each.fault;
            if (fault.holdsAt(time)) {
                boolean avoided = packets && fault.down() && (steers || removes(fault));
                shares[each.cable] *= avoided ? 0 : fault.share();
                delivered[each.cable] *= packets ? 1 - fault.loss() : 1;
                stopped |= packets && fault.down() && !avoided;
            }
        }
        return pooled(shares, delivered, steers, stopped);
    }

    /** A share of 0 is a cable that is not in use. */
    private Condition pooled(double[] shares, double[] delivered, boolean steers, boolean stopped) {
        int used = 0;
        double worst = 1;
        double sum = 0;
        double lost = 0;
        for (int cable = 0; cable < shares.length; cable++) {
            if (shares[cable] > 0) {
                used++;
                worst = Math.min(worst, shares[cable]);
                sum += shares[cable];
                lost += 1 - delivered[cable];
            }
        }
        if (used == 0) {
            return new Condition(1, 0, true);
        }
        double each = steers ? Math.max(worst, network.steeringEfficiency() * sum / used) : worst;
        return new Condition(each * used / shares.length, lost / used, stopped);
    }

    private static boolean removes(Fault fault) {
        return fault.down() && fault.isPermanent();
    }
}
