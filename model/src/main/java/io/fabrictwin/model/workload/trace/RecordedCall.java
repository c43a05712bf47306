package io.fabrictwin.model.workload.trace;

import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.List;

/**
 * One call of the library, as a trace has it.
 *
 * @param group the name of its process group; empty for the default one
 * @param bytes nccl-tests' size
 * @param peer for a send or a receive, the other's index in the group
 * @param splits for an uneven all-to-all, the bytes that go to each member
 */
public record RecordedCall(
        String group, CollectiveOp op, long bytes, Dtype dtype, boolean receives, int peer, List<Long> splits) {
    static RecordedCall collective(String group, CollectiveOp op, long bytes, Dtype dtype) {
        return new RecordedCall(group, op, bytes, dtype, false, -1, List.of());
    }

    boolean isSendOrReceive() {
        return op == CollectiveOp.SEND_RECV;
    }
}
