package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.ops.Op;
import java.util.Optional;

/**
 * The source and target of one copy, put or get. Their rows may differ, but of two row sizes one divides the other.
 *
 * @param legs how often a copy repeats, each time {@code fromStep} and {@code toStep} bytes further on
 */
record Move(ByteRange from, ByteRange to, int legs, long fromStep, long toStep) {
    Move(ByteRange from, ByteRange to) {
        this(from, to, 1, 0, 0);
    }

    /** Of one leg. */
    long bytes() {
        return from.bytes();
    }

    /** The same move within another rank. */
    Move on(int rank) {
        return new Move(from.on(rank), to.on(rank), legs, fromStep, toStep);
    }

    Move repeated(int times, long nextFrom, long nextTo) {
        return new Move(from, to, times, nextFrom, nextTo);
    }

    /** This move with the other as its next leg, if that fits. The caller knows that their targets share no byte. */
    Optional<Move> then(Move next) {
        long nextFrom = legs > 1 ? fromStep : next.from.offset() - from.offset();
        long nextTo = legs > 1 ? toStep : next.to.offset() - to.offset();
        boolean fits = next.legs == 1
                && nextFrom > 0
                && nextTo > 0
                && next.from.equals(from.shift(legs * nextFrom))
                && next.to.equals(to.shift(legs * nextTo));
        return fits ? Optional.of(repeated(legs + 1, nextFrom, nextTo)) : Optional.empty();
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
        return writes(reads(op));
    }

    Op reads(Op op) {
        from.applyTo(op.legs(legs).source());
        op.source().perLeg(0, fromStep);
        return op;
    }

    Op writes(Op op) {
        to.applyTo(op.legs(legs).target());
        op.target().perLeg(0, toStep);
        return op;
    }
}
