package io.fabrictwin.reports.document;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.ValueTable;
import io.fabrictwin.reports.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A report as one page that needs no other file, no network and no script. */
final class HtmlPage {
    /** A mailed page carries copies of its charts to save. Past this many characters, it carries no more PNGs. */
    private static final int MOST_PNG_CHARACTERS = 3_000_000;

    /** A figure's {@code svg} element, and its PNG file in Base64. */
    record Picture(String svg, String png) {}

    private final StringBuilder html = new StringBuilder();
    private final Function<Figure, Picture> pictures;
    private int pngCharacters;

    private HtmlPage(Function<Figure, Picture> pictures) {
        this.pictures = pictures;
    }

    static String of(Document document, Function<Figure, Picture> pictures) throws IOException {
        return new HtmlPage(pictures).page(document);
    }

    private String page(Document document) throws IOException {
        html.append("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n")
                .append("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
        element("title", "", document.title() + " · fabric-twin");
        try (InputStream style = Objects.requireNonNull(HtmlPage.class.getResourceAsStream("report.css"))) {
            html.append("<style>\n").append(new String(style.readAllBytes(), StandardCharsets.UTF_8));
        }
        html.append("</style>\n</head>\n<body>\n<header>\n");
        List<String> conclusion = document.conclusion();
        element("p", "study", document.title());
        element("h1", "", conclusion.get(0));
        bullets(conclusion.subList(1, conclusion.size()));
        if (!document.question().isEmpty()) {
            element("p", "question", "The study asks: " + document.question());
        }
        html.append("</header>\n<main>\n");
        for (Section section : document.sections()) {
            html.append("<section>\n");
            element("h2", "", section.title());
            section.blocks().forEach(this::block);
            html.append("</section>\n");
        }
        html.append("</main>\n");
        element("footer", "", document.colophon());
        return html.append("</body>\n</html>\n").toString();
    }

    private void block(Content block) {
        if (block instanceof Content.Paragraph paragraph) {
            element("p", "", paragraph.text());
        } else if (block instanceof Content.Bullets bullets) {
            bullets(bullets.items());
        } else if (block instanceof Content.Code code) {
            html.append("<pre>")
                    .append(code.text().lines().map(HtmlPage::escape).collect(Collectors.joining("\n")))
                    .append("</pre>\n");
        } else if (block instanceof Content.Chart chart) {
            figure(chart.figure());
        } else if (block instanceof Content.Table table) {
            table.parts().forEach(this::table);
        }
    }

    private void figure(Figure figure) {
        Picture picture = pictures.apply(figure);
        String values = figure.name() + "-values";
        html.append("<figure>\n<div class=\"wide\">").append(picture.svg()).append("</div>\n<figcaption>");
        html.append("<a href=\"#").append(values).append("\">Table of values</a>");
        download(
                figure,
                "svg",
                "image/svg+xml",
                Base64.getEncoder().encodeToString(picture.svg().getBytes(StandardCharsets.UTF_8)));
        pngCharacters += picture.png().length();
        if (pngCharacters <= MOST_PNG_CHARACTERS) {
            download(figure, "png", "image/png", picture.png());
        }
        html.append("</figcaption>\n<div class=\"values\" id=\"").append(values).append("\">\n");
        ValueTable shown = figure.drawing().values();
        Content.Table table = Content.Table.of(figure.title(), shown.header(), shown.rows(), row -> row.stream()
                .map(Cell::of)
                .toList());
        table(new Content.Table(table.caption(), table.header(), table.rows(), false));
        html.append("</div>\n</figure>\n");
    }

    private void download(Figure figure, String ending, String type, String base64) {
        html.append(" <a download=\"" + figure.name() + "." + ending + "\" href=\"data:" + type + ";base64,")
                .append(base64);
        html.append("\">Save as ").append(ending.toUpperCase(Locale.ROOT)).append("</a>");
    }

    private void bullets(List<String> items) {
        if (!items.isEmpty()) {
            html.append("<ul>\n");
            items.forEach(item -> element("li", "", item));
            html.append("</ul>\n");
        }
    }

    private void table(Content.Table table) {
        html.append(table.folded() ? "<details>\n" : "<details open>\n");
        element("summary", "", table.caption());
        // On a phone, a row of more than two cells becomes a card, in which each cell names its column.
        boolean cards = table.header().size() > 2;
        html.append("<div class=\"wide\">")
                .append(cards ? "<table class=\"cards\">" : "<table>")
                .append("\n<thead><tr>");
        List<Boolean> numeric = IntStream.range(0, table.header().size())
                .mapToObj(table::isNumeric)
                .toList();
        for (int column = 0; column < table.header().size(); column++) {
            element("th", numeric.get(column) ? "number" : "", table.header().get(column));
        }
        html.append("</tr></thead>\n");
        for (List<Cell> row : table.rows()) {
            html.append("<tr>");
            for (int column = 0; column < row.size(); column++) {
                Cell cell = row.get(column);
                boolean verdict = cell.tone() == Cell.Tone.GOOD || cell.tone() == Cell.Tone.BAD;
                String style =
                        Words.join(" ", numeric.get(column) ? "number" : "", verdict ? Types.word(cell.tone()) : "");
                html.append("<td").append(style.isEmpty() ? "" : " class=\"" + style + "\"");
                html.append(
                        cards && column > 0
                                ? " data-column=\"" + escape(table.header().get(column)) + "\""
                                : "");
                html.append('>').append(escape(cell.text())).append("</td>\n");
            }
            html.append("</tr>\n");
        }
        html.append("</table></div>\n</details>\n");
    }

    private void element(String tag, String style, String text) {
        html.append('<')
                .append(tag)
                .append(style.isEmpty() ? "" : " class=\"" + style + "\"")
                .append('>');
        html.append(escape(text)).append("</").append(tag).append(">\n");
    }

    private static String escape(String text) {
        return Words.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
