package io.fabrictwin.reports.section;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.analysis.Exploration;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Safety;
import io.fabrictwin.reports.analysis.Series;
import io.fabrictwin.reports.analysis.Source;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Fonts;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.SequenceDiagram;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each point's status, the counterexamples, and the bounds and assumptions behind them. */
public final class Verdicts {
    private static final int MOST_DIAGRAMS = 6;
    private static final int MOST_NOTES = 20;

    /** The first finding of one cause, and every point that has that cause. */
    public record Case(Finding finding, List<String> points) {
        /** The counterexample as a sequence diagram. */
        public Figure figure() {
            SequenceDiagram diagram = new SequenceDiagram(finding.steps());
            int steps = finding.steps().size();
            String cut = diagram.stepsShown() < steps
                    ? "(" + diagram.stepsShown() + " of " + Words.count(steps, "step") + ")"
                    : "";
            return new Figure("finding", title(), Words.join(" ", Words.capitalised(finding.summary()), cut), diagram);
        }

        public String title() {
            return Words.capitalised(finding.status().toString()) + " in "
                    + Words.list(points.stream().map(Words::quoted).toList(), "and", 4);
        }
    }

    private Verdicts() {}

    public static Section section(Results results) {
        List<Content> blocks = new ArrayList<>();
        if (new Safety(results).hasFaults() || !results.from(Source.CHECKED).isEmpty()) {
            blocks.add(matrix(results));
        } else if (!results.readings().isEmpty()) {
            blocks.add(new Content.Paragraph(
                    "No point hung, raced or ran out of memory in the order of events that was run."));
        }
        List<Case> cases = cases(results);
        List<Case> drawn = cases.stream()
                .filter(each -> !each.finding().steps().isEmpty() && Fonts.areAvailable())
                .limit(MOST_DIAGRAMS)
                .toList();
        drawn.forEach(each -> blocks.add(new Content.Chart(each.figure())));
        if (!cases.isEmpty()) {
            Content.Table table = Content.Table.of(
                    "Every finding",
                    List.of("Status", "Where", "What happens"),
                    cases,
                    each -> List.of(
                            Cell.verdict(each.finding().status().toString(), false),
                            Cell.of(Words.list(
                                    each.points().stream().map(Words::quoted).toList(), "and", 4)),
                            Cell.of(each.finding().summary())));
            blocks.add(drawn.size() == cases.size() ? table.closed() : table);
        }
        List<String> notes = notes(results);
        if (!notes.isEmpty()) {
            blocks.add(new Content.Paragraph(
                    "Bounds and assumptions" + (notes.size() > MOST_NOTES ? " (the rest are in run.json):" : ":")));
            blocks.add(new Content.Bullets(notes.stream().limit(MOST_NOTES).toList()));
        }
        return new Section(Section.Topic.VERDICTS, "Verdicts", blocks);
    }

    /** Each distinct note, with the series that it holds for unless that is all of them. */
    private static List<String> notes(Results results) {
        Map<String, Set<String>> holders = new LinkedHashMap<>();
        for (Reading reading : results.readings()) {
            reading.point().outcome().notes().forEach(note -> holders.computeIfAbsent(
                            note, key -> new LinkedHashSet<>())
                    .add(reading.series().name()));
        }
        return holders.entrySet().stream()
                .map(note -> note.getValue().size() == results.series().size()
                        ? note.getKey()
                        : Words.list(List.copyOf(note.getValue()), "and", 4) + ": " + note.getKey())
                .toList();
    }

    /** The checker's first, since they are the shortest; and one of each series before a second of any. */
    public static List<Case> cases(Results results) {
        Map<Set<String>, Case> byCause = new LinkedHashMap<>();
        Map<Series, Integer> counts = new HashMap<>();
        Map<Set<String>, Integer> turns = new HashMap<>();
        Set<List<Object>> explained = new HashSet<>();
        List<Reading> ordered = results.readings().stream()
                .filter(reading -> !reading.series().isBaseline())
                .sorted(Comparator.comparing(Reading::source).reversed())
                .toList();
        for (Reading reading : ordered) {
            for (Finding finding : reading.point().outcome().findings()) {
                boolean first = explained.add(List.of(reading.series(), reading.at(), finding.status()));
                if (first || reading.source() == Source.CHECKED) {
                    Set<String> cause = finding.cause();
                    turns.computeIfAbsent(cause, unused -> counts.merge(reading.series(), 1, Integer::sum));
                    byCause.computeIfAbsent(cause, unused -> new Case(finding, new ArrayList<>()))
                            .points()
                            .add(results.label(reading));
                }
            }
        }
        return byCause.values().stream()
                .sorted(Comparator.comparingInt(
                        each -> turns.getOrDefault(each.finding().cause(), 0)))
                .toList();
    }

    /** Series across and points down, or the reverse where the series are many. */
    private static Content matrix(Results results) {
        var cells = Results.group(results.readings(), reading -> List.of(reading.series(), reading.at()));
        List<List<String>> places =
                results.readings().stream().map(Reading::at).distinct().toList();
        if (places.size() == 1 || results.series().size() > Palette.SIZE) {
            return Content.Table.of(
                    "Status of each point",
                    List.of("Point", "Verdict"),
                    List.copyOf(cells.values()),
                    same -> List.of(Cell.of(results.label(same.get(0))), verdict(same)));
        }
        List<String> header = Stream.concat(
                        Stream.of("Point"), results.series().stream().map(results::shortName))
                .toList();
        return Content.Table.of("Status of each arm", header, places, at -> Stream.concat(
                        Stream.of(Cell.of(results.describe(at))),
                        results.series().stream()
                                .map(series -> verdict(cells.getOrDefault(List.of(series, at), List.of()))))
                .toList());
    }

    /** Says what each engine found where they disagree. */
    private static Cell verdict(List<Reading> same) {
        if (same.isEmpty()) {
            return Cell.of("");
        }
        if (same.stream().allMatch(reading -> reading.status() == Status.OK)) {
            return Cell.verdict(
                    same.stream()
                                    .anyMatch(reading -> reading.source() == Source.CHECKED
                                            || Exploration.verdict(reading).equals(Exploration.SAFE))
                            ? Exploration.SAFE
                            : "ok",
                    true);
        }
        boolean agreed = same.stream().map(Reading::status).distinct().count() == 1;
        return Cell.verdict(
                same.stream()
                        .sorted(Comparator.comparing(Reading::status).reversed())
                        .map(reading -> reading.status() + (agreed ? "" : " when " + Types.word(reading.source())))
                        .distinct()
                        .collect(Collectors.joining(", ")),
                false);
    }
}
