package io.fabrictwin.reports.document;

import io.fabrictwin.reports.chart.Figure;
import java.util.List;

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
}
