package io.fabrictwin.exec.sweep;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Progress on standard error: one line that is rewritten on a terminal, and a line every few seconds in a log. */
public final class TerminalProgress implements Progress {
    private final PrintWriter err;
    private final String activity;
    private final boolean interactive = Boolean.getBoolean("twin.terminal");
    private final long started = System.nanoTime();
    private long shown = started;
    private int skipped;

    public TerminalProgress(PrintWriter err, String activity) {
        this.err = err;
        this.activity = activity;
    }

    @Override
    public void resumed(int done, int total) {
        skipped = done;
        err.println("Resuming: " + done + " of " + total + " points were finished earlier");
    }

    @Override
    public void update(int done, int total) {
        long now = System.nanoTime();
        boolean ending = done == total && shown != started;
        if (!ending && (done == total || now - shown < TimeUnit.MILLISECONDS.toNanos(interactive ? 300 : 2000))) {
            return;
        }
        shown = now;
        long secondsLeft =
                TimeUnit.NANOSECONDS.toSeconds((now - started) / Math.max(1, done - skipped) * (total - done));
        // The first points pay for the JVM's warm-up, and would give a wild estimate.
        boolean guess = !ending && (done - skipped > 4 || now - started > TimeUnit.SECONDS.toNanos(20));
        String line = activity + ": " + done + " of " + total + " points"
                + (guess ? ", about " + (secondsLeft + 1) + " s left" : "");
        err.print(interactive ? "\r\u001b[K" + line + (ending ? "\n" : "") : line + "\n");
        err.flush();
    }
}
