package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.List;

/** What a trainer sends from: its weights, or a copy of them that it makes first and frees last. */
record TrainerSource(Sync sync, Shards shards, int buffer, boolean isCopy, boolean converts) {
    /** A gather works in the trainer's own type, and converts each bucket. */
    static TrainerSource toGather(Sync sync, PlanBuilder plan) {
        return of(sync, plan, sync.roles().held(Roles.Converter.SENDER), false, false);
    }

    /** Shards go straight to the workers, so they must be in the type that travels. */
    static TrainerSource toSend(Sync sync, PlanBuilder plan, boolean snapshot) {
        return of(sync, plan, sync.trainers(), sync.roles().convertsAt(Roles.Converter.SENDER), snapshot);
    }

    private static TrainerSource of(Sync sync, PlanBuilder plan, Shards shards, boolean converts, boolean snapshot) {
        Buffer copy = sync.temporary(converts ? "converted weights" : "snapshot of the weights", shards::bytes);
        if (sync.resident().staging() == SyncKeys.Staging.HOST) {
            copy = new Buffer("weights staged in host memory", Memory.HOST, shards::bytes, true);
        } else if (!converts && !snapshot) {
            return new TrainerSource(sync, shards, sync.resident().trainerWeights(), false, false);
        }
        return new TrainerSource(sync, shards, plan.buffer(copy), true, converts);
    }

    StackRegion region(TensorStack stack, int rank) {
        return StackRegion.of(shards, stack, rank, buffer);
    }

    boolean hasCopy(int rank) {
        return isCopy && shards.bytes(rank) > 0;
    }

    void prepare(PhaseOps ops) {
        int rank = ops.rank();
        if (hasCopy(rank)) {
            ops.alloc(buffer, shards.bytes(rank));
            long held = sync.roles().held(Roles.Converter.SENDER).bytes(rank);
            Move move = new Move(
                    ByteRange.of(rank, sync.resident().trainerWeights(), 0, held),
                    ByteRange.of(rank, buffer, 0, shards.bytes(rank)));
            if (converts) {
                sync.requantize(ops, shards.weights(rank), List.of(move), List.of(move));
            } else {
                ops.copy(move);
            }
        }
    }

    void release(PhaseOps ops) {
        if (hasCopy(ops.rank())) {
            ops.free(buffer);
        }
    }
}
