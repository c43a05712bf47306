package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.workload.collective.CollectiveKeys;
import io.fabrictwin.validation.measured.Measurement;
import java.util.List;
import java.util.Optional;

/** Settles a point's nodes and GPUs where a row gives only its ranks, or not even those, and says how. */
final class Layout {
    private static final String COLLECTIVE = "collective";

    private Layout() {}

    /** @param sweepsNodes whether the study has several node counts, and so states none */
    static Point settle(Measurement row, Point point, boolean sweepsNodes, Remarks remarks) {
        Settings settings = point.settings();
        int nodes = settings.get(Cluster.NODES);
        int gpus = settings.get(Cluster.GPUS_PER_NODE);
        Optional<Long> measured = row.row().find(Columns.RANKS);
        boolean logged = row.row().find(Measurement.KIND).equals(Optional.of(COLLECTIVE));
        boolean hasNodes = row.keyCells().containsKey(Cluster.NODES.name());
        if (logged && !row.keyCells().containsKey(CollectiveKeys.OP.name())) {
            remarks.note(
                    row,
                    "the op is the study's: "
                            + settings.setting(CollectiveKeys.OP.name())
                                    .orElseThrow(
                                            () -> row.origin()
                                                    .error(
                                                            "the log does not show its collective; give it, as in --set workload.op=all-reduce"))
                                    .value()
                                    .text());
        }
        if (measured.isEmpty()
                && logged
                && settings.setting(Cluster.NODES.name()).isEmpty()) {
            throw row.origin()
                    .error(
                            "the log does not show its ranks; give them, as in --set cluster.nodes=2 --set cluster.gpus_per_node=8");
        }
        long ranks = measured.orElse((long) nodes * gpus);
        if (ranks == (long) nodes * gpus) {
            if (logged && !hasNodes) {
                remarks.note(row, "the study gives " + describe(nodes, gpus));
            }
            return point;
        }
        if (!logged
                && point.plan().jobs().stream()
                        .anyMatch(job -> job.facts().find(Columns.RANKS).equals(measured))) {
            return point;
        }
        if (hasNodes && row.keyCells().containsKey(Cluster.GPUS_PER_NODE.name())) {
            if (logged) {
                throw row.origin().error(ranks + " ranks are not " + describe(nodes, gpus) + "; correct the row");
            }
            return point;
        }
        boolean nodesFixed =
                hasNodes || (!sweepsNodes && statesNodes(row, settings) && ranks % nodes == 0 && ranks / nodes <= gpus);
        long used = nodesFixed ? nodes : (ranks + gpus - 1) / gpus;
        if (ranks % used != 0) {
            throw row.origin()
                    .error(ranks + " ranks do not divide evenly among " + used
                            + " nodes; say how they were placed with --set cluster.nodes=N");
        }
        remarks.note(
                row,
                "its " + ranks + " ranks are taken to be " + describe(used, ranks / used)
                        + (hasNodes
                                ? ""
                                : (nodesFixed ? ", on the study's nodes" : ", filling whole nodes")
                                        + "; if they were not, add --set cluster.nodes=N"));
        return point.with(List.of(
                Setting.stated(Cluster.NODES.name(), new Node.Scalar(String.valueOf(used), row.origin())),
                Setting.stated(
                        Cluster.GPUS_PER_NODE.name(), new Node.Scalar(String.valueOf(ranks / used), row.origin()))));
    }

    /** The study's count of nodes gives way to GPUs a node that the row or an argument states. */
    private static boolean statesNodes(Measurement row, Settings settings) {
        boolean gpusFixed = row.keyCells().containsKey(Cluster.GPUS_PER_NODE.name())
                || settings.setting(Cluster.GPUS_PER_NODE.name())
                        .filter(Cells::isArgument)
                        .isPresent();
        return settings.setting(Cluster.NODES.name())
                .filter(nodes -> !nodes.inherited() && (!gpusFixed || Cells.isArgument(nodes)))
                .isPresent();
    }

    private static String describe(long nodes, long gpus) {
        return nodes + (nodes == 1 ? " node of " : " nodes of ") + gpus + (gpus == 1 ? " GPU" : " GPUs");
    }
}
