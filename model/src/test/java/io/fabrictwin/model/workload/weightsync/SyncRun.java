package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.interpret.Interpreter;
import io.fabrictwin.model.interpret.RankMemory;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Runs a sync on the reference interpreter, with weights in which each byte is a hash of its place in the model. */
final class SyncRun {
    private SyncRun() {}

    /** Every worker ends with its own shard, and every buffer that was allocated is freed. */
    static void assertDelivers(SyncStudy study, long seed) {
        Roles roles = study.roles();
        Plan plan = study.plan();
        Interpreter interpreter = new Interpreter(plan);
        RankMemory memory = interpreter.memory();
        roles.trainers().ranks().forEach(rank -> {
            byte[] weights = contents(roles.trainers(), rank);
            System.arraycopy(weights, 0, memory.bytes(rank, "trainer weights"), 0, weights.length);
        });
        assertThat(interpreter.run(seed)).isEmpty();
        roles.workers().ranks().forEach(rank -> assertThat(
                        Arrays.mismatch(memory.bytes(rank, "inference weights"), contents(roles.workers(), rank)))
                .as("the first wrong byte of rank %d", rank)
                .isEqualTo(-1));
        for (int rank = 0; rank < plan.ranks(); rank++) {
            for (int buffer = 0; buffer < plan.buffers().size(); buffer++) {
                assertThat(memory.isAllocated(rank, buffer))
                        .as(plan.buffers().get(buffer).name())
                        .isFalse();
            }
        }
    }

    private static byte[] contents(Shards shards, int rank) {
        ByteBuffer bytes = ByteBuffer.allocate((int) shards.bytes(rank));
        for (TensorStack stack : shards.stacks()) {
            TensorBox shard = shards.shard(stack, rank);
            long first = shard.columns().from() * stack.elementBytes();
            long width = shard.columns().length() * stack.elementBytes();
            for (long layer = shard.layers().from(); layer < shard.layers().to(); layer++) {
                for (long expert = shard.experts().from();
                        expert < shard.experts().to();
                        expert++) {
                    for (long row = shard.rows().from(); row < shard.rows().to(); row++) {
                        long start =
                                (((stack.index() * 1009L + layer) * 1009 + expert) * 100_003 + row) * 100_003 + first;
                        for (long i = start; i < start + width; i++) {
                            bytes.put((byte) (i * 0x9E3779B97F4A7C15L >>> 56));
                        }
                    }
                }
            }
        }
        return bytes.array();
    }
}
