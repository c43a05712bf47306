package io.fabrictwin.reports;

import static io.fabrictwin.reports.Runs.madeUp;
import static io.fabrictwin.reports.Runs.point;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.document.ReportFiles;
import io.fabrictwin.sim.Simulator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
    private static final List<String> NAMES =
            List.of("<script>alert(1)</script>", "\"q\" & 'r' ]]>", "$(touch x)", "../../up", "=1+1", "分片\u0007😀");

    @TempDir
    Path folder;

    @Test
    void namesStayTextInThePageTheChartsAndThePdf() throws IOException {
        String arms = NAMES.stream()
                .map(name -> "  \"" + name.replace("\"", "\\\"").replace("\u0007", "\\a") + "\": {workload.contexts: "
                        + (1 + NAMES.indexOf(name)) + "}\n")
                .collect(Collectors.joining());
        Study study = Study.parse("""
                # Is <img src=x onerror=alert(1)> text?
                name: ../</title><b>x
                cluster: {profile: mi355x-pollara, nodes: 2, gpus_per_node: 1}
                workload: {kind: gin-put}
                sweep: {workload.bytes: [1M, 4M]}
                arms:
                """ + arms, Path.of("study.yaml"));
        Report report = Report.of(List.of(Runs.of(study, new Simulator())));

        report.write(folder);
        report.writePdf(folder);

        assertThat(folder.resolve(ReportFiles.PAGE))
                .content(StandardCharsets.UTF_8)
                .doesNotContain("<script", "<img", "<b>", "\u0007")
                .contains("&lt;script&gt;alert(1)&lt;/script&gt;", "$(touch x)");
        assertThat(String.join("\n", Labels.texts(Runs.figure(report, "bandwidth"))))
                .contains(NAMES.subList(0, 5));
        assertThat(pdfText()).contains(NAMES.subList(0, 5));
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> folder.relativize(file).toString()))
                    .allMatch(name -> name.matches("report\\.(html|pdf)|charts/[a-z0-9-]+\\.(svg|png)"));
        }
    }

    @Test
    void thePageOpensWithItsConclusionAndNeedsNoOtherFile() throws IOException {
        Report report = Report.of(List.of(Runs.simulated("gin-udma")));

        report.write(folder);

        String page = Files.readString(folder.resolve(ReportFiles.PAGE))
                .replaceAll("base64,[^\"]*|<path[^>]*>|<rect[^>]*>", "");
        assertThat(page)
                .containsSubsequence(
                        "<h1>" + report.conclusion().get(0),
                        "<svg",
                        "Verdicts",
                        "Timeline",
                        "policy.channel_ids",
                        "Assumed parameters",
                        "./twin simulate study.yaml")
                .doesNotContain("src=", "@import", "url(http")
                .doesNotContainPattern("href=\"(?!#|data:)");
        assertThat(Pattern.compile(" id=\"[^\"]*\"")
                        .matcher(page)
                        .results()
                        .map(MatchResult::group)
                        .filter(id -> id.contains("clip")))
                .doesNotHaveDuplicates();
    }

    @Test
    void aMailedPageHoldsEachChartsFilesItsValuesAndItsTooltips() throws IOException {
        Report.of(List.of(madeUp("sim", List.of(point("a", 1024, 10), point("a", 4096, 25)))))
                .write(folder);

        String page = Files.readString(folder.resolve(ReportFiles.PAGE));
        for (String file : List.of("time.svg", "time.png")) {
            String copy = Base64.getEncoder().encodeToString(Files.readAllBytes(folder.resolve("charts/" + file)));
            assertThat(page).contains("download=\"" + file, ";base64," + copy + "\"");
        }
        assertThat(page)
                .containsPattern("<title\\s*>a: 25 µs at 4 KiB</title")
                .contains("href=\"#time-values\"", "id=\"time-values\"", ">25 µs</td>");
    }

    @Test
    void theSameRunGivesTheSameBytes() throws IOException {
        for (String name : List.of("a", "b")) {
            Report report = Report.of(List.of(Runs.simulated("efa-doorbell")));
            report.write(folder.resolve(name));
            report.writePdf(folder.resolve(name));
        }

        for (String file : List.of(ReportFiles.PAGE, ReportFiles.PDF, "charts/time.png")) {
            assertThat(folder.resolve("a").resolve(file))
                    .hasSameBinaryContentAs(folder.resolve("b").resolve(file));
        }
    }

    @Test
    void aLargeSweepMakesASmallReportThatSaysWhatItLeftOut() throws IOException {
        List<PointResult> points = IntStream.range(0, 20_000)
                .mapToObj(i -> point("arm " + i % 20, 1024L * (1 + i / 20), (5 + i / 20) * (1 + i % 20)))
                .toList();
        Report report = Report.of(List.of(madeUp("sim", points)));

        report.write(folder);

        assertThat(Files.readString(folder.resolve(ReportFiles.PAGE)).replaceAll("base64,[^\"]*", ""))
                .hasSizeLessThan(1_000_000);
        assertThat(Files.size(folder.resolve(ReportFiles.PAGE))).isLessThan(3_000_000);
        assertThat(folder.resolve(ReportFiles.PAGE))
                .content()
                .contains("8 of 20 curves", "the first 300 of 20,000 rows");
    }

    private String pdfText() throws IOException {
        try (PDDocument pdf = Loader.loadPDF(folder.resolve(ReportFiles.PDF).toFile())) {
            return new PDFTextStripper().getText(pdf);
        }
    }
}
