package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import java.util.function.IntToLongFunction;

/** Any collective on a communicator of one rank, which the library turns into a copy. */
public final class CopySchedule implements CallSchedule {
    private final CommTopology topology;
    private final BlockId block;
    private final IntToLongFunction bytes;

    public CopySchedule(CommResources comm, IntToLongFunction bytesOfRank) {
        topology = comm.topology();
        block = comm.copier();
        bytes = bytesOfRank;
    }

    @Override
    public Symmetry symmetry() {
        return topology.betweenGroups();
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        int rank = work.rank();
        long size = bytes.applyAsLong(rank);
        if (size > 0 && !input.equals(output) && !input.isNone() && !output.isNone()) {
            work.add(block, Script.of(op -> op.copy()
                    .from(rank, input.buffer(), input.offset(), size)
                    .into(rank, output.buffer(), output.offset(), size)));
        }
    }
}
