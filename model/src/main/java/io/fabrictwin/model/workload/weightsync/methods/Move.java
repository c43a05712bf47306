package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.ops.Op;

/** The source and target of one copy, put or get. Their rows may differ, but of two row sizes one divides the other. */
record Move(ByteRange from, ByteRange to) {
    long bytes() {
        return from.bytes();
    }

    /** The {@code index}th of {@code count} nearly equal stripes; it may be empty. */
    Move stripe(int index, int count) {
        long grain = Math.max(from.grain(), to.grain());
        long grains = bytes() / grain;
        long start = grains * index / count * grain;
        long end = grains * (index + 1) / count * grain;
        return new Move(from.part(start, end), to.part(start, end));
    }

    Op applyTo(Op op) {
        from.applyTo(op.source());
        to.applyTo(op.target());
        return op;
    }
}
