package io.fabrictwin.reports.document;

import io.fabrictwin.reports.chart.Figure;
import java.util.List;
import java.util.stream.Stream;

/** A titled part of a report. One with no blocks is left out. */
public record Section(Topic topic, String title, List<Content> blocks) {
    /** In the order in which a report has them. */
    public enum Topic {
        CHARTS,
        VERDICTS,
        HARDWARE,
        SETUP
    }

    public List<Figure> figures() {
        return blocks.stream()
                .flatMap(block -> block instanceof Content.Chart chart ? Stream.of(chart.figure()) : Stream.empty())
                .toList();
    }
}
