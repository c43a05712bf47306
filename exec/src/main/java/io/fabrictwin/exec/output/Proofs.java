package io.fabrictwin.exec.output;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.Report;
import io.fabrictwin.reports.analysis.RunNames;
import io.fabrictwin.sim.check.Bounds;
import io.fabrictwin.sim.check.Checker;
import java.util.List;

/** Where arms differ in a guard against hangs or races, times are half the answer: the report gets verdicts too. */
public final class Proofs {

    private static final int MOST_POINTS = 24;

    /** A moment's work for each point. Anything larger is for {@code twin check}. */
    private static final Bounds QUICK = new Bounds(50_000, 5_000);

    private Proofs() {}

    /** The report, with the checker's verdicts if the study calls for them and every one comes quickly. */
    public static Report added(Report report, Study study, Run simulated) {
        if (RunNames.varied(simulated.study()).stream()
                        .noneMatch(key -> study.catalog().is(key, Key.Purpose.GUARD))
                || study.points().size() > MOST_POINTS) {
            return report;
        }
        Checker checker = new Checker(QUICK);
        List<PointResult> points = study.points().stream()
                .map(point -> point.evaluate(checker))
                .takeWhile(point -> point.outcome().status() != Status.UNKNOWN)
                .toList();
        return points.size() < study.points().size()
                ? report
                : report.withProof(Run.of(checker.name(), "", simulated.study(), List.of(), points));
    }
}
