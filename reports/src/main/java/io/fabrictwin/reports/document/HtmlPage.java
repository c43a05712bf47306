package io.fabrictwin.reports.document;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A report as one page that needs no other file, no network and no script. */
public final class HtmlPage {
    private final StringBuilder html = new StringBuilder();
    private final Function<Figure, String> svg;

    private HtmlPage(Function<Figure, String> svg) {
        this.svg = svg;
    }

    /** {@code svg} gives each figure's element. */
    public static String of(Document document, Function<Figure, String> svg) throws IOException {
        return new HtmlPage(svg).page(document);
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
            html.append("<figure>\n").append(svg.apply(chart.figure()));
            element("figcaption", "", "charts/" + chart.figure().name() + ".svg and .png");
            html.append("</figure>\n");
        } else if (block instanceof Content.Table table) {
            table(table);
        }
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
        html.append("<div class=\"wide\"><table>\n<tr>");
        List<Boolean> numeric = IntStream.range(0, table.header().size())
                .mapToObj(table::isNumeric)
                .toList();
        for (int column = 0; column < table.header().size(); column++) {
            element("th", numeric.get(column) ? "number" : "", table.header().get(column));
        }
        html.append("</tr>\n");
        for (List<Cell> row : table.rows()) {
            html.append("<tr>");
            for (int column = 0; column < row.size(); column++) {
                Cell cell = row.get(column);
                boolean verdict = cell.tone() == Cell.Tone.GOOD || cell.tone() == Cell.Tone.BAD;
                element(
                        "td",
                        Words.join(" ", numeric.get(column) ? "number" : "", verdict ? Types.word(cell.tone()) : ""),
                        cell.text());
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
