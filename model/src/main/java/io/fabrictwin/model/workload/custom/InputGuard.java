package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;

/** What stops a rank from overwriting its input while a peer still reads it. */
enum InputGuard {
    NONE,
    /** A second barrier closes each one-stage kernel. */
    END_SYNC,
    /** The host keeps a reference to the input until it has queued the next call. */
    HOLD_INPUTS;

    static final Key<InputGuard> KEY = Key.of(
                    "policy.input_guard",
                    Types.choice(InputGuard.class),
                    "end-sync",
                    "What keeps a one-stage kernel's input intact while peers read it.")
            .asGuard();
}
