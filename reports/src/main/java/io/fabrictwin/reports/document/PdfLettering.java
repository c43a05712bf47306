package io.fabrictwin.reports.document;

import de.rototor.pdfbox.graphics2d.IPdfBoxGraphics2DFontTextDrawer;
import io.fabrictwin.reports.chart.Fonts;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.TextStyle;
import java.awt.Font;
import java.awt.FontMetrics;
import java.io.IOException;
import java.io.InputStream;
import java.text.AttributedCharacterIterator;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.util.Matrix;

/** Writes text in the bundled font as text, which can be searched and copied. Other scripts become outlines. */
final class PdfLettering implements IPdfBoxGraphics2DFontTextDrawer {
    private final PDFont regular;
    private final PDFont bold;

    PdfLettering(PDDocument pdf) throws IOException {
        regular = embed(pdf, Fonts.REGULAR_FILE);
        bold = embed(pdf, Fonts.BOLD_FILE);
    }

    @Override
    public boolean canDrawText(AttributedCharacterIterator text, IFontTextDrawerEnv env) {
        return text(text).chars().allMatch(c -> Character.getType(c) != Character.FORMAT)
                && TextStyle.LABEL.font().canDisplayUpTo(text(text)) < 0;
    }

    @Override
    public void drawText(AttributedCharacterIterator text, IFontTextDrawerEnv env) throws IOException {
        Font font = env.getFont();
        PDPageContentStream page = env.getContentStream();
        env.applyPaint(env.getPaint(), null);
        page.beginText();
        page.setFont(new TextStyle(font, Palette.INK).isBold() ? bold : regular, font.getSize2D());
        page.setTextMatrix(Matrix.getScaleInstance(1, -1));
        page.showText(text(text));
        page.endText();
    }

    @Override
    public FontMetrics getFontMetrics(Font font, IFontTextDrawerEnv env) {
        return env.getCalculationGraphics().getFontMetrics(font);
    }

    private static String text(AttributedCharacterIterator characters) {
        StringBuilder text = new StringBuilder();
        for (int i = characters.getBeginIndex(); i < characters.getEndIndex(); i++) {
            text.append(characters.setIndex(i));
        }
        characters.first();
        return text.toString();
    }

    private static PDFont embed(PDDocument pdf, String file) throws IOException {
        try (InputStream in = Fonts.open(file)) {
            return PDType0Font.load(pdf, in);
        }
    }
}
