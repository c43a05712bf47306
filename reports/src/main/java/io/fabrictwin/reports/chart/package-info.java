/** Figures that draw themselves on any {@code Graphics2D}: an image, an SVG, a PDF page or the window. */
@Internal
@NullMarked
package io.fabrictwin.reports.chart;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
