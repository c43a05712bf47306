package io.fabrictwin.reports.section;

import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Series;
import io.fabrictwin.reports.chart.Pen;

/** Gives a series the same look in every chart. */
final class Pens {
    private Pens() {}

    static Pen of(Results results, Series series) {
        Pen pen = Pen.of(results.colour(series));
        return series.isBaseline() ? pen.faded() : pen;
    }
}
