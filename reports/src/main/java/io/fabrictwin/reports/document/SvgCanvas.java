package io.fabrictwin.reports.document;

import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.TextStyle;
import io.fabrictwin.reports.chart.Tooltip;
import io.fabrictwin.reports.text.Words;
import java.awt.Graphics;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.batik.svggen.SVGIDGenerator;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Batik's canvas, with each text held to the width that it was laid out for, whatever font the viewer has. */
final class SvgCanvas extends SVGGraphics2D {
    private static final String FAMILIES = "Roboto, Helvetica, Arial, sans-serif";

    private record Lettering(double width, boolean bold) {}

    private final List<Lettering> texts;

    private SvgCanvas(SVGGeneratorContext context) {
        super(context, false);
        texts = new ArrayList<>();
    }

    private SvgCanvas(SvgCanvas parent) {
        super(parent);
        texts = parent.texts;
    }

    static String draw(Figure figure) throws IOException {
        SvgCanvas canvas = new SvgCanvas(context(figure.name()));
        List<Tooltip> tooltips = figure.draw(canvas);
        Element root = canvas.getRoot();
        root.setAttribute("width", String.valueOf(Figure.WIDTH));
        root.setAttribute("height", String.valueOf(figure.height()));
        root.setAttribute("viewBox", "0 0 " + Figure.WIDTH + " " + figure.height());
        root.setAttribute("role", "img");
        root.setAttribute("aria-label", Words.printable(figure.title()));
        NodeList found = root.getElementsByTagName("text");
        for (int i = 0; i < canvas.texts.size(); i++) {
            Element text = (Element) found.item(i);
            text.setAttribute("font-family", FAMILIES);
            text.setAttribute("font-weight", canvas.texts.get(i).bold() ? "bold" : "normal");
            text.setAttribute("textLength", Numbers.plain(canvas.texts.get(i).width(), 4));
            text.setAttribute("lengthAdjust", "spacingAndGlyphs");
        }
        tooltips.forEach(tooltip -> root.appendChild(element(tooltip, root)));
        StringWriter xml = new StringWriter();
        // Batik's own escaping would split a surrogate pair into two references that XML forbids.
        canvas.stream(root, xml, false, false);
        return xml.getBuffer().substring(xml.getBuffer().indexOf("<svg"));
    }

    /** A viewer shows a shape's title while the pointer is over it, with no script. */
    private static Element element(Tooltip tooltip, Element root) {
        Element circle = root.getOwnerDocument().createElementNS(root.getNamespaceURI(), "circle");
        circle.setAttribute("cx", Numbers.fixed(tooltip.x(), 0));
        circle.setAttribute("cy", Numbers.fixed(tooltip.y(), 0));
        circle.setAttribute("r", Numbers.fixed(Tooltip.RADIUS, 0));
        circle.setAttribute("class", "value");
        circle.setAttribute("fill-opacity", "0");
        circle.setAttribute("stroke", "none");
        circle.appendChild(root.getOwnerDocument().createElementNS(root.getNamespaceURI(), "title"))
                .setTextContent(tooltip.text().lines().map(Words::printable).collect(Collectors.joining("\n")));
        return circle;
    }

    @Override
    public Graphics create() {
        return new SvgCanvas(this);
    }

    @Override
    public void drawString(String text, float x, float y) {
        TextStyle type = new TextStyle(getFont(), getColor());
        texts.add(new Lettering(type.width(text), type.isBold()));
        super.drawString(text, x, y);
    }

    private static SVGGeneratorContext context(String name) {
        try {
            SVGGeneratorContext context = SVGGeneratorContext.createDefault(DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument());
            context.setComment(null);
            context.setPrecision(2);
            // Several figures share one page, and so one space of ids.
            context.setIDGenerator(new SVGIDGenerator() {
                @Override
                public String generateID(String prefix) {
                    return name + "-" + super.generateID(prefix);
                }
            });
            return context;
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }
}
