package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.ops.Op;

/** A run of instructions that is being written. */
final class InstructionList {
    private final Request words = new Request();
    private final Budget budget;
    private long op = Op.NONE;

    InstructionList(Budget budget) {
        this.budget = budget;
    }

    /** What follows comes from the op at this index of its lane. */
    void beginOp(long index) {
        op = index;
    }

    void add(Instruction instruction) {
        budget.spend(1);
        instruction.write(words, op);
    }

    long[] toArray() {
        return words.toArray();
    }
}
