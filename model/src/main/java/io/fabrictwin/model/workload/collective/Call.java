package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;

/** One call of a collective, and the cluster that it runs on. {@code bytes} is nccl-tests' size. */
record Call(Settings settings, Cluster cluster, Library library, Operation operation, long bytes) {
    /** What the libraries expect of a port, after headers. */
    private static final double PORT_PAYLOAD = 0.96;

    static Call from(Settings settings, Cluster cluster) {
        return new Call(
                settings,
                cluster,
                settings.get(CollectiveKeys.LIBRARY),
                settings.get(CollectiveKeys.OP),
                settings.get(WorkloadKeys.BYTES));
    }

    int ranks() {
        return cluster.ranks();
    }

    boolean spansNodes() {
        return cluster.nodes() > 1;
    }

    /** Whether a node's GPUs hang from different leaves, so that it matters which of them sends. */
    boolean hasRails() {
        return Rings.onRails(cluster);
    }

    /** The payload rate of the NICs of one GPU. */
    double nicRate() {
        return cluster.nic().portRate() * PORT_PAYLOAD * cluster.nicsPerGpu();
    }

    /** The channels that the library sets up for this shape of job. */
    int channels() {
        Key<List<Integer>> key = spansNodes() ? CollectiveKeys.MULTI_NODE_CHANNELS : CollectiveKeys.ONE_NODE_CHANNELS;
        List<Integer> byGpus = settings.get(key);
        if (byGpus.isEmpty()) {
            throw settings.error(key, "the list is empty; give at least one count, as in [16]");
        }
        return bounded(byGpus.get(Math.min(cluster.gpusPerNode(), byGpus.size()) - 1));
    }

    /** A count of channels, once the variables have had their say. */
    int bounded(int channels) {
        int least = Math.max(
                settings.find(CollectiveKeys.MIN_CHANNELS).orElse(1),
                settings.find(CollectiveKeys.MIN_CTAS).orElse(1));
        int most = Math.min(
                settings.find(CollectiveKeys.MAX_CHANNELS).orElse(Integer.MAX_VALUE),
                settings.find(CollectiveKeys.MAX_CTAS).orElse(Integer.MAX_VALUE));
        return Math.min(most, Math.max(least, channels));
    }
}
