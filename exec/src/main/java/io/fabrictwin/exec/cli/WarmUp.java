package io.fabrictwin.exec.cli;

import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Fonts;
import io.fabrictwin.reports.document.Images;
import io.fabrictwin.sim.event.Clock;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Loads what a simulation and its report will need on a spare core, in the order in which they will need it. */
public final class WarmUp {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** With fewer, the engine and the JVM's two compilers leave none spare. */
    private static final int ENOUGH_CORES = 4;

    /** About how long the compilers take over the engine. */
    private static final long COMPILING_MILLIS = 400;

    private static volatile CompletableFuture<Boolean> coreIsSpare = CompletableFuture.completedFuture(true);

    private WarmUp() {}

    public static void start() {
        if (CORES == 1) {
            return;
        }
        // The task keeps a failure to itself: the real work meets it again, and reports it.
        Thread thread = new Thread(new FutureTask<>(WarmUp::load), "warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    /** Runs a simulation, and holds the loading back while its code is compiled. */
    static <T> T givingWayTo(Supplier<T> simulation) {
        CompletableFuture<Boolean> spare = new CompletableFuture<>();
        if (CORES < ENOUGH_CORES) {
            coreIsSpare = spare.completeOnTimeout(true, COMPILING_MILLIS, TimeUnit.MILLISECONDS);
        }
        try {
            return simulation.get();
        } finally {
            spare.complete(true);
        }
    }

    private static boolean load() throws IOException {
        Catalog.builtIn();
        new Clock().run(() -> {}, () -> {});
        coreIsSpare.join();
        Fonts.areAvailable();
        coreIsSpare.join();
        Figure figure = Images.rehearsePng();
        coreIsSpare.join();
        Images.svg(figure);
        coreIsSpare.join();
        RunJson.prepare();
        return true;
    }
}
