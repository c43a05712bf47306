package io.fabrictwin.model.result;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.config.Types;

/** A point's verdict, from best to worst. */
@Api({"OK", "UNKNOWN", "OUT_OF_MEMORY", "HANG", "RACE"})
public enum Status {
    OK,
    /** The checker hit its bound. */
    UNKNOWN,
    OUT_OF_MEMORY,
    HANG,
    /** Unordered conflicting accesses, use after free, or wrong bytes. */
    RACE;

    public Status worse(Status other) {
        return compareTo(other) >= 0 ? this : other;
    }

    @Override
    public String toString() {
        return Types.word(this);
    }
}
