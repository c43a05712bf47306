package io.fabrictwin.reports.chart;

import java.util.List;

/** The numbers behind a drawing, as text with their units. */
public record Values(List<String> header, List<List<String>> rows) {}
