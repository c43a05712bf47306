package io.fabrictwin.reports;

import io.fabrictwin.model.result.Run;
import io.fabrictwin.reports.analysis.Conclusion;
import io.fabrictwin.reports.analysis.Limit;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Sensitivity;
import io.fabrictwin.reports.analysis.Series;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.section.Emphasis;
import io.fabrictwin.reports.section.Hardware;
import io.fabrictwin.reports.section.Performance;
import io.fabrictwin.reports.section.PolicyRanking;
import io.fabrictwin.reports.section.Setup;
import io.fabrictwin.reports.section.Verdicts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The sentences and sections on the runs of one kind of workload. */
final class Chapter {
    private static final int MOST_EXHIBITS = 4;

    private final Results results;
    private final Extras extras;
    private final Conclusion conclusion;

    Chapter(List<Run> runs, Extras extras) {
        results = new Results(extras.baseline(), runs);
        conclusion = new Conclusion(results);
        this.extras = extras;
    }

    Results results() {
        return results;
    }

    List<String> sentences() {
        List<String> sentences = new ArrayList<>();
        if (extras.exploration() != null) {
            sentences.addAll(extras.exploration().sentences(results));
        } else {
            sentences.addAll(conclusion.findings());
        }
        conclusion.runsDiffer().ifPresent(sentence -> sentences.add(Math.min(1, sentences.size()), sentence));
        conclusion.expectedError().ifPresent(sentence -> sentences.add(Math.min(1, sentences.size()), sentence));
        sentences.addAll(conclusion.ties(winner()));
        List<Series> featured = conclusion.featured(winner());
        conclusion.exhibits(MOST_EXHIBITS).stream()
                .min(Comparator.comparingInt(reading -> featured.indexOf(reading.series())))
                .flatMap(reading -> Limit.sentence(reading, results))
                .ifPresent(sentences::add);
        if (extras.sensitivity() != null) {
            new Sensitivity(extras.sensitivity()).sentence().ifPresent(sentences::add);
        }
        conclusion.agreement().ifPresent(sentences::add);
        sentences.addAll(conclusion.caveats());
        return sentences;
    }

    List<Section> sections() {
        Performance performance =
                new Performance(results, new Emphasis(conclusion.featured(winner()), conclusion.focus()));
        List<Section> sections = new ArrayList<>();
        if (extras.exploration() != null) {
            sections.add(PolicyRanking.section(results, extras.exploration()));
        }
        sections.add(performance.charts());
        if (extras.sensitivity() != null) {
            sections.add(Performance.sensitivity(new Sensitivity(extras.sensitivity()), results.study()));
        }
        sections.add(Verdicts.section(results));
        sections.addAll(new Hardware(results, conclusion.exhibits(MOST_EXHIBITS)).sections(true));
        sections.add(performance.table());
        sections.addAll(Setup.sections(results));
        return sections;
    }

    private Optional<Series> winner() {
        return Optional.ofNullable(extras.exploration())
                .flatMap(search -> search.winner(results))
                .map(Reading::series);
    }
}
