package io.fabrictwin.exec.sweep;

import io.fabrictwin.model.engine.WorkMeter;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/** Gives progress to work on the caller's own thread, such as reading a trace or compiling plans. */
public final class Preparation {
    private static final Duration BETWEEN_UPDATES = Duration.ofMillis(250);

    private final Progress progress;
    private final int total;
    private volatile double share;
    private boolean over;

    private Preparation(Progress progress, int total) {
        this.progress = progress;
        this.total = total;
    }

    /**
     * @param total the equal parts in which the work reports to the {@link WorkMeter}
     * @param quiet work that ends sooner shows nothing, so that a quick refusal stays one line
     */
    public static <T> T watch(Progress progress, int total, Duration quiet, Supplier<T> work) {
        Preparation preparation = new Preparation(progress, total);
        Timer timer = new Timer("progress", true);
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        preparation.show();
                    }
                },
                quiet.toMillis(),
                BETWEEN_UPDATES.toMillis());
        try {
            return WorkMeter.watch(share -> preparation.share = share, work);
        } finally {
            timer.cancel();
            preparation.end();
        }
    }

    private synchronized void show() {
        if (!over) {
            double now = share;
            progress.update(Math.min(total - 1, (int) (now * total)), total, now);
        }
    }

    private synchronized void end() {
        over = true;
        progress.erase();
    }
}
