package io.fabrictwin.validation.compare;

import io.fabrictwin.model.config.Types;

/** What a measured point is to the profile that it is compared with. */
public enum Role {
    /** The profile was fitted to it, so agreement is no evidence. */
    FITTED,
    /** The fit never saw it. */
    PREDICTED;

    @Override
    public String toString() {
        return Types.word(this);
    }
}
