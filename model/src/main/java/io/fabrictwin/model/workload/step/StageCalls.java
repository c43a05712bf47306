package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.List;

/** Declares one stage's calls, and notes what room they need in the buffers of its streams. */
final class StageCalls {
    private final StepGroups groups;
    private final long[] room = new long[RankStreams.StreamRole.values().length];

    StageCalls(StepGroups groups) {
        this.groups = groups;
    }

    StepGroups groups() {
        return groups;
    }

    /** Empty in a group of one rank. */
    List<Call> declare(
            RankStreams.StreamRole role, StepGroups.ParallelGroup group, CollectiveOp op, double bytes, Dtype dtype) {
        return groups.call(group, op, bytes, dtype).map(call -> use(role, call)).stream()
                .toList();
    }

    Call use(RankStreams.StreamRole role, Call call) {
        room[role.ordinal()] = Math.max(room[role.ordinal()], RankStreams.room(role, call));
        return call;
    }

    long room(RankStreams.StreamRole role) {
        return room[role.ordinal()];
    }
}
