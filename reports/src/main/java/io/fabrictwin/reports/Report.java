package io.fabrictwin.reports;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.reports.analysis.Exploration;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Fonts;
import io.fabrictwin.reports.document.Block;
import io.fabrictwin.reports.document.Document;
import io.fabrictwin.reports.document.HtmlPage;
import io.fabrictwin.reports.document.Images;
import io.fabrictwin.reports.document.PdfFile;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.section.Verdicts;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.Validation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One report from one or more runs, as a page, charts and a PDF. Immutable. */
public final class Report {
    public static final String PAGE = "report.html";
    public static final String PDF = "report.pdf";
    public static final String CHARTS = "charts";

    private final List<Run> runs;

    /** By the run that they were made from. */
    private final IdentityHashMap<Run, Extras> extras;

    private @Nullable List<Chapter> chapters;
    private @Nullable Document document;

    private Report(List<Run> runs, IdentityHashMap<Run, Extras> extras) {
        this.runs = List.copyOf(runs);
        this.extras = extras;
    }

    /** Simulated, checked, measured and imported runs, at least one. The first names the report. */
    public static Report of(List<Run> runs) {
        if (runs.isEmpty()) {
            throw new IllegalArgumentException("a report needs a run");
        }
        return new Report(runs, new IdentityHashMap<>());
    }

    /** From folders that commands wrote. A run that is named twice counts once. */
    public static Report read(List<Path> folders) {
        List<Run> runs = new ArrayList<>();
        IdentityHashMap<Run, Extras> extras = new IdentityHashMap<>();
        for (Path named : folders) {
            Path folder = Files.isRegularFile(named) ? named.resolveSibling("") : named;
            if (!Files.isRegularFile(folder.resolve(RunJson.FILE))) {
                throw new BadInputException(
                        named + (Files.exists(named) ? ": there is no " + RunJson.FILE + " here" : ": no such folder")
                                + "; name a folder that simulate, check, run, import, validate or explore wrote");
            }
            Run run = RunJson.read(folder.resolve(RunJson.FILE));
            if (!runs.contains(run)) {
                runs.add(run);
                extras.put(run, Extras.read(folder, run));
            }
        }
        return new Report(runs, extras);
    }

    public Report with(Validation validation) {
        return with(runs.get(0), new Extras(List.of(), validation, null, null));
    }

    /** Its run must be among this report's. */
    public Report with(Exploration exploration) {
        return with(exploration.ranked(), new Extras(List.of(), null, exploration, null));
    }

    /** Adds the study as run across a range of an assumed parameter, which is that run's last swept key. */
    public Report withSensitivity(Run sensitivity) {
        return with(runs.get(0), new Extras(List.of(), null, null, sensitivity));
    }

    /** Compares each arm with the same arm of an earlier run. */
    public Report against(Run baseline) {
        return with(runs.get(0), new Extras(List.of(baseline), null, null, null));
    }

    public List<Run> runs() {
        return runs;
    }

    /** Computed sentences, the headline first. It draws nothing. */
    public List<String> conclusion() {
        List<String> sentences = chapters().stream()
                .flatMap(chapter -> chapter.sentences().stream().map(sentence -> prefix(chapter) + sentence))
                .toList();
        return sentences.isEmpty() ? List.of("There are no results to conclude from.") : sentences;
    }

    public synchronized Document document() {
        if (document == null) {
            Map<String, Integer> names = new HashMap<>();
            List<Section> sections = new ArrayList<>();
            for (Chapter chapter : chapters()) {
                for (Section section : chapter.sections()) {
                    List<Block> blocks = section.blocks().stream()
                            .map(block -> block instanceof Block.Chart && !Fonts.areAvailable()
                                    ? new Block.Paragraph(Fonts.MISSING)
                                    : numbered(block, names))
                            .distinct()
                            .toList();
                    sections.add(new Section(section.topic(), prefix(chapter) + section.title(), blocks));
                }
            }
            List<StudySummary> studies = chapters().stream()
                    .map(chapter -> chapter.results().study())
                    .toList();
            document = new Document(
                    Words.list(
                            studies.stream().map(StudySummary::name).distinct().toList(), "and", 4),
                    studies.size() > 1 ? "" : studies.get(0).question(),
                    conclusion(),
                    sections,
                    "Made by fabric-twin " + Version.product());
        }
        return document;
    }

    /** Every distinct counterexample. */
    public List<Verdicts.Case> findings() {
        return chapters().stream()
                .flatMap(chapter -> Verdicts.cases(chapter.results()).stream())
                .toList();
    }

    /** Writes {@value #PAGE}, and each chart as SVG and PNG under {@value #CHARTS}. */
    public void write(Path folder) throws IOException {
        Path charts = folder.resolve(CHARTS);
        List<Figure> figures = document().figures();
        Files.createDirectories(figures.isEmpty() ? folder : charts);
        Map<String, String> svgs = new ConcurrentHashMap<>();
        try {
            figures.parallelStream().forEach(figure -> svgs.put(figure.name(), writeChart(figure, charts)));
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        Files.writeString(
                folder.resolve(PAGE), HtmlPage.of(document(), figure -> svgs.getOrDefault(figure.name(), "")));
    }

    /** Writes {@value #PDF}. */
    public void writePdf(Path folder) throws IOException {
        if (!Fonts.areAvailable()) {
            throw new HostException(Fonts.MISSING);
        }
        Files.createDirectories(folder);
        PdfFile.write(document(), folder.resolve(PDF));
    }

    /** Keeps this run's exploration or sensitivity beside its run.json, where {@link #read} finds them. */
    public void writeExtras(Run run, Path folder) throws IOException {
        extras.getOrDefault(run, Extras.NONE).write(folder);
    }

    private Report with(Run run, Extras more) {
        IdentityHashMap<Run, Extras> all = new IdentityHashMap<>(extras);
        all.merge(run, more, (old, fresh) -> fresh.or(old));
        return new Report(runs, all);
    }

    private static String writeChart(Figure figure, Path folder) {
        try {
            Images.writePng(figure, folder.resolve(figure.name() + ".png"));
            String svg = Images.svg(figure);
            Files.writeString(folder.resolve(figure.name() + ".svg"), svg);
            return svg;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized List<Chapter> chapters() {
        if (chapters == null) {
            chapters = Results.byWorkload(runs).stream()
                    .map(alike -> new Chapter(
                            alike,
                            alike.stream()
                                    .map(run -> extras.getOrDefault(run, Extras.NONE))
                                    .reduce(Extras.NONE, Extras::or)))
                    .toList();
        }
        return chapters;
    }

    private String prefix(Chapter chapter) {
        return chapters().size() > 1 ? chapter.results().study().name() + ": " : "";
    }

    /** A second figure of one name becomes NAME-2. */
    private static Block numbered(Block block, Map<String, Integer> names) {
        if (block instanceof Block.Chart chart) {
            int count = names.merge(chart.figure().name(), 1, Integer::sum);
            return count == 1
                    ? block
                    : new Block.Chart(chart.figure().named(chart.figure().name() + "-" + count));
        }
        return block;
    }
}
