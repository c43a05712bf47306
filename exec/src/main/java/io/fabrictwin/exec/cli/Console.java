package io.fabrictwin.exec.cli;

import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Printable;
import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.exec.output.Shell;
import io.fabrictwin.exec.sweep.Preparation;
import io.fabrictwin.exec.sweep.Progress;
import io.fabrictwin.exec.sweep.TerminalProgress;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.model.result.ResultsJson;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.chart.Fonts;
import io.fabrictwin.reports.document.ReportFiles;
import io.fabrictwin.validation.measured.Measurements;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command's two streams and its own command line, as a mixin. Results go to out; progress and logs to err. */
@Command
public final class Console {
    private static final int MOST_NOTES = 12;
    private static final Duration QUIET = Duration.ofSeconds(3);

    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    public PrintWriter out() {
        return spec.commandLine().getOut();
    }

    public PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** The arguments as typed, the command's name first. */
    public List<String> arguments() {
        return spec.commandLine().getParseResult().originalArgs();
    }

    /** The shell command that reproduces the results, without the options that only say where and how fast. */
    public String command() {
        List<String> words = new ArrayList<>(List.of("./twin"));
        Iterator<String> typed = arguments().iterator();
        Set<String> withValue = Set.of("--out", "--jobs", "--shards", "--sbatch");
        while (typed.hasNext()) {
            String word = typed.next();
            if (withValue.contains(word) && typed.hasNext()) {
                typed.next();
            } else if (!Set.of("--slurm", "--json", "--no-report").contains(word)
                    && !withValue.contains(word.replaceFirst("=.*", ""))) {
                words.add(word);
            }
        }
        return Shell.join(words);
    }

    public void say(String line) {
        (wantsJson() ? err() : out()).println(Printable.of(line));
    }

    /** The command's result, for a script that asked for it with {@code --json}. */
    public void result(List<String> firstColumns, List<Row> rows) {
        if (wantsJson()) {
            ResultsJson.write(firstColumns, rows, out());
        }
    }

    public void result(Run run) {
        result(ResultsCsv.firstColumns(run), run.rows());
    }

    private boolean wantsJson() {
        return spec.mixins().values().stream()
                .anyMatch(mixin -> mixin.userObject() instanceof OutOption option && option.json);
    }

    public void log(String line) {
        err().println(Printable.of(line));
    }

    /** Refuses a bad study before any work, and prints its warnings. */
    public List<String> review(Study study) {
        return review(study, warning -> true);
    }

    /** @param holds whether a warning is true of this command */
    public List<String> review(Study study, Predicate<String> holds) {
        List<String> warnings = prepare("Compiling", study.points().size(), "points", study::warnings).stream()
                .filter(holds)
                .toList();
        warnings.forEach(warning -> log("warning: " + warning));
        return warnings;
    }

    public Measurements read(List<Path> files) {
        return prepare("Reading", files.size(), "inputs", () -> Measurements.read(files));
    }

    /** Shows the progress of work that comes before a sweep, once it has taken a few seconds. The work logs nothing. */
    public <T> T prepare(String activity, int total, String units, Supplier<T> work) {
        return Preparation.watch(new TerminalProgress(err(), activity, units), total, QUIET, work);
    }

    public Progress progress(String activity) {
        return new TerminalProgress(err(), activity);
    }

    /** Logs each distinct note once, with the arms that it holds for. */
    public void notes(Run run) {
        Map<String, Set<String>> armsByNote = new LinkedHashMap<>();
        run.points().forEach(point -> point.outcome().notes().forEach(note -> armsByNote
                .computeIfAbsent(note, key -> new LinkedHashSet<>())
                .add(point.coordinates().find(Columns.ARM).orElse(""))));
        long arms = run.points().stream()
                .map(point -> point.coordinates().find(Columns.ARM))
                .distinct()
                .count();
        armsByNote.entrySet().stream()
                .limit(MOST_NOTES)
                .forEach(note ->
                        log("note: " + (note.getValue().size() < arms ? String.join(", ", note.getValue()) + ": " : "")
                                + note.getKey()));
        if (armsByNote.size() > MOST_NOTES) {
            log("note: " + (armsByNote.size() - MOST_NOTES) + " more are in run.json");
        }
    }

    /** The notes, the table, and one line for each finding. */
    public void show(Run run) {
        notes(run);
        result(run);
        ResultTable.lines(run).forEach(this::say);
        List<String> findings = run.points().stream()
                .flatMap(point -> point.outcome().findings().stream()
                        .map(finding -> finding.status() + " in " + point.label() + ": " + finding.summary()))
                .toList();
        if (!findings.isEmpty()) {
            say("");
        }
        findings.stream().limit(MOST_NOTES).forEach(this::say);
        if (findings.size() > MOST_NOTES) {
            say((findings.size() - MOST_NOTES) + " more findings are in the report");
        }
    }

    public void wrote(OutputFolder folder) {
        folder.earlier().ifPresent(earlier -> log("The earlier results are now in " + earlier));
        Path report = folder.path().resolve(ReportFiles.PAGE);
        boolean drawn = folder.isDrawing() && Files.exists(report);
        if (drawn && !Fonts.areAvailable()) {
            log("warning: " + Fonts.MISSING);
        }
        log("Wrote " + (drawn ? report + ", with the results beside it" : folder.path()));
    }
}
