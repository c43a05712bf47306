package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;

/** Newer RCCL's direct reduce-scatter: an all-to-all into a scratch buffer, and then a kernel that sums its blocks. */
public final class DirectReduceScatter implements CallSchedule {
    private final AllToAllSchedule sends;
    private final Scratch scratch;
    private final Dtype dtype;
    private final int ranks;
    private final long block;

    public DirectReduceScatter(CommResources comm, AllToAllSchedule sends, CallRequest request, Dtype dtype) {
        this.sends = sends;
        this.dtype = dtype;
        ranks = request.ranks();
        block = request.bytes() / ranks;
        scratch = comm.gathered();
        scratch.reserve(request.bytes());
    }

    @Override
    public Symmetry symmetry() {
        return sends.symmetry();
    }

    @Override
    public long longestStage() {
        return sends.longestStage();
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        int rank = work.rank();
        work.lowering().schedule(sends).lower(work, input, scratch.address());
        work.finishWith(Script.of(op -> op.reduce(dtype)
                .legs(ranks)
                .into(rank, output.buffer(), output.offset(), block)
                .from(rank, scratch.address().buffer(), 0, block)
                .source()
                .perLeg(0, block)));
    }
}
