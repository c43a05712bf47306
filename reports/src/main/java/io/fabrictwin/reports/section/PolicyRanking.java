package io.fabrictwin.reports.section;

import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.analysis.Exploration;
import io.fabrictwin.reports.analysis.Metric;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.chart.BarChart;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.LineChart;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.chart.Scale;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.text.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A policy search: the trade-off among its candidates, what hardware would help, and the ranking. */
public final class PolicyRanking {
    private static final int MOST_DOTS = 1500;
    private static final int MOST_LABELS = 12;

    private PolicyRanking() {}

    public static Section section(Results results, Exploration exploration) {
        List<Reading> candidates = exploration.candidates(results);
        Metric metric = exploration.metric();
        List<Content> blocks = new ArrayList<>();
        List<Metric> others = Stream.of(Metric.TIME, Metric.MEMORY, Metric.DOORBELLS)
                .filter(other -> !other.equals(metric)
                        && candidates.stream()
                                .anyMatch(reading -> other.of(reading.row()).orElse(0) > 0))
                .toList();
        List<Metric> varying =
                others.stream().filter(other -> distinct(candidates, other) > 1).toList();
        for (Metric other : varying.isEmpty() ? others.stream().limit(1).toList() : varying) {
            tradeOff(results, exploration, other).map(Content.Chart::new).ifPresent(blocks::add);
        }
        if (!exploration.levers().isEmpty()) {
            blocks.add(new Content.Chart(levers(exploration)));
        }
        List<Metric> listed = Stream.concat(Stream.of(metric), others.stream()).toList();
        blocks.add(Content.Table.of(
                "Ranking",
                Stream.concat(
                                Stream.of("Rank", "Candidate", "Verdict"),
                                listed.stream().map(Metric::label))
                        .toList(),
                candidates,
                reading -> Stream.concat(
                                Stream.of(
                                        Cell.number(reading.row()
                                                .find(Exploration.RANK)
                                                .map(String::valueOf)
                                                .orElse("")),
                                        Cell.of(results.label(reading)),
                                        verdict(Exploration.verdict(reading))),
                                listed.stream().map(each -> Cell.number(each.format(reading.row()))))
                        .toList()));
        exploration.winner(results).ifPresent(winner -> {
            blocks.add(new Content.Paragraph("The winner's verdict holds under these bounds and assumptions:"));
            blocks.add(new Content.Bullets(winner.point().outcome().notes()));
        });
        return new Section(Section.Topic.CHARTS, "Policy search", blocks);
    }

    private static Cell verdict(String verdict) {
        return Cell.verdict(verdict, Exploration.canWin(verdict));
    }

    private static long distinct(List<Reading> candidates, Metric metric) {
        return candidates.stream()
                .flatMapToDouble(reading -> metric.of(reading.row()).stream())
                .distinct()
                .count();
    }

    private static Optional<Figure> tradeOff(Results results, Exploration exploration, Metric across) {
        Metric up = exploration.metric();
        List<Reading> plotted = exploration.candidates(results).stream()
                .filter(reading -> up.of(reading.row()).isPresent()
                        && across.of(reading.row()).isPresent())
                .limit(MOST_DOTS)
                .toList();
        if (plotted.isEmpty()) {
            return Optional.empty();
        }
        Set<Row> labelled = plotted.stream()
                .limit(plotted.size() > MOST_LABELS ? 3 : MOST_LABELS)
                .map(Reading::row)
                .collect(Collectors.toSet());
        Reading winner = exploration.winner(results).orElse(null);
        List<LineChart.Series> series = new ArrayList<>();
        Results.group(plotted, Exploration::verdict).forEach((verdict, alike) -> {
            boolean safe = Exploration.canWin(verdict);
            boolean faulty = Stream.of(Status.HANG, Status.RACE, Status.OUT_OF_MEMORY)
                            .anyMatch(status -> status.toString().equals(verdict))
                    || verdict.equals(Exploration.FAILS_ELSEWHERE);
            List<LineChart.Dot> dots = alike.stream()
                    .map(reading -> LineChart.Dot.at(
                                    across.of(reading.row()).orElseThrow(),
                                    up.of(reading.row()).orElseThrow(),
                                    faulty ? Pen.Mark.CROSS : Pen.Mark.MEASURED)
                            .labelled(
                                    labelled.contains(reading.row())
                                            ? (reading == winner ? "Winner: " : "") + results.label(reading)
                                            : ""))
                    .toList();
            series.add(new LineChart.Series(
                    verdict, safe ? Pen.of(0) : faulty ? Pen.of(1) : Pen.of(7 - series.size() % 4), List.of(), dots));
        });
        List<LineChart.Dot> dots =
                series.stream().flatMap(LineChart.Series::dots).toList();
        return Optional.of(new Figure(
                "trade-off",
                up.label() + " against " + across.noun(),
                Performance.provenance(results, plotted) + "; lower left is better",
                new LineChart(
                        Scale.close(across.label(), across.unit(), dots.stream().mapToDouble(LineChart.Dot::x)),
                        Scale.close(up.label(), up.unit(), dots.stream().mapToDouble(LineChart.Dot::y)),
                        series)));
    }

    private static Figure levers(Exploration exploration) {
        List<BarChart.Group> groups = exploration.levers().stream()
                .sorted(Comparator.comparingDouble(lever -> -lever.gainPercent()))
                .limit(10)
                .map(lever -> new BarChart.Group(
                        lever.parameter().replaceFirst("^cluster\\.", ""),
                        List.of(BarChart.Bar.of(
                                "",
                                Pen.of(0),
                                lever.gainPercent(),
                                Unit.PERCENT.format(Math.round(10 * lever.gainPercent()) / 10.0) + " (" + lever.change()
                                        + ")"))))
                .toList();
        return new Figure(
                "hardware-gain",
                "Which hardware would help most",
                "The winner, simulated with one parameter improved at a time",
                new BarChart("Fall in " + exploration.metric().noun(), Unit.PERCENT, groups));
    }
}
