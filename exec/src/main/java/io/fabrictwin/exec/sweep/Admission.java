package io.fabrictwin.exec.sweep;

import io.fabrictwin.model.study.Point;
import io.fabrictwin.sim.Simulator;
import java.util.List;
import java.util.function.Consumer;

/** Counts every point of a sweep before any is simulated, so that the last cannot be refused after hours on the rest. */
public final class Admission {
    private Admission() {}

    /** @param log hears of each point that can never fit in memory, which keeps its row */
    public static void require(List<Point> points, Simulator simulator, Consumer<String> log) {
        if (points.size() < 2) {
            return;
        }
        List<String> shortages = points.stream()
                .flatMap(point -> point.ask(simulator::admit).stream()
                        .map(shortage -> "at the point '" + point.label() + "', " + shortage.summary()))
                .toList();
        shortages.stream()
                .limit(1)
                .forEach(first -> log.accept("warning: " + first
                        + (shortages.size() > 1
                                ? ". " + (shortages.size() - 1) + " more points do not fit either"
                                : "")));
    }
}
