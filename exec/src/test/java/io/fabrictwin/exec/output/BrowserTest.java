package io.fabrictwin.exec.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.exec.Installed;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Document;
import io.fabrictwin.reports.document.ReportFiles;
import io.fabrictwin.reports.document.Section;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report in Chromium, on a phone's width and on paper. */
class BrowserTest {
    /** Loads the report into a frame as wide as a phone, and writes down what a reader would see there. */
    private static final String PHONE = """
            <iframe src="report.html" style="width: 390px; height: 800px; border: 0" onload="measure(this.contentDocument)"></iframe>
            <pre id="found"></pre>
            <script>
            function measure(page) {
              const all = selector => [...page.querySelectorAll(selector)].filter(each => each.checkVisibility());
              const width = page.documentElement.clientWidth;
              const sizes = all('svg text').map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a).filter(size => size > 0.1);
              found.textContent = 'smallest ' + Math.floor(Math.min(...sizes))
                + ', overflow ' + (page.documentElement.scrollWidth - width)
                + ', hidden ' + all('td').filter(cell => cell.getBoundingClientRect().right > width).length
                + ', safe ' + all('td.good').filter(cell => getComputedStyle(cell, '::before').content.includes('both')).length;
            }
            </script>
            """;

    @TempDir
    Path folder;

    private Cli chromium(String... arguments) {
        Installed.program("chromium");
        // It only opens files that the test wrote, and its sandbox cannot start as root, which CI is.
        Stream<String> options = Stream.of(
                "chromium",
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--allow-file-access-from-files",
                "--user-data-dir=" + folder.resolve("browser"));
        return Cli.finish(new ProcessBuilder(
                        Stream.concat(options, Stream.of(arguments)).toList()))
                .exited(0);
    }

    @Test
    void onAPhoneChartsAreLegibleAndNoCellIsOutOfSight() throws IOException {
        Cli.run("check", Cli.example("efa-doorbell.yaml"), "--out", folder).exited(1);
        Path phone = Files.writeString(folder.resolve("phone.html"), PHONE);

        assertThat(chromium("--dump-dom", phone.toUri().toString()).out())
                .containsPattern("smallest 1\\d, overflow 0, hidden 0, safe 3");
    }

    @Test
    void onPaperAWideTableKeepsEveryColumnEvenIfItStartsFolded() throws IOException {
        List<String> header = IntStream.range(0, 16)
                .mapToObj(column -> "Heading" + column + "x")
                .toList();
        Content.Table table =
                Content.Table.of("Wide", header, IntStream.range(0, 40).boxed().toList(), row -> IntStream.range(0, 16)
                        .mapToObj(column -> Cell.number(row + "." + column + "ms"))
                        .toList());
        ReportFiles.write(
                Document.of(
                        "wide",
                        "",
                        List.of("A table."),
                        List.of(new Section(Section.Topic.SETUP, "Numbers", List.of(table)))),
                folder);
        Path page = folder.resolve(ReportFiles.PAGE);
        Files.writeString(page, Files.readString(page).replace("</style>", "@page { size: A4; }</style>"));
        Path pdf = folder.resolve("printed.pdf");

        chromium("--print-to-pdf=" + pdf, page.toUri().toString());

        try (PDDocument printed = Loader.loadPDF(pdf.toFile())) {
            assertThat(new PDFTextStripper().getText(printed))
                    .contains(header)
                    .contains(table.rows().get(39).stream().map(Cell::text).toList());
        }
    }
}
