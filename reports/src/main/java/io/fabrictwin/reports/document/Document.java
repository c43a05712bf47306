package io.fabrictwin.reports.document;

import io.fabrictwin.model.Version;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Fonts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A whole report.
 *
 * @param conclusion computed sentences, the headline first
 * @param colophon what made it
 */
public record Document(
        String title, String question, List<String> conclusion, List<Section> sections, String colophon) {
    public List<Figure> figures() {
        return sections.stream().flatMap(section -> section.figures().stream()).toList();
    }

    /** Leaves out empty sections, and calls a second figure of one name NAME-2. */
    public static Document of(String title, String question, List<String> conclusion, List<Section> sections) {
        Map<String, Integer> names = new HashMap<>();
        UnaryOperator<Content> numbered = block -> {
            if (!(block instanceof Content.Chart chart)) {
                return block;
            }
            Figure figure = chart.figure();
            int count = names.merge(figure.name(), 1, Integer::sum);
            return !Fonts.areAvailable()
                    ? new Content.Paragraph(figure.title() + ": " + Fonts.MISSING)
                    : new Content.Chart(count == 1 ? figure : figure.named(figure.name() + "-" + count));
        };
        List<Section> finished = sections.stream()
                .filter(section -> !section.blocks().isEmpty())
                .map(section -> new Section(
                        section.topic(),
                        section.title(),
                        section.blocks().stream().map(numbered).toList()))
                .toList();
        return new Document(title, question, conclusion, finished, "Made by fabric-twin " + Version.product());
    }
}
