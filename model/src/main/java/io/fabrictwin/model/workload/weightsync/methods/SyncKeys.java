package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import java.util.List;
import java.util.stream.Stream;

/** The choices that shape a sync, and the costs of its software. */
public final class SyncKeys {
    enum Method {
        BROADCAST,
        PULL,
        SHARD_PULL,
        PUSH
    }

    enum Staging {
        NONE,
        HOST,
        OFFLOADED
    }

    enum Gathering {
        PER_BUCKET,
        WHOLE_MODEL
    }

    enum Guard {
        WAIT,
        SNAPSHOT,
        NONE
    }

    /** Whether something is set up once for all syncs, or anew for each. */
    enum Lifetime {
        KEPT,
        PER_SYNC
    }

    static final Key<Method> METHOD =
            Key.of("policy.sync_method", Types.choice(Method.class), "broadcast", "How the weights reach the workers.");
    static final Key<Staging> STAGING = Key.of(
            "policy.staging",
            Types.choice(Staging.class),
            "none",
            "Whether trainers first copy their shards to `host` memory, or have them `offloaded` there already.");
    static final Key<Gathering> GATHER = Key.of(
            "policy.gather",
            Types.choice(Gathering.class),
            "per-bucket",
            "Whether each stage gathers a bucket at a time, or rank 0 gathers everything first.");
    static final Key<Guard> GUARD = Key.of(
                    "policy.weight_guard",
                    Types.choice(Guard.class),
                    "wait",
                    "Before its next update, a trainer waits for the transfers, publishes a copy, or does neither.")
            .asGuard();
    static final Key<Lifetime> GROUP = Key.of(
            "policy.group",
            Types.choice(Lifetime.class),
            "kept",
            "Whether the broadcast group is kept, or set up for each sync.");
    static final Key<Long> BUCKET = Key.of(
            "workload.bucket",
            Types.size(1),
            "1GiB",
            "The most bytes that travel together. A larger tensor travels alone.");
    static final Key<Long> GROUP_SETUP =
            Key.of("cluster.weight_sync.group_setup", Types.TIME, "1s", "Time to set up a broadcast group (assumed).");
    static final Key<Long> CALL_LATENCY = Key.of(
            "cluster.weight_sync.call_latency",
            Types.TIME,
            "0",
            "One remote call that announces tensors to the workers.");
    static final Key<Long> GLOO_LATENCY =
            Key.of("cluster.weight_sync.gloo_latency", Types.TIME, "0", "One gloo gather of a bucket's IPC handles.");

    private SyncKeys() {}

    public static List<Key<?>> all() {
        List<Key<?>> own =
                List.of(METHOD, STAGING, GATHER, GUARD, GROUP, BUCKET, GROUP_SETUP, CALL_LATENCY, GLOO_LATENCY);
        return Stream.of(own, Resident.KEYS, StageCosts.KEYS, ReferenceCosts.KEYS, ShardExchange.KEYS)
                .flatMap(List::stream)
                .toList();
    }
}
