package io.fabrictwin.sim.check.unroll;

import java.util.concurrent.CancellationException;

/** Counts work, a unit for about one array access, and notices an interrupt. */
public final class WorkBudget {
    private static final long BETWEEN_INTERRUPT_CHECKS = 1 << 16;

    /** Its message says which bound was reached, and how to raise it. */
    public static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Spent(String message) {
            super(message, null, false, false);
        }
    }

    private final long most;
    private final String bound;
    private long used;
    private long nextCheck;

    public WorkBudget(long most, String bound) {
        this.most = most;
        this.bound = bound;
    }

    public void spend(long work) {
        used += work;
        if (used > most) {
            throw spent();
        }
        if (used >= nextCheck) {
            nextCheck = used + BETWEEN_INTERRUPT_CHECKS;
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("the check was cancelled");
            }
        }
    }

    public Spent spent() {
        return new Spent(bound);
    }
}
