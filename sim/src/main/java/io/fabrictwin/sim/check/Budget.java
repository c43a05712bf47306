package io.fabrictwin.sim.check;

import java.util.concurrent.CancellationException;

/** Counts work, a unit for about one array access, and notices an interrupt. */
final class Budget {
    private static final long BETWEEN_INTERRUPT_CHECKS = 1 << 16;

    /** Its message says which bound was reached, and how to raise it. */
    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Spent(String message) {
            super(message, null, false, false);
        }
    }

    private final long most;
    private final String bound;
    private long used;
    private long nextCheck;

    Budget(long most, String bound) {
        this.most = most;
        this.bound = bound;
    }

    void spend(long work) {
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

    Spent spent() {
        return new Spent(bound);
    }
}
