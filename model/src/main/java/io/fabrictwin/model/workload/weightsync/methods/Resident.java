package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/** What each role holds before the sync starts. Only the weights are ever touched. */
record Resident(int trainerWeights, int workerWeights, SyncKeys.Staging staging) {
    /** Adam in mixed precision: an fp32 master weight and two fp32 moments. */
    private static final int OPTIMIZER_BYTES_PER_PARAMETER = 12;

    private static final Key<Long> TRAINER_WEIGHTS = Key.of(
            "workload.trainer.weights",
            Types.SIZE,
            "What the weights take on each GPU: by default its shard, and never less.");
    private static final Key<Long> OPTIMIZER = Key.of(
            "workload.trainer.optimizer_state",
            Types.SIZE,
            "All else on a trainer's GPU. By default 12 bytes a parameter, spread over all trainers, without gradients.");
    private static final Key<Long> WORKER_WEIGHTS = Key.of(
            "workload.inference.weights",
            Types.SIZE,
            "What the weights take on each GPU: by default its shard, and never less.");
    private static final Key<Long> KV_CACHE = Key.of(
            "workload.inference.kv_cache", Types.SIZE, "0", "The KV cache that each worker keeps during the sync.");

    static final List<Key<?>> KEYS = List.of(TRAINER_WEIGHTS, OPTIMIZER, WORKER_WEIGHTS, KV_CACHE);

    static Resident add(Settings settings, PlanBuilder plan, Roles roles) {
        Memory memory = settings.get(WorkloadKeys.MEMORY);
        SyncKeys.Staging staging = settings.get(SyncKeys.STAGING);
        Shards trainers = roles.held(Roles.Converter.SENDER);
        Shards workers = roles.held(Roles.Converter.RECEIVER);
        long optimizer = settings.find(OPTIMIZER)
                .orElse(OPTIMIZER_BYTES_PER_PARAMETER * roles.model().parameters() / trainers.count());
        long kvCache = settings.get(KV_CACHE);
        int trainerWeights = plan.buffer(new Buffer(
                "trainer weights",
                staging == SyncKeys.Staging.OFFLOADED ? Memory.HOST : memory,
                weights(settings, TRAINER_WEIGHTS, trainers),
                false));
        plan.buffer(new Buffer("optimizer state", memory, each(trainers, optimizer), false));
        int workerWeights =
                plan.buffer(new Buffer("inference weights", memory, weights(settings, WORKER_WEIGHTS, workers), false));
        plan.buffer(new Buffer("KV cache", memory, each(workers, kvCache), false));
        plan.note("Memory counts, besides the weights, " + Size.format(optimizer)
                + " of optimizer state on each trainer (" + OPTIMIZER.name() + ") and " + Size.format(kvCache)
                + " of KV cache on each worker (" + KV_CACHE.name() + ").");
        return new Resident(trainerWeights, workerWeights, staging);
    }

    private static IntToLongFunction weights(Settings settings, Key<Long> key, Shards shards) {
        Optional<Long> stated = settings.find(key);
        if (stated.isEmpty()) {
            return shards::bytes;
        }
        long largest = shards.ranks().mapToLong(shards::bytes).max().orElse(0);
        if (stated.get() < largest) {
            throw settings.error(
                    key,
                    Numbers.grouped(stated.get()) + " bytes cannot hold the largest shard, of "
                            + Numbers.grouped(largest) + "; give at least that, or remove the key");
        }
        return each(shards, stated.get());
    }

    private static IntToLongFunction each(Shards shards, long bytes) {
        return rank -> shards.contains(rank) ? bytes : 0;
    }
}
