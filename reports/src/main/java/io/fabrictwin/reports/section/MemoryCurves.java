package io.fabrictwin.reports.section;

import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.reports.analysis.Metric;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.chart.LineChart;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.chart.Scale;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalDouble;

/** The worst GPU's memory over time at a few points, against what the GPU has. */
final class MemoryCurves {
    private static final long VISIBLE_BYTES = 1 << 20;
    private static final int SLICES = 50;

    /** Past this ratio of lengths, the shortest curve would vanish on a shared time axis. */
    private static final double MOST_SPREAD = 8;

    private record Curve(Reading reading, String rank, List<LineChart.Dot> corners) {
        double endUs() {
            return corners.get(corners.size() - 1).x();
        }

        DoubleSummaryStatistics bytes() {
            return corners.stream().mapToDouble(LineChart.Dot::y).summaryStatistics();
        }
    }

    private final Results results;
    private final List<Curve> curves = new ArrayList<>();

    MemoryCurves(Results results, List<Reading> readings) {
        this.results = results;
        for (Reading reading : readings) {
            List<Telemetry.MemoryStep> steps = reading.telemetry().memory();
            OptionalDouble peak = Metric.MEMORY.of(reading.row());
            if (!steps.isEmpty()) {
                curves.add(new Curve(reading, "rank " + steps.get(0).rank(), staircase(steps, reading)));
            } else if (peak.isPresent() && reading.isTimed()) {
                curves.add(new Curve(reading, "", level(peak.getAsDouble(), reading.timeUs())));
            }
        }
    }

    boolean isEmpty() {
        return curves.isEmpty();
    }

    boolean changeVisibly() {
        return curves.stream()
                .anyMatch(curve -> curve.reading().status() == Status.OUT_OF_MEMORY
                        || curve.bytes().getMax() - curve.bytes().getMin() >= VISIBLE_BYTES);
    }

    LineChart chart() {
        DoubleSummaryStatistics ends = curves.stream().mapToDouble(Curve::endUs).summaryStatistics();
        boolean relative = ends.getMin() > 0 && ends.getMax() > MOST_SPREAD * ends.getMin();
        List<LineChart.Series> series = new ArrayList<>();
        for (Curve curve : curves) {
            String detail = Words.join(", ", curve.rank(), relative ? Unit.MICROSECONDS.format(curve.endUs()) : "");
            double stretch = relative ? 100 / curve.endUs() : 1;
            series.add(new LineChart.Series(
                    results.label(curve.reading()) + (detail.isEmpty() ? "" : " (" + detail + ")"),
                    results.series().size() == 1
                            ? Pen.of(series.size())
                            : Pens.of(results, curve.reading().series()),
                    curve.corners().stream()
                            .map(corner -> corner(corner.x() * stretch, corner.y()))
                            .toList(),
                    List.of()));
        }
        double end = relative ? 100 : ends.getMax();
        double peak = curves.stream()
                .mapToDouble(curve -> curve.bytes().getMax())
                .max()
                .orElse(0);
        results.fixedValue(Gpu.MEMORY.name())
                .map(size -> (double) Size.parse(size))
                .filter(capacity -> peak > capacity / 2)
                .ifPresent(capacity -> series.add(new LineChart.Series(
                        "the GPU's memory", new Pen(Palette.MUTED, 6), level(capacity, end), List.of())));
        return new LineChart(
                relative
                        ? Scale.linear("Share of each one's own time", Unit.PERCENT, 0, end)
                        : Scale.linear("Time", Unit.MICROSECONDS, 0, end),
                Scale.linear(
                        "Memory",
                        Unit.BYTES,
                        0,
                        series.stream()
                                .flatMap(LineChart.Series::dots)
                                .mapToDouble(LineChart.Dot::y)
                                .max()
                                .orElse(0)),
                series);
    }

    /** The most in each slice of the time, since a bucket after every bucket would fill the chart in. */
    private static List<LineChart.Dot> staircase(List<Telemetry.MemoryStep> steps, Reading reading) {
        double start = steps.get(0).timeUs();
        double end = Math.max(steps.get(steps.size() - 1).timeUs(), start + (reading.isTimed() ? reading.timeUs() : 0));
        List<LineChart.Dot> corners = new ArrayList<>();
        int next = 0;
        for (int slice = 1; slice <= SLICES; slice++) {
            double until = slice == SLICES ? end : start + (end - start) * slice / SLICES;
            long most = steps.get(Math.max(0, next - 1)).bytes();
            while (next < steps.size() && steps.get(next).timeUs() <= until) {
                most = Math.max(most, steps.get(next++).bytes());
            }
            corners.add(corner(start + (end - start) * (slice - 1) / SLICES, (double) most));
            corners.add(corner(until, (double) most));
        }
        return corners;
    }

    private static List<LineChart.Dot> level(double bytes, double until) {
        return List.of(corner(0, bytes), corner(until, bytes));
    }

    private static LineChart.Dot corner(double time, double bytes) {
        return LineChart.Dot.at(time, bytes, Pen.Mark.NONE);
    }
}
