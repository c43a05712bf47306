package io.fabrictwin.reports;

import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import java.nio.file.Path;
import java.util.List;

/** Runs for tests: the examples as the engines find them, and made-up rows. */
final class Runs {
    static final Path EXAMPLES = Path.of(System.getProperty("twin.root"), "examples");

    private Runs() {}

    static Run simulated(String example, String... assignments) {
        return of(Study.load(EXAMPLES.resolve(example + ".yaml")).with(assignments), new Simulator());
    }

    static Run checked(String example, String... assignments) {
        return of(Study.load(EXAMPLES.resolve(example + ".yaml")).with(assignments), new Checker());
    }

    static Run of(Study study, Engine engine) {
        List<PointResult> points =
                study.points().stream().map(point -> point.evaluate(engine)).toList();
        return Run.of(engine.name(), "./twin simulate study.yaml", study.summary(), List.of(), points);
    }

    /** A point that moves {@code bytes} in {@code timeUs}; with a time of 0 it hangs. */
    static PointResult point(String arm, long bytes, double timeUs) {
        Row row = Row.EMPTY.with(Columns.STATUS, timeUs > 0 ? Status.OK : Status.HANG);
        return point(
                Row.EMPTY.with(Columns.ARM, arm).with(Columns.BYTES, bytes),
                timeUs > 0 ? row.with(Columns.TIME_US, timeUs) : row);
    }

    static PointResult point(Row coordinates, Row row) {
        return new PointResult(
                coordinates, "", new Outcome(List.of(row), List.of(), List.of(), Telemetry.NONE, List.of()));
    }

    static Run madeUp(String engine, List<PointResult> points) {
        return Run.of(engine, "", new StudySummary("made-up", "", List.of(), List.of(), List.of()), List.of(), points);
    }

    static Figure figure(Report report, String name) {
        return report.document().figures().stream()
                .filter(figure -> figure.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
