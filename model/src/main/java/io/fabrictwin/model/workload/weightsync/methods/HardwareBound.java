package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.Arrays;

/** The least time in which the hardware could carry a method's bytes: that of its busiest link, with no software at all. */
public final class HardwareBound {
    private enum LinkKind {
        PORT_OUT,
        PORT_IN,
        INTERCONNECT_OUT,
        INTERCONNECT_IN,
        PCIE,
        MEMORY
    }

    private final Cluster cluster;
    private final double[][] bytes;

    HardwareBound(Sync sync) {
        cluster = sync.cluster();
        bytes = new double[LinkKind.values().length][cluster.ranks()];
        Shards served = sync.roles().held(Roles.Converter.RECEIVER);
        served.ranks().forEach(rank -> add(LinkKind.MEMORY, rank, served.bytes(rank)));
        if (sync.resident().staging() == SyncKeys.Staging.HOST) {
            sync.trainers()
                    .ranks()
                    .forEach(rank -> add(LinkKind.PCIE, rank, sync.trainers().bytes(rank)));
        }
    }

    void move(int from, int to, long count) {
        if (from != to) {
            boolean direct = cluster.canLoadStore(from, to);
            add(direct ? LinkKind.INTERCONNECT_OUT : LinkKind.PORT_OUT, from, count);
            add(direct ? LinkKind.INTERCONNECT_IN : LinkKind.PORT_IN, to, count);
        }
    }

    /** A collective brings a rank bytes by whichever of its links is quicker. */
    void collect(int rank, long count) {
        add(
                rate(LinkKind.INTERCONNECT_IN) > rate(LinkKind.PORT_IN) ? LinkKind.INTERCONNECT_IN : LinkKind.PORT_IN,
                rank,
                count);
    }

    /** Bytes that leave through the NICs of this many GPUs, one message after another. */
    void leave(int gpus, long count) {
        add(LinkKind.PORT_OUT, 0, count / gpus);
    }

    private void add(LinkKind link, int rank, long count) {
        bytes[link.ordinal()][rank] += (double) count;
    }

    private double rate(LinkKind link) {
        Interconnect links = cluster.interconnect();
        int peers = cluster.gpusPerDomain() - 1;
        return switch (link) {
            case PORT_OUT, PORT_IN -> cluster.nic().portRate() * cluster.nicsPerGpu();
            case INTERCONNECT_OUT, INTERCONNECT_IN ->
                links.rate() * (links.kind().isPairwise() ? Math.max(1, peers) : 1);
            case PCIE -> cluster.gpu().pcieRate();
            case MEMORY -> cluster.gpu().memoryRate();
        };
    }

    public double micros() {
        return Arrays.stream(LinkKind.values())
                        .mapToDouble(link ->
                                Arrays.stream(bytes[link.ordinal()]).max().orElse(0) / rate(link))
                        .max()
                        .orElse(0)
                * 1e6;
    }
}
