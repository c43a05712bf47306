package io.fabrictwin.model.plan;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.ops.Op;

/** A place in one of a rank's own buffers. */
@Api({"new", "of", "NONE"})
public record Address(int buffer, long offset) {
    /** For an argument that this rank does not use, such as a broadcast's input away from the root. */
    public static final Address NONE = new Address(Op.NONE, 0);

    public static Address of(int buffer) {
        return new Address(buffer, 0);
    }

    public Address plus(long bytes) {
        return new Address(buffer, offset + bytes);
    }

    public boolean isNone() {
        return buffer == Op.NONE;
    }
}
