package io.fabrictwin.exec.run;

import io.fabrictwin.exec.sweep.Journal;
import io.fabrictwin.exec.sweep.Progress;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.method.Rotation;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures every point several times, in rotation. Each repeat goes into a journal, so an interrupted run resumes. */
public final class Campaign {
    private final List<Point> points;
    private final List<Journal> journals;
    private final List<Map<Point, PointResult>> measured;

    /** @param method all besides the study that could change a measurement */
    public Campaign(List<Point> points, int repeats, Path folder, String method) {
        this.points = points;
        journals = IntStream.range(0, repeats)
                .mapToObj(repeat -> new Journal(folder, method + " repeat " + repeat))
                .toList();
        measured = journals.stream().map(journal -> journal.finished(points)).toList();
    }

    public void run(Function<Point, Engine> engines, Progress progress) {
        List<Rotation.Turn> turns = Rotation.of(points, journals.size());
        int done = finished();
        if (measured.stream().anyMatch(repeat -> !repeat.isEmpty())) {
            progress.resumed(done, points.size());
        }
        for (Rotation.Turn turn : turns) {
            Point point = turn.point();
            if (!isFinished(point) && !measured.get(turn.repeat()).containsKey(point)) {
                PointResult result = point.evaluate(engines.apply(point));
                journals.get(turn.repeat()).add(point, result);
                measured.get(turn.repeat()).put(point, result);
                if (isFinished(point)) {
                    progress.update(++done, points.size());
                }
            }
        }
    }

    private int finished() {
        return (int) points.stream().filter(this::isFinished).count();
    }

    /** A hang is not repeated, since each costs a timeout. */
    private boolean isFinished(Point point) {
        List<PointResult> repeats = repeatsOf(point);
        return repeats.size() == journals.size()
                || repeats.stream()
                        .flatMap(repeat -> repeat.outcome().findings().stream())
                        .anyMatch(finding -> finding.status() == Status.HANG);
    }

    private List<PointResult> repeatsOf(Point point) {
        return measured.stream()
                .flatMap(repeat -> Stream.ofNullable(repeat.get(point)))
                .toList();
    }

    /** Every point that has been measured at least once. */
    public List<PointResult> results() {
        return points.stream()
                .filter(point -> !repeatsOf(point).isEmpty())
                .map(point -> Repeats.combine(point.plan().jobs(), repeatsOf(point)))
                .toList();
    }

    /** Call once the results are written. */
    public void discardJournals() {
        journals.forEach(Journal::discard);
    }
}
