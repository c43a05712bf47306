package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The buffers and flags that every rank has, by their indices in the plan. One that a call does not need is {@link Op#NONE}. */
final class IpcCommunicator {
    private final Caller caller;
    /** A block's row of flags has room for every rank that the library supports, as in AITER. */
    private final int flagsPerBlock;

    private final int[] inputs;
    private final int staging;
    private final int temp;
    private final int sum;
    private final int residual;
    private final int output;
    private final int startFlags;
    private final int endFlags;
    private final int closeFlags;

    IpcCommunicator(PlanBuilder plan, Shape shape, Caller caller) {
        this.caller = caller;
        flagsPerBlock = Math.max(Shape.SHIPPED_RANKS, shape.ranks());
        boolean fused = shape.operation().isFused();
        long slice = shape.sliceBytes() + shape.remainderBytes();
        inputs = IntStream.range(0, caller.segments())
                .map(segment -> plan.buffer(caller.segments() == 1 ? "input" : "input " + segment, shape.inputBytes()))
                .toArray();
        staging = caller.stages() ? plan.buffer("staging", shape.inputBytes()) : Op.NONE;
        temp = shape.oneStage() ? Op.NONE : plan.buffer("temp", fused ? shape.bytes() : slice);
        sum = fused && !shape.oneStage() ? plan.buffer("sum", slice) : Op.NONE;
        residual = fused ? plan.buffer("residual and weights", shape.bytes() + shape.rowBytes()) : Op.NONE;
        output = plan.buffer("output", shape.outputBytes());
        startFlags = flags(plan, "start", shape.blocks());
        endFlags = flags(plan, "end", shape.blocks());
        closeFlags = plan.flags(shape.ranks(), rank -> "close flag of rank " + rank);
    }

    private int flags(PlanBuilder plan, String barrier, int blocks) {
        return plan.flags(
                blocks * flagsPerBlock,
                index -> barrier + " flag of rank " + index % flagsPerBlock + " block " + index / flagsPerBlock);
    }

    int input(long call) {
        return inputs[caller.segment(call)];
    }

    /** Where peers find a call's input. */
    int exposed(long call) {
        return caller.stages() ? staging : input(call);
    }

    /** Everything that peers have mapped. */
    int[] peerMapped() {
        return IntStream.concat(Arrays.stream(inputs), IntStream.of(staging, temp))
                .filter(buffer -> buffer != Op.NONE)
                .toArray();
    }

    int temp() {
        return temp;
    }

    /** A slice's sum on its way to the peers; a real kernel keeps it in registers. */
    int sum() {
        return sum;
    }

    /** A row for each token, then one of weights. */
    int residual() {
        return residual;
    }

    int output() {
        return output;
    }

    /** The first of a block's flags, which has one for each rank. */
    int startFlags(int block) {
        return startFlags + block * flagsPerBlock;
    }

    int endFlags(int block) {
        return endFlags + block * flagsPerBlock;
    }

    int closeFlags() {
        return closeFlags;
    }
}
