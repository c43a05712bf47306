package io.fabrictwin.reports.chart;

import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What some tracks did at several points: on one time axis, unless that would leave some too short to read. */
public final class Timeline implements Drawing {
    private static final double TRACK = 19;
    private static final double HEADING = 30;
    private static final double NAMES = 230;
    private static final double TICKS = 22;
    private static final double MOST_SPREAD = 4;

    /** A panel that is not {@code finished} is short for a reason, which a shared axis shows. */
    public record Panel(String name, boolean finished, long ranks, List<Telemetry.Span> spans) {}

    /** @param omitted says which rows are left out; empty if none is */
    private record Tracks(
            String name, double startUs, double lengthUs, Map<String, List<Telemetry.Span>> spans, String omitted) {
        int rows() {
            return spans.size() + (omitted.isEmpty() ? 0 : 1);
        }
    }

    private final List<Tracks> panels = new ArrayList<>();
    private final List<String> activities;
    private final double longestUs;
    private final boolean shared;

    public Timeline(List<Panel> given) {
        int most = given.size() > 2 ? 8 : 12;

        for (Panel panel : given) {
            Map<String, List<Telemetry.Span>> tracks = panel.spans().stream()
                    .collect(Collectors.groupingBy(Telemetry.Span::track, LinkedHashMap::new, Collectors.toList()));
            Map<String, List<Telemetry.Span>> all = new LinkedHashMap<>(tracks);
            tracks.keySet().retainAll(telling(all, most));
            double start = panel.spans().stream()
                    .mapToDouble(Telemetry.Span::startUs)
                    .min()
                    .orElse(0);
            double end = panel.spans().stream()
                    .mapToDouble(Telemetry.Span::endUs)
                    .max()
                    .orElse(start);
            panels.add(
                    new Tracks(panel.name(), start, end - start, tracks, omitted(all, tracks.keySet(), panel.ranks())));
        }
        activities = panels.stream()
                .flatMap(panel -> panel.spans().values().stream())
                .flatMap(List::stream)
                .map(Telemetry.Span::activity)
                .distinct()
                .sorted(Comparator.comparing(Timeline::isIdle))
                .toList();
        longestUs = panels.stream().mapToDouble(Tracks::lengthUs).max().orElse(0);
        shared = IntStream.range(0, given.size())
                .allMatch(i -> !given.get(i).finished()
                        || longestUs <= MOST_SPREAD * panels.get(i).lengthUs());
    }

    /** The busiest track of one rank of each role, then those ranks' other tracks, then other ranks while they fit whole. */
    private static Set<String> telling(Map<String, List<Telemetry.Span>> tracks, int most) {
        Function<String, Stream<Telemetry.Span>> work =
                track -> tracks.getOrDefault(track, List.of()).stream().filter(span -> !isIdle(span.activity()));
        Comparator<String> busiestFirst = Comparator.comparingDouble(track -> -work.apply(track)
                .mapToDouble(span -> (span.endUs() - span.startUs()) * (1 - span.idleShare()))
                .sum());
        Collection<List<String>> ranks =
                Words.byRank(tracks.keySet().stream().sorted(busiestFirst).toList());
        Set<Set<String>> seen = new HashSet<>();
        List<List<String>> roles = ranks.stream()
                .filter(rank -> seen.add(rank.stream()
                        .flatMap(work)
                        .map(Telemetry.Span::activity)
                        .collect(Collectors.toSet())))
                .toList();
        Set<String> kept = Stream.concat(
                        roles.stream().map(rank -> rank.get(0)),
                        roles.stream().flatMap(List::stream).sorted(busiestFirst))
                .distinct()
                .limit(most)
                .collect(Collectors.toCollection(HashSet::new));
        ranks.stream().filter(rank -> !roles.contains(rank)).forEach(rank -> {
            if (kept.size() + rank.size() <= most) {
                kept.addAll(rank);
            }
        });
        return kept;
    }

    private static String omitted(Map<String, List<Telemetry.Span>> all, Set<String> shown, long ranks) {
        List<List<String>> drawn = Words.byRank(List.copyOf(all.keySet())).stream()
                .filter(rank -> !Collections.disjoint(rank, shown))
                .toList();
        long rows = drawn.stream()
                        .mapToLong(rank -> rank.size()
                                + (long) all.getOrDefault(rank.get(0), List.of())
                                        .get(0)
                                        .unseen())
                        .sum()
                - shown.size();
        String parts = Words.join(
                " and ",
                rows > 0
                        ? Words.count(rows, "more row") + (drawn.size() > 1 ? " of these ranks" : " of this rank")
                        : "",
                ranks > drawn.size() ? Words.count(ranks - drawn.size(), "other rank") : "");
        return parts.isEmpty() ? "" : "not shown: " + parts;
    }

    @Override
    public ValueTable values() {
        List<List<String>> rows = new ArrayList<>();
        panels.forEach(panel -> panel.spans().forEach((track, spans) -> spans.stream()
                .collect(Collectors.groupingBy(Telemetry.Span::activity, LinkedHashMap::new, Collectors.toList()))
                .forEach((activity, own) -> rows.add(List.of(
                        panel.name(),
                        track,
                        activity,
                        Unit.MICROSECONDS.format(own.stream()
                                        .mapToDouble(Telemetry.Span::startUs)
                                        .min()
                                        .orElse(0)
                                - panel.startUs()),
                        Unit.MICROSECONDS.format(own.stream()
                                        .mapToDouble(Telemetry.Span::endUs)
                                        .max()
                                        .orElse(0)
                                - panel.startUs()))))));
        return new ValueTable(List.of("Point", "Row", "Activity", "First starts", "Last ends"), rows);
    }

    @Override
    public double height() {
        return 28
                + TICKS * (shared ? 1 : panels.size())
                + panels.stream()
                        .mapToDouble(panel -> HEADING + TRACK * panel.rows())
                        .sum();
    }

    @Override
    public Legend legend() {
        return new Legend(activities.stream()
                .limit(16)
                .map(activity -> Legend.Item.box(activity, pen(activity)))
                .toList());
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area) {
        double names = panels.stream()
                .flatMap(panel -> panel.spans().keySet().stream())
                .mapToDouble(TextStyle.SMALL::width)
                .max()
                .orElse(0);
        double left = area.getX() + Math.min(names, NAMES) + 12;
        double width = area.getMaxX() - 16 - left;
        double y = area.getY();
        for (int i = 0; i < panels.size(); i++) {
            Tracks panel = panels.get(i);
            Scale scale = Scale.linear("Time", Unit.MICROSECONDS, 0, shared ? longestUs : panel.lengthUs());
            List<Scale.Tick> ticks = scale.ticks(width, label -> TextStyle.LABEL.width(label + " ms"));
            TextStyle.STRONG.left(g, TextStyle.STRONG.fit(panel.name(), WIDTH), area.getX(), y + HEADING - 12);
            y += HEADING;
            g.setColor(Palette.GRID);
            g.setStroke(Pen.THIN);
            for (Scale.Tick tick : ticks) {
                double x = left + scale.fraction(tick.position()) * width;
                g.draw(new Line2D.Double(x, y, x, y + TRACK * panel.spans().size()));
            }
            for (var track : panel.spans().entrySet()) {
                TextStyle.SMALL
                        .in(Palette.MUTED)
                        .right(g, TextStyle.SMALL.fit(track.getKey(), NAMES), left - 8, y + TRACK / 2);
                drawTrack(
                        g,
                        track.getValue(),
                        us -> scale.fraction(us - panel.startUs()),
                        new Rectangle2D.Double(left, y + 2, width, TRACK - 4));
                y += TRACK;
            }
            if (!panel.omitted().isEmpty()) {
                TextStyle.SMALL.in(Palette.MUTED).left(g, panel.omitted(), left, y + TRACK / 2);
                y += TRACK;
            }
            if (!shared || i == panels.size() - 1) {
                for (Scale.Tick tick : ticks) {
                    TextStyle.NOTE.centred(
                            g,
                            tick.label() + " " + scale.symbol(),
                            left + scale.fraction(tick.position()) * width,
                            y + 12);
                }
                y += TICKS;
            }
        }
        TextStyle.LABEL.centred(g, shared ? "Time" : "Time, on a scale of its own for each", left + width / 2, y + 14);
    }

    /** Spans of one activity that touch are drawn as one, so the cost follows the picture and not the run. */
    private void drawTrack(Graphics2D g, List<Telemetry.Span> spans, DoubleUnaryOperator fraction, Rectangle2D strip) {
        Map<String, Map<Double, List<Rectangle2D>>> boxes = new HashMap<>();
        for (Telemetry.Span span : spans) {
            double from = strip.getX() + fraction.applyAsDouble(span.startUs()) * strip.getWidth();
            double to = strip.getX() + fraction.applyAsDouble(span.endUs()) * strip.getWidth();
            Rectangle2D box = new Rectangle2D.Double(from, strip.getY(), Math.max(to - from, 0.8), strip.getHeight());
            List<Rectangle2D> alike = boxes.computeIfAbsent(span.activity(), activity -> new TreeMap<>())
                    .computeIfAbsent(span.idleShare(), share -> new ArrayList<>());
            Rectangle2D last = alike.isEmpty() ? null : alike.get(alike.size() - 1);
            if (last != null && from <= last.getMaxX() + 0.3 && box.getMaxX() >= last.getX()) {
                last.add(box);
            } else {
                alike.add(box);
            }
        }
        for (int i = activities.size() - 1; i >= 0; i--) {
            Color colour = pen(activities.get(i)).colour();
            boxes.getOrDefault(activities.get(i), Map.of()).forEach((idle, alike) -> {
                g.setColor(Palette.tint(colour, 1 - idle));
                alike.forEach(g::fill);
            });
        }
    }

    private Pen pen(String activity) {
        int index = activities.indexOf(activity);
        if (isIdle(activity)) {
            return new Pen(Palette.tint(Palette.MUTED, activity.startsWith("wait") ? 0.25 : 0.45), 0);
        }
        return index < Palette.SIZE ? Pen.of(index) : Pen.of(index).faded();
    }

    private static boolean isIdle(String activity) {
        return Telemetry.Span.isIdle(activity);
    }
}
