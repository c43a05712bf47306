package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.ops.Op;
import java.util.List;

/** One step of a lane, on the host or in a kernel. {@link NativeLayout} makes the C++ struct from these enums. */
public final class Instruction {
    /** Each comment names the fields that the kind uses. Leg i of a range lies i steps on. */
    public enum Kind {
        /** Pads a block's instructions. */
        END,
        /**
         * One WQE on queue {@code index} and a link: {@code bytes} from {@code value} bytes into source and target.
         * {@code signal} is a route at the peer, and {@code counter} a flag.
         */
        PUT,
        GET,
        /** Rings queue {@code index}. */
        RING,
        /** Waits for the rung WQEs of queue {@code index}. */
        DRAIN,
        /** Adds or stores {@code value} in the flag at each leg of the target. */
        NOTIFY,
        /** Until each leg's flag at the source reaches {@code value}, in its lowest {@code bytes} bits. */
        WAIT,
        FENCE,
        /** Compares the source with pattern {@code index} from {@code phase}, to within {@code value} ulps. */
        CHECK,
        /** Writes that pattern to the target. */
        FILL,
        COPY,
        /** Stores in the target the sum of the source's legs. An epilogue's addend is the residual, then the weights. */
        SUM,
        /** For {@code value} nanoseconds. */
        COMPUTE,
        /** Meets the {@code value} lanes of team {@code index}. */
        JOIN,
        /** Notes the time in slot {@code index}. */
        MARK
    }

    enum Option {
        /** The WQE does not ring, unless it fills a batch. */
        DEFER,
        /** A deferred WQE that rings if it fills its queue. */
        CHAINED,
        /** The WQE waits until its queue's earlier ones have completed. */
        AFTER_EARLIER,
        /** The signal is a fetch-and-add at the addend. */
        ATOMIC,
        /** The proxy makes two WQEs of this descriptor: its payload, then its signal and counter. */
        SIGNAL_APART,
        EXACT,
        STORE,
        RELAXED,
        /** A sum also takes the addend, and a wait adds the word there that the NIC's atomics raise. */
        ADDEND,
        /** Only in the first, untimed run. */
        AUDIT_ONLY
    }

    /** In the order of the struct. No field crosses a word, and each word's top two bits agree, which descriptors need. */
    enum Field {
        KIND("Kind", 1),
        DTYPE("Dtype", 1),
        EPILOGUE("Epilogue", 2),
        OPTIONS("uint16_t", 2),
        LEGS("uint16_t", 2),
        /** The index in its lane of the op that this comes from. */
        OP("int32_t", 4),
        INDEX("int32_t", 4),
        LINK("int32_t", 4),
        SIGNAL("int32_t", 4),
        COUNTER("int32_t", 4),
        PHASE("int32_t", 4),
        VALUE("uint64_t", 8),
        BYTES("uint64_t", 8),
        SOURCE("Range", 32),
        TARGET("Range", 32),
        ADDEND("Place", 8),
        ADDEND_STEP("int64_t", 8);

        final String type;
        final int bytes;

        Field(String type, int bytes) {
            this.type = type;
            this.bytes = bytes;
        }
    }

    /** Where each field starts, and last the struct's size. */
    private static final int[] OFFSETS = new int[Field.values().length + 1];

    static {
        for (Field field : Field.values()) {
            OFFSETS[field.ordinal() + 1] = OFFSETS[field.ordinal()] + field.bytes;
        }
    }

    static final int WORDS = OFFSETS[OFFSETS.length - 1] / Long.BYTES;

    private static final List<Field> NONE_AT_FIRST = List.of(Field.INDEX, Field.LINK, Field.SIGNAL, Field.COUNTER);

    private final long[] words = new long[WORDS];
    private int options;

    Instruction(Kind kind) {
        set(Field.KIND, kind.ordinal()).legs(1);
        NONE_AT_FIRST.forEach(field -> set(field, Op.NONE));
    }

    static int offsetOf(Field field) {
        return OFFSETS[field.ordinal()];
    }

    Instruction set(Field field, long value) {
        assert field.bytes <= Long.BYTES;
        int word = offsetOf(field) / Long.BYTES;
        int shift = offsetOf(field) % Long.BYTES * Byte.SIZE;
        long mask = -1L >>> (Long.SIZE - field.bytes * Byte.SIZE) << shift;
        words[word] = (words[word] & ~mask) | (value << shift & mask);
        return this;
    }

    Instruction option(Option option, boolean on) {
        options |= on ? 1 << option.ordinal() : 0;
        return set(Field.OPTIONS, options);
    }

    Instruction source(Extent source, long step) {
        return range(Field.SOURCE, source, step);
    }

    Instruction target(Extent target, long step) {
        return range(Field.TARGET, target, step);
    }

    /** twin::Range of program/place.h. */
    private Instruction range(Field field, Extent extent, long step) {
        int word = offsetOf(field) / Long.BYTES;
        words[word] = extent.first();
        words[word + 1] = step;
        words[word + 2] = extent.rows() > 1 ? extent.rowBytes() : 0;
        words[word + 3] = extent.stride();
        return this;
    }

    Instruction addend(long place, long step) {
        return set(Field.ADDEND, place).set(Field.ADDEND_STEP, step);
    }

    Instruction elements(Dtype dtype, Epilogue epilogue) {
        return set(Field.DTYPE, dtype.ordinal()).set(Field.EPILOGUE, epilogue.ordinal());
    }

    Instruction legs(int legs) {
        return set(Field.LEGS, legs);
    }

    Instruction bytes(long bytes) {
        return set(Field.BYTES, bytes);
    }

    Instruction value(long value) {
        return set(Field.VALUE, value);
    }

    Instruction index(long index) {
        return set(Field.INDEX, index);
    }

    void write(Request out, long op) {
        out.append(set(Field.OP, op).words);
    }
}
