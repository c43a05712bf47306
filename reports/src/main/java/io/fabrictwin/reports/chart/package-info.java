/** Figures that draw themselves on any {@code Graphics2D}: an image, an SVG, a PDF page or the window. */
@NullMarked
package io.fabrictwin.reports.chart;

import org.jspecify.annotations.NullMarked;
