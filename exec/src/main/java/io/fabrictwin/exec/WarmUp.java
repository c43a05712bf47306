package io.fabrictwin.exec;

import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.reports.document.Images;
import java.io.IOException;
import java.util.concurrent.FutureTask;

/** Loads what a simulation and its report will need on a spare core, in the order in which they will need it. */
final class WarmUp {
    private WarmUp() {}

    static void start() {
        if (Runtime.getRuntime().availableProcessors() == 1) {
            return;
        }
        // The task keeps a failure to itself: the real work meets it again, and reports it.
        Thread thread = new Thread(new FutureTask<>(WarmUp::load), "warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static boolean load() throws IOException {
        Catalog.builtIn();
        Images.rehearse();
        RunJson.prepare();
        return true;
    }
}
