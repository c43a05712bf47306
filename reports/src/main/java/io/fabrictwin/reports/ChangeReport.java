package io.fabrictwin.reports;

import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Document;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.section.Changes;
import io.fabrictwin.validation.diagnosis.CauseRanking;
import io.fabrictwin.validation.regression.RunChange;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What {@code compare} found, as a document and as tables.
 *
 * @param title names both runs
 * @param causes empty unless a diagnosis was asked for
 */
public record ChangeReport(String title, RunChange change, Optional<CauseRanking> causes, String command) {
    public List<String> conclusion() {
        return Stream.concat(
                        change.sentences().stream(), causes.stream().flatMap(ranking -> ranking.sentences().stream()))
                .toList();
    }

    public Document document() {
        Changes changes = new Changes(change, title);
        List<Section> sections = new ArrayList<>(List.of(changes.charts()));
        causes.map(changes::causes).ifPresent(sections::add);
        sections.add(new Section(Section.Topic.SETUP, "The numbers", List.of(Changes.table(change))));
        sections.add(new Section(Section.Topic.SETUP, "To reproduce", List.of(new Content.Code(command))));
        return Document.of(title, "", conclusion(), sections);
    }

    /** comparison.csv and, after a diagnosis, diagnosis.csv. */
    public void writeTables(Path folder) throws IOException {
        try (Writer out = Files.newBufferedWriter(folder.resolve(RunChange.FILE))) {
            ResultsCsv.write(change.columns(), change.rows(), out);
        }
        if (causes.isPresent()) {
            try (Writer out = Files.newBufferedWriter(folder.resolve(CauseRanking.FILE))) {
                ResultsCsv.write(CauseRanking.COLUMNS, causes.get().rows(), out);
            }
        }
    }
}
