package io.fabrictwin.reports.chart;

/** What the range around a value stands for. */
public enum Band {
    INTERVAL("95% interval"),
    SEEDS("best to worst seed");

    private final String label;

    Band(String label) {
        this.label = label;
    }

    public static Band of(boolean seeds) {
        return seeds ? SEEDS : INTERVAL;
    }

    String label() {
        return label;
    }
}
