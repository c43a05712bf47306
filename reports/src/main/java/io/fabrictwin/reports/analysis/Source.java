package io.fabrictwin.reports.analysis;

/** Where a row comes from. */
public enum Source {
    SIMULATED,
    MEASURED,
    CHECKED;

    public static Source of(String engine) {
        return switch (engine) {
            case "check" -> CHECKED;
            case "native", "imported" -> MEASURED;
            default -> SIMULATED;
        };
    }
}
