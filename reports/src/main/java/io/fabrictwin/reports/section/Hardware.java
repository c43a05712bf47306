package io.fabrictwin.reports.section;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.reports.analysis.Metric;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.chart.DataPath;
import io.fabrictwin.reports.chart.Drawing;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Timeline;
import io.fabrictwin.reports.chart.TrafficMap;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the hardware did at a few telling points: load, timeline, memory and traffic. */
public final class Hardware {
    private static final int MOST_GAUGES = 4;

    private final Results results;
    private final List<Reading> exhibits;

    public Hardware(Results results, List<Reading> exhibits) {
        this.results = results;
        this.exhibits = exhibits;
    }

    /** @param acrossSweep whether the critical path is also drawn at other points of these series */
    public List<Section> sections(boolean acrossSweep) {
        return Stream.of(
                        CriticalPaths.section(results, exhibits, acrossSweep),
                        utilisation(),
                        FabricLoad.section(results, exhibits))
                .filter(section -> !section.blocks().isEmpty())
                .toList();
    }

    private Section utilisation() {
        List<Content> blocks = new ArrayList<>();
        Stream.of(dataPath(), timeline(), memory(), traffic())
                .flatMap(Optional::stream)
                .map(Content.Chart::new)
                .forEach(blocks::add);
        List<List<Cell>> loads = exhibits.stream()
                .flatMap(reading -> loads(reading).values().stream().map(rows -> summary(reading, rows)))
                .toList();
        if (!loads.isEmpty()) {
            blocks.add(Content.Table.of(
                            "Utilisation by kind of resource",
                            List.of("Point", "Kind", "In use", "Mean", "Most", "Busiest"),
                            loads,
                            row -> row)
                    .closed());
        }
        return new Section(Section.Topic.HARDWARE, "Utilisation and timeline", blocks);
    }

    private Optional<Figure> dataPath() {
        List<DataPath.Route> routes = new ArrayList<>();
        for (Reading reading : exhibits) {
            List<DataPath.Stage> stages = new ArrayList<>();
            loads(reading)
                    .forEach((kind, rows) -> stages.add(new DataPath.Stage(
                            Types.word(kind),
                            gauges(kind, rows),
                            Types.word(kind).equals(reading.bottleneck()))));
            boolean elsewhere = stages.stream().noneMatch(DataPath.Stage::bottleneck)
                    && !reading.bottleneck().isEmpty();
            Double share = reading.criticalPath().get(reading.bottleneck());
            if (elsewhere && share != null && !stages.isEmpty()) {
                stages.add(
                        0,
                        new DataPath.Stage(
                                reading.bottleneck(),
                                List.of(new DataPath.Gauge("share of the critical path", share)),
                                true));
            }
            if (!stages.isEmpty()) {
                routes.add(new DataPath.Route(
                        results.label(reading)
                                + (reading.bottleneck().isEmpty()
                                        ? ""
                                        : " (the limit is " + reading.bottleneck() + ")"),
                        stages));
            }
        }
        return figure(
                !routes.isEmpty(),
                "utilisation",
                "The data path and its load",
                "utilisation over one round, at the busiest resource of each kind",
                () -> new DataPath(routes));
    }

    /** The busiest resource and, of a NIC's pipelines, its siblings too: an idle one beside it is the finding. */
    private static List<DataPath.Gauge> gauges(ResourceKind kind, List<Row> rows) {
        String busiest = busiest(rows).get(Telemetry.RESOURCE);
        Function<String, String> family =
                name -> kind == ResourceKind.PIPELINE ? name.replaceFirst("pipeline\\d+", "") : name;
        return rows.stream()
                .filter(row -> family.apply(row.get(Telemetry.RESOURCE)).equals(family.apply(busiest)))
                .sorted(Comparator.comparingDouble(row -> -row.get(Telemetry.UTILISATION)))
                .limit(MOST_GAUGES)
                .map(row -> new DataPath.Gauge(row.get(Telemetry.RESOURCE), row.get(Telemetry.UTILISATION)))
                .sorted(Comparator.comparing(DataPath.Gauge::resource))
                .toList();
    }

    /** The counters of each kind of resource that had any load, in the order of the path. */
    private static Map<ResourceKind, List<Row>> loads(Reading reading) {
        Map<String, List<Row>> byKind = reading.telemetry().counters().stream()
                .filter(row -> row.find(Telemetry.UTILISATION).isPresent()
                        && row.find(Telemetry.RESOURCE).isPresent())
                .collect(Collectors.groupingBy(row -> row.find(Telemetry.KIND).orElse("")));
        Map<ResourceKind, List<Row>> loads = new EnumMap<>(ResourceKind.class);
        for (ResourceKind kind : ResourceKind.values()) {
            List<Row> rows = byKind.getOrDefault(Types.word(kind), List.of());
            if (rows.stream().anyMatch(row -> row.get(Telemetry.UTILISATION) > 0)) {
                loads.put(kind, rows);
            }
        }
        return loads;
    }

    private static Row busiest(List<Row> rows) {
        return Collections.max(rows, Comparator.comparingDouble(row -> row.get(Telemetry.UTILISATION)));
    }

    private List<Cell> summary(Reading reading, List<Row> rows) {
        var used = rows.stream()
                .mapToDouble(row -> row.get(Telemetry.UTILISATION))
                .filter(load -> load > 0)
                .summaryStatistics();
        return List.of(
                Cell.of(results.label(reading)),
                Cell.of(rows.get(0).get(Telemetry.KIND)),
                Cell.number(Numbers.grouped(used.getCount())),
                Cell.number(Words.percent(100 * used.getAverage())),
                Cell.number(Words.percent(100 * used.getMax())),
                Cell.of(busiest(rows).get(Telemetry.RESOURCE)));
    }

    private Optional<Figure> timeline() {
        List<Timeline.Panel> panels = exhibits.stream()
                .filter(reading -> !reading.telemetry().timeline().isEmpty())
                .map(reading -> new Timeline.Panel(
                        results.label(reading) + ": "
                                + (reading.isTimed()
                                        ? Metric.TIME.format(reading.row()) + " a round"
                                        : reading.status()),
                        reading.status() != Status.HANG,
                        reading.row().find(Columns.RANKS).orElse(0L),
                        reading.telemetry().timeline()))
                .toList();
        return figure(
                !panels.isEmpty(),
                "timeline",
                "Timeline",
                "a few ranks from start to end; a paler colour is work that is broken by waits",
                () -> new Timeline(panels));
    }

    /** Left out where memory hardly changes, since the peak then says it all. */
    private Optional<Figure> memory() {
        MemoryCurves curves = new MemoryCurves(results, exhibits);
        boolean worthIt = !curves.isEmpty() && (holdsModel() || curves.changeVisibly());
        return figure(
                worthIt,
                "memory",
                "Memory over time",
                "the GPU with the highest peak, at its fullest in each fiftieth of the time",
                curves::chart);
    }

    /** Memory and traffic are then what the study is about. */
    private boolean holdsModel() {
        return exhibits.stream()
                .anyMatch(reading -> reading.row().find(Columns.MODEL_BYTES).isPresent());
    }

    /** Left out where every pair at every point moves the same, since the pattern's name says it all. */
    private Optional<Figure> traffic() {
        List<TrafficMap.Panel> panels = exhibits.stream()
                .filter(reading -> !reading.telemetry().traffic().isEmpty())
                .map(reading -> new TrafficMap.Panel(
                        results.label(reading), reading.telemetry().traffic()))
                .toList();
        boolean uneven = panels.stream()
                                .flatMap(panel -> panel.traffic().stream())
                                .map(Telemetry.Traffic::bytes)
                                .distinct()
                                .count()
                        > 1
                || panels.stream().skip(1).anyMatch(panel -> !new HashSet<>(panel.traffic())
                        .equals(new HashSet<>(panels.get(0).traffic())));
        TrafficMap map = new TrafficMap(panels);
        String cells = map.ranksPerCell() > 1
                ? "; a cell adds up " + map.ranksPerCell() + " senders and as many receivers"
                : "";
        return figure(
                uneven || (holdsModel() && !panels.isEmpty()),
                "traffic",
                "Who sends how much to whom",
                "payload in one round" + cells,
                () -> map);
    }

    private Optional<Figure> figure(
            boolean worthIt, String name, String title, String what, Supplier<Drawing> drawing) {
        return worthIt
                ? Optional.of(
                        new Figure(name, title, Performance.provenance(results, exhibits) + "; " + what, drawing.get()))
                : Optional.empty();
    }
}
