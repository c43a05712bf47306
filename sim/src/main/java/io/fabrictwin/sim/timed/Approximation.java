package io.fabrictwin.sim.timed;

import io.fabrictwin.model.config.Types;

/** The engine's own short cuts that may move a figure. Each names itself in the column {@code fidelity} when it is used. */
public enum Approximation {
    /** Turns of a ring, tree or chain were skipped at their measured pace. */
    STEADY_STATE,
    /** Identical turns are read once, and not watched for races. That moves no figure, so it alone is never named. */
    REUSED_TURNS,
    /** Starts and ends on crowded links shared solves. */
    SHARED_SOLVES,
    /** With jitter, or in a hashed all-to-all, some nodes stood for all. */
    SAMPLED_NODES,
    /** With jitter, the median is of fewer rounds than the study asks for. */
    FEWER_ROUNDS;

    @Override
    public String toString() {
        return Types.word(this);
    }
}
