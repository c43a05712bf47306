package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.library.topology.CommShape;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.List;
import java.util.Optional;

/** What the library knows of a call when it chooses. {@code bytes} is nccl-tests' size. */
public record CallRequest(Settings settings, CommShape shape, CollectiveOp operation, long bytes) {
    /** What the libraries expect of a port, after headers. */
    private static final double PORT_PAYLOAD = 0.96;

    public LibraryKind library() {
        return settings.get(LibraryKeys.LIBRARY);
    }

    public Cluster cluster() {
        return shape.cluster();
    }

    public int ranks() {
        return shape.ranks();
    }

    public boolean spansNodes() {
        return shape.nodes() > 1;
    }

    /** The payload rate of the NICs of one GPU. */
    public double nicRate() {
        return cluster().nic().portRate() * PORT_PAYLOAD * cluster().nicsPerGpu();
    }

    /** The channels that the library sets up for this shape of job. */
    public int channels() {
        Key<List<Integer>> key = spansNodes() ? LibraryKeys.MULTI_NODE_CHANNELS : LibraryKeys.ONE_NODE_CHANNELS;
        Optional<List<Integer>> stated = settings.find(key);
        if (stated.isEmpty()) {
            return bounded(TuningModel.of(settings, shape)
                    .map(model -> model.channels(Algorithm.RING))
                    .orElse(1));
        }
        List<Integer> byGpus = stated.get();
        if (byGpus.isEmpty()) {
            throw settings.error(key, "the list is empty; give at least one count, as in [16]");
        }
        return bounded(byGpus.get(Math.min(shape.gpusPerNode(), byGpus.size()) - 1));
    }

    /** A count of channels, once the variables have had their say. */
    public int bounded(int channels) {
        int least = Math.max(
                settings.find(LibraryKeys.MIN_CHANNELS).orElse(1),
                settings.find(LibraryKeys.MIN_CTAS).orElse(1));
        int most = Math.min(
                settings.find(LibraryKeys.MAX_CHANNELS).orElse(Integer.MAX_VALUE),
                settings.find(LibraryKeys.MAX_CTAS).orElse(Integer.MAX_VALUE));
        return Math.min(most, Math.max(least, channels));
    }
}
