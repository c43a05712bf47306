package io.fabrictwin.hardware.bootstrap;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;

/** Paces a wait for letters, and keeps its clock. The longer the wait, the rarer the looks, so as not to disturb timing. */
final class Patience {
    /** How long ranks may take to start, on a busy file system. */
    static final Duration TO_JOIN = Duration.ofMinutes(3);
    /** After this long without a beat, a process on another host is taken for dead. */
    static final Duration SILENCE = Duration.ofSeconds(45);

    static final Duration BEAT = Duration.ofMillis(250);

    private static final long LEAST_PAUSE = Duration.ofMillis(2).toNanos();
    private static final long MOST_PAUSE = Duration.ofMillis(50).toNanos();
    /** A longer gap means that this process was suspended, which must not count against the others. */
    private static final long MOST_COUNTED = Duration.ofSeconds(2).toNanos();

    private long looked = System.nanoTime();
    private long now;
    private long heard;

    /** In nanoseconds, from the start of the wait. */
    long now() {
        return now;
    }

    boolean passed(Duration duration, long since) {
        return now - since > duration.toNanos();
    }

    /** Something has come, so more may follow soon. */
    void hurry() {
        heard = now;
    }

    void pause() {
        LockSupport.parkNanos(Math.max(LEAST_PAUSE, Math.min(now - heard, MOST_PAUSE)));
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the run was cancelled");
        }
        long time = System.nanoTime();
        now += Math.min(time - looked, MOST_COUNTED);
        looked = time;
    }
}
