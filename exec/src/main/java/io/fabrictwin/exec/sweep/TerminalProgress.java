package io.fabrictwin.exec.sweep;

import java.io.PrintWriter;

/** Progress on standard error: one line that is rewritten on a terminal, and a line every few seconds in a log. */
public final class TerminalProgress implements Progress {
    private final PrintWriter err;
    private final String activity;
    private final String units;
    private final boolean interactive = Boolean.getBoolean("twin.terminal");
    private final long started = System.nanoTime();
    private long shown = started;
    private int skipped;

    public TerminalProgress(PrintWriter err, String activity) {
        this(err, activity, "points");
    }

    /** @param units what is counted, in the plural */
    public TerminalProgress(PrintWriter err, String activity, String units) {
        this.err = err;
        this.activity = activity;
        this.units = units;
    }

    @Override
    public void resumed(int done, int total) {
        skipped = done;
        err.println("Resuming: " + done + " of " + total + " points were finished earlier");
    }

    @Override
    public void update(int done, int total) {
        update(done, total, (double) (done - skipped) / Math.max(1, total - skipped));
    }

    @Override
    public void update(int done, int total, double share) {
        long now = System.nanoTime();
        double seconds = (now - started) / 1e9;
        // A log gets fewer lines as the run goes on.
        double pause = interactive ? 0.3 : Math.max(2, Math.min(30, seconds / 4));
        boolean ending = done == total && shown != started;
        if (!ending && (done == total || (now - shown) / 1e9 < pause)) {
            return;
        }
        shown = now;
        String line = activity + ": " + done + " of " + total + " " + units + (ending ? "" : estimate(share, seconds));
        err.print(interactive ? "\r\u001b[K" + line + (ending ? "\n" : "") : line + "\n");
        err.flush();
    }

    @Override
    public void erase() {
        if (interactive && shown != started) {
            err.print("\r\u001b[K");
            err.flush();
        }
    }

    /** The first seconds pay for the JVM's warm-up, and an engine such as the checker cannot tell how far it is. */
    static String estimate(double share, double seconds) {
        if (share < 0.01 || share > 0.99) {
            return ", " + duration(seconds) + " so far";
        }
        return ", " + (int) (100 * share) + "% of the work"
                + (seconds < 4 ? "" : ", about " + duration(seconds / share * (1 - share)) + " left");
    }

    static String duration(double seconds) {
        return seconds < 100 ? Math.max(1, Math.round(seconds)) + " s" : Math.round(seconds / 60) + " minutes";
    }
}
