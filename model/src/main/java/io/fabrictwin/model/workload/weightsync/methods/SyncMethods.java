package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;

/** Makes the method that a study's policy names. */
public final class SyncMethods {
    private SyncMethods() {}

    public static SyncMethod add(Settings settings, PlanBuilder plan, Roles roles) {
        SyncKeys.Method method = settings.get(SyncKeys.METHOD);
        boolean buckets = method == SyncKeys.Method.BROADCAST || method == SyncKeys.Method.PULL;
        Sync sync = new Sync(settings, plan, roles, StageCosts.from(settings, roles, buckets));
        return switch (method) {
            case BROADCAST -> new Broadcast(settings, plan, sync);
            case PULL -> new Pull(settings, plan, sync);
            case SHARD_PULL, PUSH -> new ShardExchange(settings, plan, sync, method == SyncKeys.Method.PUSH);
        };
    }
}
