package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import java.util.ArrayList;
import java.util.List;

/** Writes the ops of one block of one rank: the caller's write, the collective's kernel, and at last the close. */
final class Block {
    /** One op of a call. */
    @FunctionalInterface
    private interface Step {
        void fill(long call, Op op);
    }

    private final Shape shape;
    private final Caller caller;
    private final KernelCosts costs;
    private final IpcCommunicator memory;
    private final int rank;
    private final int block;
    private final int ranks;
    private final List<Step> steps = new ArrayList<>();

    Block(Shape shape, Caller caller, KernelCosts costs, IpcCommunicator memory, int rank, int block) {
        this.shape = shape;
        this.caller = caller;
        this.costs = costs;
        this.memory = memory;
        this.rank = rank;
        this.block = block;
        ranks = shape.ranks();
    }

    /** @param endSync whether a one-stage kernel closes with a barrier */
    Script script(boolean endSync) {
        prepareInput();
        overhead(costs.collective());
        // The input was written by an earlier kernel, so this barrier has nothing to publish.
        barrier(memory.startFlags(block), true);
        if (shape.oneStage()) {
            oneStage();
            if (endSync) {
                barrier(memory.endFlags(block), true);
            }
        } else if (shape.operation().isFused()) {
            twoStageFused();
        } else {
            twoStage();
        }
        steps.add((call, op) -> {
            if ((call + 1) % caller.callsPerRound() == 0) {
                op.round();
            } else {
                op.skip();
            }
        });
        endKernel();
        Script calls = Script.loop(caller.calls(), steps.size(), (call, index, op) -> steps.get(index)
                .fill(call, op));
        return block == 0 ? Script.sequence(calls, close()) : calls;
    }

    private void prepareInput() {
        PackSpan part = share(shape.inputBytes());
        if (caller.writesInputs()) {
            overhead(costs.producer());
            steps.add((call, op) -> op.write().into(rank, memory.input(call), part.offset(), part.bytes()));
            endKernel();
        }
        if (caller.stages()) {
            overhead(costs.helper());
            steps.add((call, op) -> op.copy()
                    .elements(shape.dtype())
                    .from(rank, memory.input(call), part.offset(), part.bytes())
                    .into(rank, memory.exposed(call), part.offset(), part.bytes()));
            endKernel();
        }
    }

    private void oneStage() {
        long slice = shape.sliceBytes();
        switch (shape.operation()) {
            case ALL_GATHER -> steps.add((call, op) -> gather(op, memory.exposed(call), share(slice)));
            case REDUCE_SCATTER -> sumInputs(rank * slice, share(slice), memory.output());
            case ALL_REDUCE -> sumInputs(0, share(shape.bytes()), memory.output());
            case ALL_REDUCE_RMSNORM, ALL_REDUCE_RMSNORM_FP8 -> normalise();
        }
    }

    /** No barrier closes this: the middle one protects the input, and the next call's start protects the temp. */
    private void twoStage() {
        long slice = shape.sliceBytes();
        PackSpan own = sliceShare(rank);
        sumInputs(rank * slice, own, memory.temp());
        barrier(memory.endFlags(block), false);
        if (slice > 0) {
            steps.add((call, op) -> gather(op, memory.temp(), share(slice)));
        }
        if (isLast() && shape.remainderBytes() > 0) {
            steps.add((call, op) -> op.copy()
                    .elements(shape.dtype())
                    .from(ranks - 1, memory.temp(), slice, shape.remainderBytes())
                    .into(rank, memory.output(), ranks * slice, shape.remainderBytes()));
        }
    }

    private void twoStageFused() {
        long start = rank * shape.sliceBytes();
        PackSpan own = sliceShare(rank);
        sumInputs(start, own, memory.sum());
        if (own.bytes() > 0) {
            steps.add((call, op) -> op.copy()
                    .elements(shape.dtype())
                    .legs(ranks)
                    .from(rank, memory.sum(), own.offset(), own.bytes())
                    .into(0, memory.temp(), start + own.offset(), own.bytes())
                    .target()
                    .perLeg(1, 0));
        }
        barrier(memory.endFlags(block), false);
        // A row spans many blocks' shares, and a barrier joins only like-numbered blocks.
        endKernel();
        overhead(costs.helper());
        normalise();
    }

    private void gather(Op op, int buffer, PackSpan part) {
        op.copy()
                .elements(shape.dtype())
                .legs(ranks)
                .from(0, buffer, part.offset(), part.bytes())
                .into(rank, memory.output(), part.offset(), part.bytes());
        op.source().perLeg(1, 0);
        op.target().perLeg(0, shape.sliceBytes());
    }

    /** Sums a part of the slice that begins at {@code start} in every rank's input. */
    private void sumInputs(long start, PackSpan part, int target) {
        if (part.bytes() > 0) {
            steps.add((call, op) -> op.reduce(shape.dtype())
                    .legs(ranks)
                    .from(0, memory.exposed(call), start + part.offset(), part.bytes())
                    .into(rank, target, part.offset(), part.bytes())
                    .source()
                    .perLeg(1, 0));
        }
    }

    private void normalise() {
        long row = shape.rowBytes();
        for (long next = block; next < shape.tokens(); next += shape.blocks()) {
            long token = next;
            steps.add((call, op) -> {
                op.reduce(shape.dtype()).epilogue(shape.epilogue(), shape.hidden());
                if (shape.oneStage()) {
                    op.legs(ranks)
                            .from(0, memory.exposed(call), token * row, row)
                            .source()
                            .perLeg(1, 0);
                } else {
                    op.from(rank, memory.temp(), token * row, row);
                }
                op.plus(rank, memory.residual(), token * row, row).addend().strided(2, shape.bytes() - token * row);
                op.into(rank, memory.output(), token * shape.outputRowBytes(), shape.outputRowBytes());
            });
        }
    }

    /** Stores the call's number into this block's flag on every rank, then waits for theirs. */
    private void barrier(int flags, boolean relaxed) {
        overhead(costs.barrier());
        steps.add((call, op) ->
                op.notify(0, flags + rank).legs(ranks).store(call + 1).relaxed(relaxed));
        steps.add((call, op) -> op.await(flags, call + 1).legs(ranks));
    }

    private Script close() {
        int[] mapped = memory.peerMapped();
        Script release = Script.times(mapped.length, (index, op) -> op.free(rank, mapped[(int) index]));
        if (!caller.closesBehindBarrier()) {
            return release;
        }
        return Script.sequence(
                Script.of(op ->
                        op.notify(0, memory.closeFlags() + rank).legs(ranks).store(1)),
                Script.of(op -> op.await(memory.closeFlags(), 1).legs(ranks)),
                release);
    }

    private void overhead(long picoseconds) {
        if (picoseconds > 0) {
            steps.add((call, op) -> op.overhead(picoseconds));
        }
    }

    private void endKernel() {
        steps.add((call, op) -> op.join());
    }

    private PackSpan share(long bytes) {
        return PackSpan.share(bytes, block, shape.blocks());
    }

    /** This block's part of a rank's slice. The last block of the last rank also takes the remainder. */
    private PackSpan sliceShare(int owner) {
        PackSpan part = share(shape.sliceBytes());
        return owner == ranks - 1 && isLast()
                ? new PackSpan(part.offset(), part.bytes() + shape.remainderBytes())
                : part;
    }

    private boolean isLast() {
        return block == shape.blocks() - 1;
    }
}
