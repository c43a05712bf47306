package io.fabrictwin.model.plan;

import io.fabrictwin.model.config.Types;

/** The software that carries a context's posts. */
public enum Backend {
    IB_CAST,
    GENERIC_IB,
    SOCKET,
    EFA,
    /** No library: a benchmark or our executor posts to the device itself. */
    DIRECT;

    @Override
    public String toString() {
        return Types.word(this);
    }
}
