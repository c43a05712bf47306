package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Size;

/**
 * Newer RCCL's direct data access in one node. There are no connections: each rank copies its input into a scratch buffer,
 * all meet at a barrier, and each reads what it needs from every peer's. A last barrier frees the buffers.
 *
 * <p>A small all-reduce sums everything on every rank. A larger one sums a block on each, meets again, and gathers the
 * blocks. The kernel's blocks run in step, so one lane stands for them all, and only the links limit it.
 */
public final class DdaSchedule implements CallSchedule {
    private static final long MOST_IN_ONE_STAGE = 256 * Size.KIB;

    private final CommTopology topology;
    private final Dtype dtype;
    private final CollectiveOp operation;
    private final int ranks;
    private final long bytes;
    private final boolean twoStages;
    private final long barrierCost;
    private final CommResources.Dda dda;

    public DdaSchedule(CommResources comm, CallRequest request, Dtype dtype) {
        assert !request.spansNodes() && request.shape().dense() : "its ranks are consecutive GPUs of one node";
        topology = comm.topology();
        this.dtype = dtype;
        operation = request.operation();
        ranks = request.ranks();
        bytes = request.bytes();
        twoStages = operation == CollectiveOp.ALL_REDUCE
                && bytes > MOST_IN_ONE_STAGE
                && bytes % ((long) ranks * dtype.bytes()) == 0;
        barrierCost = request.settings().get(Protocol.SIMPLE.stepCost());
        dda = comm.dda();
        dda.scratch().reserve(inputBytes());
    }

    private long inputBytes() {
        return operation == CollectiveOp.ALL_GATHER ? bytes / ranks : bytes;
    }

    @Override
    public Symmetry symmetry() {
        return topology.betweenGroups();
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        int rank = work.rank();
        int first = rank - topology.groups().indexOf(rank);
        int scratch = dda.scratch().address().buffer();
        long block = bytes / ranks;
        long own = (rank - first) * block;
        work.add(dda.block(), Script.of(op -> op.copy()
                .elements(dtype)
                .from(rank, input.buffer(), input.offset(), inputBytes())
                .into(rank, scratch, 0, inputBytes())));
        barrier(work, first);
        if (twoStages) {
            work.add(dda.block(), sum(first, own, block, rank, new Address(scratch, own)));
            barrier(work, first);
        }
        work.add(
                dda.block(),
                switch (operation) {
                    case ALL_REDUCE ->
                        twoStages ? gather(first, 0, block, rank, output) : sum(first, 0, bytes, rank, output);
                    case REDUCE_SCATTER -> sum(first, own, block, rank, output);
                    default -> gather(first, operation == CollectiveOp.ALL_TO_ALL ? own : 0, 0, rank, output);
                });
        barrier(work, first);
    }

    private Script sum(int first, long offset, long size, int rank, Address into) {
        return Script.of(op -> op.reduce(dtype)
                .legs(ranks)
                .into(rank, into.buffer(), into.offset(), size)
                .from(first, dda.scratch().address().buffer(), offset, size)
                .source()
                .perLeg(1, 0));
    }

    /** @param step from where one peer's block is in its buffer to where the next one's is */
    private Script gather(int first, long offset, long step, int rank, Address into) {
        long block = bytes / ranks;
        return Script.of(op -> {
            op.copy().elements(dtype).legs(ranks);
            op.source()
                    .set(first, dda.scratch().address().buffer(), offset, block)
                    .perLeg(1, step);
            op.target().set(rank, into.buffer(), into.offset(), block).perLeg(0, block);
        });
    }

    private void barrier(KernelWork work, int first) {
        int own = dda.arrivals() + work.rank() - first;
        long passed = work.counters().count(own);
        work.add(
                dda.block(),
                Script.sequence(
                        Script.of(op -> op.overhead(barrierCost)),
                        Script.of(op -> op.notify(first, own).legs(ranks)),
                        Script.of(op -> op.await(dda.arrivals(), passed).legs(ranks))));
    }
}
