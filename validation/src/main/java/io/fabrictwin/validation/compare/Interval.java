package io.fabrictwin.validation.compare;

/** A 95% interval. */
public record Interval(double low, double high) {
    public boolean covers(double value) {
        return value >= low && value <= high;
    }
}
