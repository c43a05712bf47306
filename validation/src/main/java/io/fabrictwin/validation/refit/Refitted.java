package io.fabrictwin.validation.refit;

import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.fit.CalibrationSummary;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a refit of one profile found.
 *
 * @param skipped a sentence for each fit or check whose logs are missing
 * @param files the new text of each part that changed, by its path under the folder of profiles
 */
public record Refitted(
        List<CalibrationSummary.Fitted> fitted, List<Figure> figures, List<String> skipped, Map<Path, String> files) {
    /**
     * The errors of the refitted profile on some measurements.
     *
     * @param role whether a fit used the points: "fitted", "predicted", or how many of each
     * @param limit what the errors must stay within; empty where they are only reported
     */
    public record Figure(String name, ErrorSummary errors, String role, String limit, boolean kept) {}

    public boolean keepsItsFigures() {
        return figures.stream().allMatch(Figure::kept);
    }
}
