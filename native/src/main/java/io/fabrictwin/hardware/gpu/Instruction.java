package io.fabrictwin.hardware.gpu;

import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.ops.Op;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An op with its addresses resolved, as gpu/instruction.h lays it out. Each factory says which fields it uses.
 *
 * @param tag the index in its lane of the op that it comes from
 * @param check how the host compares what this copy logged; null for the plan's own work
 */
record Instruction(
        Opcode opcode,
        int modifiers,
        int legs,
        int bytes,
        Place source,
        Place target,
        Place addend,
        Dtype dtype,
        Epilogue epilogue,
        long value,
        long patienceNanos,
        int tag,
        @Nullable Check check) {
    enum Opcode {
        END,
        WRITE,
        POISON,
        READ,
        COPY,
        REDUCE,
        NOTIFY,
        WAIT,
        PAUSE,
        STAMP
    }

    /** Elements may lie this many representable values from the reference's. */
    record Check(int ulps) {
        static final Check EXACT = new Check(0);
    }

    static final int WORDS = 8;
    static final int PACK = 16;
    static final int MAX_LEGS = 8;

    static final int RELEASE = 1;
    static final int STORE = 2;
    static final int EXACT = 4;
    static final int ADDEND = 8;
    /** What this copy logs, no peer can change. Only the host reads this modifier. */
    static final int LASTING = 16;

    private static Instruction plain(Opcode opcode, int legs, int bytes, Place source, Place target, long value) {
        return new Instruction(
                opcode, 0, legs, bytes, source, target, Place.NONE, Dtype.BF16, Epilogue.NONE, value, 0, 0, null);
    }

    /** Fills the target with the seed's pattern. */
    static Instruction write(Place target, int bytes, int seed) {
        return plain(Opcode.WRITE, 1, bytes, Place.NONE, target, seed);
    }

    /** Fills freed memory with NaNs, as its next owner might. */
    static Instruction poison(Place target, int bytes) {
        return plain(Opcode.POISON, 1, bytes, Place.NONE, target, 0);
    }

    static Instruction read(Place source, int bytes) {
        return plain(Opcode.READ, 1, bytes, source, Place.NONE, 0);
    }

    static Instruction copy(int legs, Place source, Place target, int bytes) {
        return plain(Opcode.COPY, legs, bytes, source, target, 0);
    }

    /** A copy into the log, for the host to compare. */
    static Instruction log(
            int modifiers, int legs, Place source, Place log, int bytes, Dtype dtype, Check check, int tag) {
        return new Instruction(
                Opcode.COPY, modifiers, legs, bytes, source, log, Place.NONE, dtype, Epilogue.NONE, 0, 0, tag, check);
    }

    /** With an epilogue, the addend's first leg is the residual and its second the weights. */
    static Instruction reduce(Op op, Place source, Place target, @Nullable Place addend, int bytes) {
        return new Instruction(
                Opcode.REDUCE,
                addend == null ? 0 : ADDEND,
                op.legs(),
                bytes,
                source,
                target,
                addend == null ? Place.NONE : addend,
                op.dtype(),
                op.epilogue(),
                0,
                0,
                0,
                null);
    }

    static Instruction notify(int legs, Place flags, int modifiers, long value) {
        return new Instruction(
                Opcode.NOTIFY,
                modifiers,
                legs,
                0,
                Place.NONE,
                flags,
                Place.NONE,
                Dtype.BF16,
                Epilogue.NONE,
                value,
                0,
                0,
                null);
    }

    /** A wait that gives up writes its tag and leg to {@code report}. */
    static Instruction await(
            int legs, Place flags, int modifiers, long total, Place report, Duration patience, int tag) {
        return new Instruction(
                Opcode.WAIT,
                modifiers,
                legs,
                0,
                flags,
                report,
                Place.NONE,
                Dtype.BF16,
                Epilogue.NONE,
                total,
                patience.toNanos(),
                tag,
                null);
    }

    static Instruction pause(int rank, long nanos) {
        return plain(Opcode.PAUSE, 1, 0, Place.at(rank, 0), Place.NONE, nanos);
    }

    /** Stores the GPU's clock, in nanoseconds. */
    static Instruction stamp(Place word) {
        return plain(Opcode.STAMP, 1, 0, Place.NONE, word, 0);
    }

    boolean isLog() {
        return check != null;
    }

    boolean has(int modifier) {
        return (modifiers & modifier) != 0;
    }

    /** How many threads it can keep busy. */
    int usefulThreads() {
        int packs = (bytes + PACK - 1) / PACK;
        return Math.max(legs, opcode == Opcode.COPY ? packs * legs : packs);
    }

    void encode(ByteBuffer out) {
        out.put((byte) opcode.ordinal())
                .put((byte) modifiers)
                .put((byte) legs)
                .put((byte) epilogue.ordinal())
                .putInt(bytes);
        for (Place place : List.of(source, target, addend)) {
            out.putInt(place.offset())
                    .putInt(place.offsetStep())
                    .putShort((short) place.rank())
                    .putShort((short) place.rankStep());
        }
        out.putInt(tag).putLong(value).putLong(patienceNanos);
    }
}
