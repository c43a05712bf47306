package io.fabrictwin.reports.section;

import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.StepColumns;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Source;
import io.fabrictwin.reports.chart.BarChart;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Where a step's time goes: compute, bubble, and the exposed calls of each group. */
final class StepBreakdown {
    private static final int MOST_POINTS = 6;

    private StepBreakdown() {}

    static Optional<Figure> figure(Results results) {
        List<Reading> steps = Words.thinned(
                results.from(Source.SIMULATED).stream()
                        .filter(reading ->
                                reading.row().find(StepColumns.COMPUTE_US).isPresent())
                        .toList(),
                MOST_POINTS);
        if (steps.isEmpty()) {
            return Optional.empty();
        }
        List<Map<String, Double>> parts =
                steps.stream().map(StepBreakdown::parts).toList();
        // A part that never reaches a thousandth of a step would be an empty bar.
        List<String> names = IntStream.range(0, steps.size())
                .boxed()
                .flatMap(i -> parts.get(i).entrySet().stream()
                        .filter(part -> part.getValue() > steps.get(i).timeUs() / 1000)
                        .map(Map.Entry::getKey))
                .distinct()
                .toList();
        List<BarChart.Group> groups = IntStream.range(0, steps.size())
                .mapToObj(point -> new BarChart.Group(
                        results.label(steps.get(point)),
                        IntStream.range(0, names.size())
                                .mapToObj(i -> bar(names.get(i), i, parts.get(point), steps.get(point)))
                                .toList()))
                .toList();
        return Optional.of(new Figure(
                "step",
                "Where a step's time goes",
                Performance.provenance(results, steps) + "; on the rank that computes most. Compute is an input",
                new BarChart("Time", Unit.MICROSECONDS, groups)));
    }

    private static Map<String, Double> parts(Reading step) {
        Map<String, Double> parts = new LinkedHashMap<>();
        parts.put("compute", step.row().get(StepColumns.COMPUTE_US));
        parts.put("bubble", step.row().get(StepColumns.BUBBLE_US));
        for (Row call : step.telemetry().calls()) {
            parts.merge("exposed " + call.get(StepColumns.GROUP), call.get(StepColumns.EXPOSED_US), Double::sum);
        }
        return parts;
    }

    private static BarChart.Bar bar(String name, int index, Map<String, Double> parts, Reading step) {
        double time = parts.getOrDefault(name, 0.0);
        return BarChart.Bar.of(
                name,
                Pen.of(index),
                time,
                Unit.MICROSECONDS.format(time) + ", " + Words.percent(100 * time / step.timeUs()));
    }
}
