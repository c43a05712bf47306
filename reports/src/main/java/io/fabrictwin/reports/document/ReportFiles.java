package io.fabrictwin.reports.document;

import io.fabrictwin.model.HostException;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Fonts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Writes a document into a folder. */
public final class ReportFiles {
    public static final String PAGE = "report.html";
    public static final String PDF = "report.pdf";
    public static final String CHARTS = "charts";

    private ReportFiles() {}

    /** Writes {@value #PAGE}, and each chart as SVG and PNG under {@value #CHARTS}. */
    public static void write(Document document, Path folder) throws IOException {
        Path charts = folder.resolve(CHARTS);
        List<Figure> figures = document.figures();
        Files.createDirectories(figures.isEmpty() ? folder : charts);
        Map<String, HtmlPage.Picture> pictures = new ConcurrentHashMap<>();
        try {
            figures.parallelStream().forEach(figure -> pictures.put(figure.name(), writeChart(figure, charts)));
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        Files.writeString(
                folder.resolve(PAGE),
                HtmlPage.of(document, figure -> Objects.requireNonNull(pictures.get(figure.name()))));
    }

    public static void writePdf(Document document, Path folder) throws IOException {
        if (!Fonts.areAvailable()) {
            throw new HostException(Fonts.MISSING);
        }
        Files.createDirectories(folder);
        PdfFile.write(document, folder.resolve(PDF));
    }

    private static HtmlPage.Picture writeChart(Figure figure, Path folder) {
        try {
            byte[] png = Images.png(figure);
            Files.write(folder.resolve(figure.name() + ".png"), png);
            String svg = Images.svg(figure);
            Files.writeString(folder.resolve(figure.name() + ".svg"), svg);
            return new HtmlPage.Picture(svg, Base64.getEncoder().encodeToString(png));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
