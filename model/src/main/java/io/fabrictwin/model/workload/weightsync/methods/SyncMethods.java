package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;

/** Makes the method that a study's policy names. */
public final class SyncMethods {
    private SyncMethods() {}

    public static SyncMethod add(Settings settings, PlanBuilder plan, Roles roles) {
        Sync sync = new Sync(settings, plan, roles);
        return switch (settings.get(SyncKeys.METHOD)) {
            case BROADCAST -> new Broadcast(settings, plan, sync);
            case PULL -> new Pull(settings, plan, sync);
            case SHARD_PULL -> new ShardPull(settings, plan, sync);
        };
    }
}
