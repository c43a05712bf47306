package io.fabrictwin.exec.output;

import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.analysis.Contrast;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.validation.predict.DecisiveAssumptions;
import java.util.ArrayList;
import java.util.List;

/** Tests the comparison that a report leads with against the assumed values that it rests on. */
public final class HeadlineAssumptions {
    private HeadlineAssumptions() {}

    /** The run, with the assumptions that could reverse that comparison on its winner's row. */
    public static Run added(Study study, Run run, Engine engine) {
        List<Contrast> contrasts = Contrast.all(new Results(List.of(), List.of(run)));
        if (contrasts.isEmpty() || run.points().size() != study.points().size()) {
            return run;
        }
        Contrast.Match match = contrasts.get(0).telling();
        Reading winner = match.speedup() >= 1 ? match.own() : match.reference();
        Reading rival = match.speedup() >= 1 ? match.reference() : match.own();
        int at = run.points().indexOf(winner.point());
        List<String> decisive = DecisiveAssumptions.between(
                study.points().get(at),
                winner.timeUs(),
                study.points().get(run.points().indexOf(rival.point())),
                rival.timeUs(),
                engine);
        if (decisive.isEmpty()) {
            return run;
        }
        Outcome outcome = winner.point().outcome();
        List<PointResult> points = new ArrayList<>(run.points());
        points.set(
                at,
                new PointResult(
                        winner.point().coordinates(),
                        winner.point().label(),
                        outcome.withRows(List.of(outcome.rows()
                                .get(0)
                                .with(DecisiveAssumptions.REVERSED_BY, String.join("; ", decisive))))));
        return run.withPoints(points);
    }
}
