package io.fabrictwin.model.result;

import io.fabrictwin.model.Api;
import java.util.List;

/**
 * One point's outcome.
 *
 * @param coordinates the arm and the swept keys' cells
 * @param label the point in a user's words: "post, workload.ending=flush"
 */
@Api({"label", "coordinates", "rows", "outcome"})
public record PointResult(Row coordinates, String label, Outcome outcome) {
    /** The point's rows of results.csv. */
    public List<Row> rows() {
        return outcome.rows().stream().map(coordinates::with).toList();
    }
}
