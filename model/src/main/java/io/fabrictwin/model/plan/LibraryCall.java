package io.fabrictwin.model.plan;

import io.fabrictwin.model.ops.Dtype;
import java.util.Optional;

/**
 * A call of the collective library, and what the library chose for it.
 *
 * @param bytes nccl-tests' size; for uneven counts, the most that any rank sends
 * @param root an index in the group; for {@link CollectiveOp#SEND_RECV}, how many places on the receiver is
 * @param counts of an uneven all-to-all, whose blocks lie packed in the group's order
 */
public record LibraryCall(
        String communicator,
        RankGroups groups,
        CollectiveOp op,
        long bytes,
        Dtype dtype,
        int root,
        Optional<SendCounts> counts,
        String algorithm,
        String protocol,
        int channels) {}
