package io.fabrictwin.model.workload.stream;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.policy.Connection;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;
import java.util.function.IntFunction;

/** The two ranks of a NIC benchmark, and the software that joins them. */
public record Pair(int peer, Transport transport, boolean reads) {
    public enum Verb {
        WRITE,
        READ
    }

    public enum Api {
        /** Verbs or libfabric, with nothing between the benchmark and the NIC. */
        DEVICE,
        MPI
    }

    public static final Key<Verb> VERB =
            Key.of("workload.verb", Types.choice(Verb.class), "write", "A send counts as a write.");
    public static final Key<Api> API = Key.of(
            "workload.api",
            Types.choice(Api.class),
            "device",
            "Whether the benchmark posts to the NIC itself, or calls MPI as OSU does.");
    public static final Key<Long> MPI_LATENCY =
            Key.of("cluster.mpi.latency", Types.TIME, "0", "What MPI adds to a message's latency.");
    public static final Key<Double> MPI_RATE = Key.of(
            "cluster.mpi.rate", Types.RATE, "unlimited", "The most that MPI moves to one peer, its copies included.");

    static final List<Key<?>> KEYS = List.of(VERB, API, MPI_LATENCY, MPI_RATE);
    static final List<String> IGNORES = List.of("cluster.interconnect.");

    /** Rank 0 and the first rank of the next node; on a lone node, rank 1. */
    static Pair of(Settings settings, Cluster cluster) {
        if (cluster.ranks() < 2) {
            throw settings.error(Cluster.NODES, "this workload needs a second rank; set it to 2");
        }
        Transport transport = Transports.host(settings, cluster.nic());
        if (settings.get(Transports.POSTER) == Transports.Poster.LIBRARY && settings.get(API) == Api.MPI) {
            transport = new Transport(
                    transport.backend(),
                    transport.posting(),
                    transport.rules(),
                    transport.postCost(),
                    transport.doorbellCost(),
                    transport.enqueueCost(),
                    settings.get(MPI_LATENCY),
                    transport.ringDepth(),
                    transport.efficiency(),
                    settings.get(MPI_RATE));
        }
        return new Pair(cluster.nodes() > 1 ? cluster.gpusPerNode() : 1, transport, settings.get(VERB) == Verb.READ);
    }

    boolean includes(int rank) {
        return rank == 0 || rank == peer;
    }

    int other(int rank) {
        return rank == 0 ? peer : 0;
    }

    Job job(long bytes) {
        return Job.of(2, bytes).with(Columns.BACKEND, transport.backend().toString());
    }

    /** Returns the first queue pair's context. All are on each rank's first NIC. */
    int connect(PlanBuilder plan, int queuePairs) {
        IntFunction<int[]> peers = rank -> includes(rank) ? new int[] {other(rank)} : new int[0];
        return plan.connect(new Connection(
                "connection", Context.Role.PLAIN, 0, 0, queuePairs, true, transport, Peers.of(peers, peers)));
    }

    int buffer(Settings settings, PlanBuilder plan, String name, long bytes) {
        return plan.buffer(
                new Buffer(name, settings.get(WorkloadKeys.MEMORY), rank -> includes(rank) ? bytes : 0, false));
    }

    /** One message of a rank, into the target at an offset. */
    Op message(Op op, int rank, int context, int source, int target, long offset, long bytes) {
        int other = other(rank);
        return reads
                ? op.get(context, other).from(other, source, 0, bytes).into(rank, target, offset, bytes)
                : op.put(context, other).from(rank, source, 0, bytes).into(other, target, offset, bytes);
    }
}
