package io.fabrictwin.validation.compare;

import io.fabrictwin.model.units.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Measured points against their simulations.
 *
 * @param tolerancePercent the most error that any point may have; absent when none was asked for
 * @param notes what was taken from the logs, assumed or skipped, a sentence each
 * @param warnings reasons to distrust the measurements
 */
public record Comparison(
        List<ComparedPoint> points,
        Ranking ranking,
        @Nullable Double tolerancePercent,
        List<String> notes,
        List<String> warnings) {
    public Optional<ErrorSummary> errors() {
        return ErrorSummary.of(points);
    }

    public Optional<ErrorSummary> errors(Role role) {
        return ErrorSummary.of(
                points.stream().filter(point -> point.role() == role).toList());
    }

    public List<ComparedPoint> pastTolerance() {
        Double most = tolerancePercent;
        return most == null
                ? List.of()
                : points.stream()
                        .filter(point -> Math.abs(point.errorPercent().orElse(0)) > most)
                        .toList();
    }

    public List<ComparedPoint> statusMismatches() {
        return points.stream().filter(point -> !point.statusesAgree()).toList();
    }

    /** Whether the statuses agree and no point is past the tolerance. */
    public boolean passes() {
        return pastTolerance().isEmpty() && statusMismatches().isEmpty();
    }

    /** The conclusions, a sentence each, for the terminal and the report. */
    public List<String> verdicts() {
        List<String> lines = new ArrayList<>();
        errors(Role.PREDICTED).ifPresent(errors -> lines.add("Predicted, " + errors.describe() + "."));
        errors(Role.FITTED).ifPresent(errors -> lines.add("Used in the profile's fit, " + errors.describe() + "."));
        if (lines.size() > 1) {
            errors().ifPresent(errors -> lines.add("Together, " + errors.describe() + "."));
        }
        coverage().ifPresent(lines::add);
        if (ranking.pairs() > 0) {
            lines.add(ranking.describe());
        }
        int mismatches = statusMismatches().size();
        lines.add(
                mismatches == 0
                        ? "The statuses agree."
                        : "The statuses disagree at " + mismatches + " of " + points.size() + " points.");
        if (tolerancePercent != null) {
            String limit = " the tolerance of " + Numbers.plain(tolerancePercent, 6) + "%.";
            int past = pastTolerance().size();
            lines.add(
                    past == 0
                            ? "Every error is within" + limit
                            : past + " of " + points.size() + " errors are past" + limit);
        }
        return lines;
    }

    private Optional<String> coverage() {
        int bounded = 0;
        int covered = 0;
        for (ComparedPoint point : points) {
            Interval interval = point.interval();
            Double measured = point.measuredUs();
            if (point.role() == Role.PREDICTED && interval != null && measured != null) {
                bounded++;
                covered += interval.covers(measured) ? 1 : 0;
            }
        }
        return bounded == 0
                ? Optional.empty()
                : Optional.of("The 95% intervals hold " + covered + " of " + bounded + " predicted points.");
    }
}
