package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.ops.Op;

/** One step of the executor: twin::Instruction of nic/program.h. */
public final class Instruction {
    /** In the order of the C++ enum. Each comment names the fields that the kind uses. */
    public enum Kind {
        /** One WQE: {@code value} bytes from {@code offset} of source and target, on queue {@code index} and a link. */
        PUT,
        GET,
        /** Rings queue {@code index}. */
        RING,
        /** Waits for the rung WQEs of queue {@code index}. */
        DRAIN,
        /** Adds or stores {@code value} in the signal of the target's rank. */
        NOTIFY,
        /** Until the signal reaches {@code value}. */
        WAIT,
        /** Compares the source with pattern {@code index}, from phase {@code offset}. */
        CHECK,
        /** Writes that pattern to the target. */
        FILL,
        COPY,
        /** A source of the next sum. */
        OPERAND,
        /** Stores in the target the sum of the {@code value} operands before it. {@code index} is the dtype. */
        SUM,
        /** For {@code value} nanoseconds. */
        COMPUTE,
        /** The rank's live memory changes by {@code value} bytes. */
        ACCOUNT,
        /** Meets the {@code value} lanes of group {@code index}. */
        JOIN,
        /** Notes the time in slot {@code index}. */
        MARK
    }

    /** The C++ enum's bits, from the lowest. */
    enum Option {
        /** The WQE does not ring, unless it fills a batch. */
        DEFER,
        /** The WQE waits until its queue's earlier ones have completed. */
        FENCE,
        ATOMIC,
        EXACT,
        STORE,
        /** Only in the first, untimed run. */
        AUDIT_ONLY,
        /** A deferred WQE that rings if it fills its queue. */
        CHAINED
    }

    static final int WORDS = 17;

    private final Kind kind;
    private long options;
    private Extent source = Extent.NONE;
    private Extent target = Extent.NONE;
    private long offset;
    private long value;
    private long index = Op.NONE;
    private long link = Op.NONE;
    private long signal = Op.NONE;
    private long counter = Op.NONE;

    Instruction(Kind kind) {
        this.kind = kind;
    }

    Instruction option(Option option, boolean on) {
        options |= on ? 1L << option.ordinal() : 0;
        return this;
    }

    Instruction source(Extent source) {
        this.source = source;
        return this;
    }

    Instruction target(Extent target) {
        this.target = target;
        return this;
    }

    Instruction offset(long offset) {
        this.offset = offset;
        return this;
    }

    Instruction value(long value) {
        this.value = value;
        return this;
    }

    Instruction index(long index) {
        this.index = index;
        return this;
    }

    Instruction link(long link) {
        this.link = link;
        return this;
    }

    Instruction signal(long signal) {
        this.signal = signal;
        return this;
    }

    Instruction counter(long counter) {
        this.counter = counter;
        return this;
    }

    /** @param op the index in its lane of the op that this comes from */
    void write(Request out, long op) {
        out.word(kind.ordinal()).word(options).word(op);
        out.word(source.first()).word(source.rowBytes()).word(source.rows()).word(source.stride());
        out.word(target.first()).word(target.rowBytes()).word(target.rows()).word(target.stride());
        out.word(offset).word(value).word(index).word(link).word(signal).word(counter);
    }
}
