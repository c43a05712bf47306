package io.fabrictwin.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** The least that any Java tool with a chart costs: a JVM that draws one with JFreeChart. */
public final class OneChart {
    private OneChart() {}

    public static void main(String[] args) throws IOException {
        XYSeries line = new XYSeries("line");
        IntStream.range(0, 12).forEach(x -> line.add(x, Math.sqrt(x)));
        ChartUtils.saveChartAsPNG(
                Path.of(args[0]).toFile(),
                ChartFactory.createXYLineChart("One chart", "x", "y", new XYSeriesCollection(line)),
                960,
                540);
    }
}
