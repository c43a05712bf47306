package io.fabrictwin.reports;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.reports.analysis.Exploration;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.document.Document;
import io.fabrictwin.reports.document.ReportFiles;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.section.Hardware;
import io.fabrictwin.reports.section.Setup;
import io.fabrictwin.reports.section.Verdicts;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.Validation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One report from one or more runs, as a page, charts and a PDF. Immutable. */
public final class Report {

    private static final int MOST_POINTS = 2000;

    private final List<Entry> entries;
    private final List<Validated> validations;

    private @Nullable List<Chapter> chapters;
    private @Nullable Document document;

    private record Entry(Run run, Extras extras) {}

    private Report(List<Entry> entries, List<Validated> validations) {
        if (entries.isEmpty() && validations.isEmpty()) {
            throw new IllegalArgumentException("a report needs a run");
        }
        this.entries = List.copyOf(entries);
        this.validations = List.copyOf(validations);
    }

    /** Simulated, checked, measured and imported runs, at least one. The first names the report. */
    public static Report of(List<Run> runs) {
        return new Report(runs.stream().map(run -> new Entry(run, Extras.NONE)).toList(), List.of());
    }

    /** From folders that commands wrote. What is named twice counts once. */
    public static Report read(List<Path> folders) {
        List<Entry> entries = new ArrayList<>();
        List<Validated> validations = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        for (Path named : folders) {
            Path folder = Files.isRegularFile(named) ? named.resolveSibling("") : named;
            boolean hasRun = Files.isRegularFile(folder.resolve(RunJson.FILE));
            if (!hasRun && !Files.isRegularFile(folder.resolve(Validation.FILE))) {
                throw new BadInputException(
                        named + (Files.exists(named) ? ": there is no " + RunJson.FILE + " here" : ": no such folder")
                                + "; name a folder that another command wrote (“twin import” makes one from a log or a table)");
            }
            if (seen.add(folder.toAbsolutePath().normalize())) {
                if (hasRun) {
                    Run run = RunJson.read(folder.resolve(RunJson.FILE));
                    entries.add(new Entry(run, Extras.read(folder, run)));
                }
                Validated.read(folder).ifPresent(validations::add);
            }
        }
        Report report = new Report(entries, validations);
        try {
            // Cells are text until they are used, so a damaged one shows only now.
            report.document();
        } catch (IllegalArgumentException | IllegalStateException | NoSuchElementException e) {
            throw new BadInputException(
                    Words.list(folders.stream().map(Path::toString).toList(), "or", 4)
                            + ": a record of a run is damaged (" + e.getMessage() + "); run the study again",
                    e);
        }
        return report;
    }

    /** Takes the first run for the simulation of the measured points, which is then judged by its errors alone. */
    public Report with(Validation validation) {
        return new Report(
                entries.subList(1, entries.size()),
                Stream.concat(
                                validations.stream(),
                                Stream.of(
                                        new Validated(validation, entries.get(0).run())))
                        .toList());
    }

    /** Its run must be among this report's. */
    public Report with(Exploration exploration) {
        return with(runs().indexOf(exploration.ranked()), new Extras(List.of(), exploration, null, null));
    }

    /** Adds the first run's study across a range of an assumed parameter, which is the last key that it sweeps. */
    public Report withSensitivity(Run sensitivity) {
        return with(0, new Extras(List.of(), null, sensitivity, null));
    }

    /** Adds the checker's verdicts on the first run's points. A checked run of the same study takes their place. */
    public Report withProof(Run checked) {
        return with(0, new Extras(List.of(), null, null, checked));
    }

    /** Compares each arm of the first run with the same arm of an earlier run. */
    public Report against(Run baseline) {
        return with(0, new Extras(List.of(baseline), null, null, null));
    }

    public List<Run> runs() {
        return Stream.concat(
                        entries.stream().map(Entry::run), validations.stream().map(Validated::run))
                .toList();
    }

    /** Whether some row is not {@code ok}, or a validation failed. */
    public boolean hasFindings() {
        return entries.stream().anyMatch(entry -> entry.run().status() != Status.OK)
                || validations.stream()
                        .anyMatch(each -> !each.validation().comparison().passes());
    }

    /** Computed sentences, the headline first. It draws nothing. */
    public List<String> conclusion() {
        List<String> sentences = new ArrayList<>();
        chapters()
                .forEach(chapter -> chapter.sentences().forEach(sentence -> sentences.add(prefix(chapter) + sentence)));
        validations.forEach(each -> sentences.addAll(each.accuracy().sentences()));
        return sentences.isEmpty() ? List.of("There are no results to conclude from.") : sentences;
    }

    public synchronized Document document() {
        if (document == null) {
            List<Section> sections = new ArrayList<>();
            validations.forEach(each -> sections.addAll(each.accuracy().sections()));
            for (Chapter chapter : chapters()) {
                chapter.sections()
                        .forEach(section -> sections.add(
                                new Section(section.topic(), prefix(chapter) + section.title(), section.blocks())));
            }
            if (entries.isEmpty()) {
                validations.forEach(each -> sections.addAll(each.setup()));
            }
            sections.add(Setup.commands(runs()));
            List<StudySummary> studies = entries.isEmpty()
                    ? runs().stream().map(Run::study).toList()
                    : chapters().stream()
                            .map(chapter -> chapter.results().study())
                            .toList();
            document = Document.of(
                    Words.list(
                            studies.stream().map(StudySummary::name).distinct().toList(), "and", 4),
                    studies.size() > 1 || entries.isEmpty()
                            ? ""
                            : studies.get(0).question(),
                    conclusion(),
                    sections);
        }
        return document;
    }

    /** Every distinct counterexample. */
    public List<Verdicts.Case> findings() {
        return chapters().stream()
                .flatMap(chapter -> Verdicts.cases(chapter.results()).stream())
                .toList();
    }

    /** For each of the first points, by its label, what the hardware did there. */
    public Map<String, Supplier<List<Section>>> hardwareByPoint() {
        Map<String, Supplier<List<Section>>> points = new LinkedHashMap<>();
        for (Chapter chapter : chapters()) {
            Results results = chapter.results();
            results.leading().stream()
                    .limit(MOST_POINTS)
                    .forEach(reading -> points.putIfAbsent(
                            prefix(chapter) + results.label(reading),
                            () -> new Hardware(results, List.of(reading)).sections(false)));
        }
        return points;
    }

    /** Writes the page, and each chart as SVG and PNG. */
    public void write(Path folder) throws IOException {
        ReportFiles.write(document(), folder);
    }

    public void writePdf(Path folder) throws IOException {
        ReportFiles.writePdf(document(), folder);
    }

    /** Keeps what this report adds to one of its runs beside that run's own files, where {@link #read} finds it. */
    public void writeExtras(Run run, Path folder) throws IOException {
        for (Entry entry : entries) {
            if (entry.run() == run) {
                entry.extras().write(folder);
            }
        }
        for (Validated each : validations) {
            if (each.run() == run) {
                each.writeRun(folder);
            }
        }
    }

    private Report with(int index, Extras more) {
        List<Entry> all = new ArrayList<>(entries);
        all.set(index, new Entry(all.get(index).run(), more.or(all.get(index).extras())));
        return new Report(all, validations);
    }

    private synchronized List<Chapter> chapters() {
        if (chapters == null) {
            chapters = Results.byWorkload(entries, Entry::run).stream()
                    .map(alike -> new Chapter(
                            withProofs(alike), alike.stream().map(Entry::extras).reduce(Extras.NONE, Extras::or)))
                    .toList();
        }
        return chapters;
    }

    private static List<Run> withProofs(List<Entry> entries) {
        List<Run> runs = entries.stream().map(Entry::run).toList();
        Stream<Run> proofs = entries.stream()
                .flatMap(entry -> Stream.ofNullable(entry.extras().proof()))
                .filter(proof -> runs.stream()
                        .noneMatch(run -> run.engine().equals(proof.engine())
                                && run.study().equals(proof.study())));
        return Stream.concat(runs.stream(), proofs).toList();
    }

    private String prefix(Chapter chapter) {
        return chapters().size() > 1 ? chapter.results().study().name() + ": " : "";
    }
}
