package io.fabrictwin.reports.document;

import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2D;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.TextStyle;
import java.awt.Graphics2D;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;

/** A report on A4 pages, with its charts as vectors. */
public final class PdfFile {
    private static final PDRectangle PAPER = PDRectangle.A4;
    private static final double MARGIN = (PAPER.getWidth() - PdfLayout.WIDTH) / 2;

    private PdfFile() {}

    public static void write(Document document, Path file) throws IOException {
        try (PDDocument pdf = new PDDocument()) {
            PdfLettering lettering = new PdfLettering(pdf);
            List<List<PdfLayout.Strip>> pages = new PdfLayout(document).pages();
            for (int number = 1; number <= pages.size(); number++) {
                PdfBoxGraphics2D g = new PdfBoxGraphics2D(pdf, PAPER);
                g.setFontTextDrawer(lettering);
                paint(g, pages.get(number - 1));
                TextStyle foot = TextStyle.regular(8).in(Palette.MUTED);
                foot.left(g, foot.fit(document.colophon(), PdfLayout.WIDTH - 60), MARGIN, PAPER.getHeight() - 28);
                foot.right(g, number + " of " + pages.size(), MARGIN + PdfLayout.WIDTH, PAPER.getHeight() - 28);
                g.dispose();
                PDPage page = new PDPage(PAPER);
                pdf.addPage(page);
                try (PDPageContentStream content = new PDPageContentStream(pdf, page)) {
                    content.drawForm(g.getXFormObject());
                }
            }
            pdf.getDocumentInformation().setTitle(document.title());
            // Left alone, the id comes from the clock, and equal reports would differ.
            pdf.setDocumentId((long) document.conclusion().hashCode());
            pdf.save(file.toFile());
        }
    }

    private static void paint(Graphics2D page, List<PdfLayout.Strip> strips) {
        double y = MARGIN;
        for (PdfLayout.Strip strip : strips) {
            Graphics2D g = (Graphics2D) page.create();
            g.translate(MARGIN, y);
            strip.painter().accept(g);
            g.dispose();
            y += strip.height();
        }
    }
}
