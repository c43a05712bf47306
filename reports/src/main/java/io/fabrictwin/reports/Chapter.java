package io.fabrictwin.reports;

import io.fabrictwin.model.result.Run;
import io.fabrictwin.reports.analysis.Conclusion;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Sensitivity;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.section.Hardware;
import io.fabrictwin.reports.section.Performance;
import io.fabrictwin.reports.section.PolicyRanking;
import io.fabrictwin.reports.section.Setup;
import io.fabrictwin.reports.section.Verdicts;
import java.util.ArrayList;
import java.util.List;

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
        if (extras.sensitivity() != null) {
            new Sensitivity(extras.sensitivity()).sentence().ifPresent(sentences::add);
        }
        conclusion.agreement().ifPresent(sentences::add);
        sentences.addAll(conclusion.caveats());
        return sentences;
    }

    List<Section> sections() {
        Performance performance = new Performance(results);
        List<Section> sections = new ArrayList<>();
        if (extras.exploration() != null) {
            sections.add(PolicyRanking.section(results, extras.exploration()));
        }
        sections.add(performance.charts(conclusion.focus()));
        if (extras.sensitivity() != null) {
            sections.add(Performance.sensitivity(new Sensitivity(extras.sensitivity()), results.study()));
        }
        sections.add(Verdicts.section(results));
        sections.add(new Hardware(results, conclusion.exhibits(MOST_EXHIBITS)).section());
        sections.add(performance.table());
        sections.addAll(Setup.sections(results));
        return sections;
    }
}
