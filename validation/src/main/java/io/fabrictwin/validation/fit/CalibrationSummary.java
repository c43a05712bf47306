package io.fabrictwin.validation.fit;

import io.fabrictwin.validation.compare.ErrorSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a calibration found, for the terminal and the report. Values are text with their units.
 *
 * @param profile the file that was saved
 * @param base the profile that it extends
 * @param sources the measured files
 * @param before the errors of the base profile
 * @param after the errors of the saved profile, on the points that it was fitted to
 * @param holdOut the errors on points left out of a fit in turn; absent when there are too few points
 * @param logsHeldOut how many logs were left out whole; 0 where single rows of one log were
 * @param outliers the points that the fit gave little weight
 */
public record CalibrationSummary(
        String profile,
        String base,
        List<String> sources,
        List<Fitted> fitted,
        List<Undetermined> undetermined,
        ErrorSummary before,
        ErrorSummary after,
        @Nullable ErrorSummary holdOut,
        int logsHeldOut,
        List<String> outliers) {
    /** A sentence on what was held out, and how well it was predicted. */
    public String describeHoldOut() {
        if (holdOut == null) {
            return "There are too few points for a hold-out error.";
        }
        return logsHeldOut > 0
                ? "Hold-out, each of " + logsHeldOut + " logs left out in turn, " + holdOut.describe() + "."
                : "Hold-out, each row left out in turn, " + holdOut.describe()
                        + ". One log at one scale is no test of another.";
    }

    /** {@code low} and {@code high} bound the 95% confidence interval. */
    public record Fitted(String key, String start, String value, String low, String high) {}

    /** A parameter that keeps its value, and why the data cannot determine it. */
    public record Undetermined(String key, String value, String reason) {}
}
