package io.fabrictwin.model.library.topology;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.RankGroups;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** A communicator's groups on the cluster. Layouts are made when first asked for, on any thread. */
public final class CommTopology {
    public static final Key<Integer> CROSS_NIC =
            Key.of("env.NCCL_CROSS_NIC", Types.integer(0, 2), "2", "Only 1 lets a ring change rails between nodes.");

    private final Cluster cluster;
    private final boolean crossesRails;
    private final RankGroups groups;
    private final Map<Integer, GroupLayout> layouts = new ConcurrentHashMap<>();
    private final CommShape shape;
    private final boolean alike;

    public CommTopology(Settings settings, Cluster cluster, RankGroups groups) {
        this.cluster = cluster;
        this.groups = groups;
        crossesRails = cluster.network().topology().hasRails() && settings.get(CROSS_NIC) == 1;
        // Strided groups repeat once they have met the start of a domain again.
        int distinct = groups instanceof RankGroups.Strided strided
                ? (int) Math.min(groups.count(), (long) strided.stride() * cluster.gpusPerDomain())
                : groups.count();
        List<CommShape> shapes = IntStream.range(0, distinct)
                .mapToObj(group -> layoutOfGroup(group).shape())
                .distinct()
                .toList();
        CommShape widest = Collections.max(shapes, Comparator.comparingInt(CommShape::nodes));
        alike = shapes.size() == 1
                && IntStream.range(0, distinct)
                        .allMatch(group -> layoutOfGroup(group).isEven());
        shape = new CommShape(
                cluster,
                widest.ranks(),
                widest.nodes(),
                shapes.stream().mapToInt(CommShape::gpusPerNode).max().orElseThrow(),
                widest.gpusPerHost(),
                widest.gpusPerNic(),
                alike && widest.dense());
    }

    public RankGroups groups() {
        return groups;
    }

    /** Where the groups differ, that of the one with most nodes: all of them take its algorithm. */
    public CommShape shape() {
        return shape;
    }

    /** Whether every group has the same shape, with equally many members in each node. */
    public boolean isRegular() {
        return alike;
    }

    /** Whether odd nodes run each ring backwards, to keep it on its rail. */
    public boolean alternates() {
        return shape.onRails() && !crossesRails;
    }

    public boolean has(int rank) {
        return groups.groupOf(rank) >= 0;
    }

    public GroupLayout layout(int rank) {
        return layoutOfGroup(groups.groupOf(rank));
    }

    private GroupLayout layoutOfGroup(int group) {
        return layouts.computeIfAbsent(group, any -> {
            int[] ranks = new int[groups.size()];
            Arrays.setAll(ranks, index -> groups.rank(group, index));
            return new GroupLayout(cluster, ranks, crossesRails);
        });
    }

    /** What holds of any call: the groups repeat, each doing the same. */
    public Symmetry betweenGroups() {
        if (!(groups instanceof RankGroups.Strided strided) || strided.ranks() != cluster.ranks()) {
            return Symmetry.NONE;
        }
        int span = strided.size() * strided.stride();
        int period = span;
        while (period % cluster.gpusPerDomain() != 0) {
            period += span;
        }
        return period < cluster.ranks() ? new Symmetry(period / cluster.gpusPerNode()) : Symmetry.NONE;
    }

    /** What holds of a call in which each node does what the one before does, or where it alternates, every other one. */
    public Symmetry roundTheNodes(boolean alternates) {
        int domain = cluster.gpusPerDomain();
        if (!(groups instanceof RankGroups.Strided strided)
                || strided.ranks() != cluster.ranks()
                || strided.size() * strided.stride() % domain != 0
                || (domain % strided.stride() != 0 && strided.stride() % domain != 0)
                || (alternates && shape.nodes() % 2 == 1)) {
            return betweenGroups();
        }
        int turn = cluster.interconnect().nodesPerDomain() * (alternates ? 2 : 1);
        int span = strided.size() * strided.stride();
        return span == cluster.ranks() ? new Symmetry(turn) : new Symmetry(span / cluster.gpusPerNode(), turn);
    }
}
