package io.fabrictwin.exec.output;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.policy.SoftwareCosts;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.reports.Report;
import io.fabrictwin.reports.analysis.RunNames;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Where policies differ in who rings, and a doorbell's cost is a guess, runs the study across a range of that cost. */
public final class DoorbellCostSweep {
    private static final Set<String> RINGING = Set.of(Transports.EMPTY_PUT.name(), Transports.FLUSH_RINGS.name());
    private static final double[] FACTORS = {0.1, 0.5, 1, 2, 4, 10};
    private static final int MOST_POINTS = 48;
    private static final long MOST_BYTES = 1L << 32;

    private DoorbellCostSweep() {}

    /** The report, with the range if there is one. */
    public static Report added(Report report, Study study, Run run, Engine engine) {
        return of(study, run, engine).map(report::withSensitivity).orElse(report);
    }

    /** Empty unless the study calls for a range, and is small enough to run six times more. */
    public static Optional<Run> of(Study study, Run run, Engine engine) {
        Key<Long> cost = SoftwareCosts.GPU_DOORBELL;
        Optional<StudySummary.Parameter> assumed = run.study().parameters().stream()
                .filter(parameter -> parameter.key().equals(cost.name()) && parameter.basis() == Basis.ASSUMED)
                .findFirst();
        if (assumed.isEmpty()
                || !comparesRinging(run.study())
                || !isSmall(run)
                || Time.parse(assumed.get().value()) == 0) {
            return Optional.empty();
        }
        long picoseconds = Time.parse(assumed.get().value());
        Study range = study.with(Arrays.stream(FACTORS)
                .mapToObj(factor -> Time.exact(Math.min(Time.MAX, Math.round(factor * picoseconds))))
                .collect(Collectors.joining(",", cost.name() + "=[", "]")));
        List<PointResult> points = range.points().stream()
                .map(point -> point.evaluate(engine))
                .map(point -> new PointResult(
                        point.coordinates(),
                        point.label(),
                        new Outcome(point.outcome().rows(), List.of(), List.of(), Telemetry.NONE, List.of())))
                .toList();
        return Optional.of(Run.of(engine.name(), "", range.summary(), List.of(), points));
    }

    private static boolean comparesRinging(StudySummary study) {
        Set<String> varied = RunNames.varied(study);
        return !Collections.disjoint(varied, RINGING) && !varied.contains(SoftwareCosts.GPU_DOORBELL.name());
    }

    private static boolean isSmall(Run run) {
        return run.points().size() <= MOST_POINTS
                && run.rows().stream()
                                .mapToLong(row -> row.find(Columns.WIRE_BYTES).orElse(0L))
                                .sum()
                        <= MOST_BYTES;
    }
}
