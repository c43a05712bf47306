package io.fabrictwin.exec.explore;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.reports.analysis.Exploration;
import java.util.List;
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
            case OK -> checked == null ? Standing.UNCHECKED : Standing.SAFE;
            case UNKNOWN -> Standing.UNPROVED;
            default -> Standing.UNSAFE;
        };
    }

    /** Points with the same task are rivals: they do the same work in different ways. */
    List<Object> task() {
        Row row = simulated.rows().get(0);
        return List.of(row.find(Columns.BYTES), row.find(Columns.RANKS), row.find(Columns.swept("workload.op")));
    }

    /** The simulator's figures under the worse of the two engines' statuses, with the proof's assumptions. */
    PointResult ranked(long rank) {
        String verdict =
                switch (standing()) {
                    case SAFE -> Exploration.SAFE;
                    case UNCHECKED -> "not checked";
                    case UNPROVED -> "not proved";
                    case UNSAFE -> status().toString();
                };
        Outcome timed = simulated.outcome();
        Outcome both = new Outcome(
                timed.rows().stream()
                        .map(row -> row.with(Columns.STATUS, status())
                                .with(Exploration.RANK, rank)
                                .with(Exploration.VERDICT, verdict))
                        .toList(),
                checked == null || checked.findings().isEmpty() ? timed.findings() : checked.findings(),
                checked == null ? List.of() : checked.notes(),
                timed.telemetry(),
                timed.samples());
        return new PointResult(simulated.coordinates(), simulated.label(), both.withNotes(timed.notes()));
    }
}
