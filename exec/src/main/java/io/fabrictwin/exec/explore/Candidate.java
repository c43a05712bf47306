package io.fabrictwin.exec.explore;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StepColumns;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.reports.analysis.Exploration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One point of a search.
 *
 * @param checked null until the checker has seen it
 */
record Candidate(
        Point point, PointResult simulated, @Nullable Outcome checked) {
    /** In the order of the ranking. */
    enum Standing {
        SAFE,
        UNCHECKED,
        UNPROVED,
        UNSAFE
    }

    Status status() {
        return simulated.outcome().status().worse(checked == null ? Status.OK : checked.status());
    }

    Standing standing() {
        return switch (status()) {
            case OK -> checked == null && !isStep() ? Standing.UNCHECKED : Standing.SAFE;
            case UNKNOWN -> Standing.UNPROVED;
            default -> Standing.UNSAFE;
        };
    }

    /**
     * A step is far too large for the checker. It only calls the library, and the simulator has found that it fits and
     * that its ranks issue their calls in one order.
     */
    boolean isStep() {
        return simulated.outcome().rows().stream()
                .allMatch(row -> row.find(StepColumns.RECOMPUTE).isPresent());
    }

    /** The coordinates that name its {@link Policy}. */
    Map<String, String> choice() {
        return coordinates(true);
    }

    /** The other coordinates. Points with the same conditions are rivals: they do the same work in different ways. */
    Map<String, String> conditions() {
        return coordinates(false);
    }

    private Map<String, String> coordinates(boolean chosen) {
        Map<String, String> cells = new LinkedHashMap<>(simulated.coordinates().cells());
        cells.keySet().removeIf(column -> chosen != (column.equals(Columns.ARM.name()) || Catalog.isChoice(column)));
        return cells;
    }

    /**
     * The simulator's figures under the worse of the two engines' statuses, with the proof's assumptions.
     *
     * @param ofPolicy the standing of its policy, whose {@code failures} those are
     */
    PointResult ranked(long rank, Standing ofPolicy, String failures) {
        String verdict =
                switch (ofPolicy) {
                    case SAFE -> isStep() ? Exploration.FITS : Exploration.SAFE;
                    case UNCHECKED -> "not checked";
                    case UNPROVED -> "not proved";
                    case UNSAFE -> standing() == Standing.UNSAFE ? status().toString() : Exploration.FAILS_ELSEWHERE;
                };
        Outcome timed = simulated.outcome();
        Outcome both = new Outcome(
                timed.rows().stream()
                        .map(row -> row.with(Columns.STATUS, status())
                                .with(Exploration.RANK, rank)
                                .with(Exploration.VERDICT, verdict)
                                .with(Exploration.FAILS_AT, failures))
                        .toList(),
                checked == null || checked.findings().isEmpty() ? timed.findings() : checked.findings(),
                checked == null ? List.of() : checked.notes(),
                timed.telemetry(),
                timed.samples());
        return new PointResult(simulated.coordinates(), simulated.label(), both.withNotes(timed.notes()));
    }
}
