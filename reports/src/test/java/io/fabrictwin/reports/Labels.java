package io.fabrictwin.reports;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.document.Images;
import java.awt.geom.Rectangle2D;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** The texts of a figure, read back from its SVG. */
final class Labels {
    record Label(String text, Rectangle2D box) {}

    private Labels() {}

    static List<String> texts(Figure figure) {
        return elements(figure).map(Element::getTextContent).toList();
    }

    static void assertLegible(Figure figure) {
        List<Label> labels = elements(figure)
                .filter(text -> inherited(text, "transform").isEmpty())
                .map(Labels::label)
                .toList();
        Rectangle2D page = new Rectangle2D.Double(0, 0, Figure.WIDTH, figure.height());
        for (int i = 0; i < labels.size(); i++) {
            Label label = labels.get(i);
            assertThat(label.box().isEmpty() || page.contains(label.box()))
                    .as("%s is inside %s", label, figure.title())
                    .isTrue();
            assertThat(labels.subList(0, i))
                    .as("what %s covers in %s", label, figure.title())
                    .noneMatch(other -> other.box().intersects(label.box()));
        }
    }

    private static Label label(Element text) {
        double size =
                Double.parseDouble(inherited(text, "font-size").orElse("12").replace("px", ""));
        Function<String, Double> number = name -> Double.valueOf(text.getAttribute(name));
        return new Label(
                text.getTextContent(),
                new Rectangle2D.Double(
                        number.apply("x"), number.apply("y") - 0.75 * size, number.apply("textLength"), 0.95 * size));
    }

    private static Optional<String> inherited(Element element, String name) {
        if (element.hasAttribute(name)) {
            return Optional.of(element.getAttribute(name));
        }
        return element.getParentNode() instanceof Element parent ? inherited(parent, name) : Optional.empty();
    }

    private static Stream<Element> elements(Figure figure) {
        try {
            NodeList found = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .parse(new InputSource(new StringReader(Images.svg(figure))))
                    .getElementsByTagName("text");
            return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i));
        } catch (Exception e) {
            throw new AssertionError(figure.title() + " is not well-formed SVG", e);
        }
    }
}
