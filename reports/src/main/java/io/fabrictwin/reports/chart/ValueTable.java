package io.fabrictwin.reports.chart;

import java.util.List;

/** The numbers behind a drawing, as text with their units. */
public record ValueTable(List<String> header, List<List<String>> rows) {}
