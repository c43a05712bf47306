package io.fabrictwin.reports.section;

import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.chart.FabricMap;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.text.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The network between the nodes: its busiest links, and its queues, pauses and retransmissions. */
final class FabricLoad {
    private static final int MOST_MAPS = 3;

    /** Ports whose loads differ by less than this factor make no picture worth drawing. */
    private static final double EVEN = 1.1;

    private static final Pattern LINK = Pattern.compile("((pod|leaf|node)\\d+)/(uplink\\d+|nic\\d+)(?:/port)?/[tr]x");

    /** From the top down: what owns a tier's links, and what they lead to. */
    private static final List<Map.Entry<String, String>> TIERS =
            List.of(Map.entry("pod", "core switches"), Map.entry("leaf", "spines"), Map.entry("node", "leaves"));

    private record Counter(Reading reading, Row row) {
        Cell micros(Column<Double> column) {
            return Cell.number(row.find(column).map(Unit.MICROSECONDS::format).orElse(""));
        }
    }

    private FabricLoad() {}

    static Section section(Results results, List<Reading> exhibits) {
        List<Content> blocks = new ArrayList<>();
        exhibits.stream()
                .flatMap(reading -> map(results, reading).stream())
                .limit(MOST_MAPS)
                .map(Content.Chart::new)
                .forEach(blocks::add);
        List<Counter> counters = exhibits.stream()
                .flatMap(reading -> reading.telemetry().counters().stream().map(row -> new Counter(reading, row)))
                .toList();
        List<Counter> troubled = counters.stream()
                .filter(each -> isTroubled(each.row()))
                .sorted(Comparator.comparingDouble((Counter each) ->
                                -each.row().find(Telemetry.QUEUE_US).orElse(0.0))
                        .thenComparingLong(each ->
                                -each.row().find(Telemetry.RETRANSMITTED_BYTES).orElse(0L)))
                .toList();
        if (!troubled.isEmpty()) {
            blocks.add(Content.Table.of(
                    "Queues, pauses and retransmissions",
                    List.of("Point", "Link", "Longest wait", "Paused", "Sent again"),
                    troubled,
                    each -> List.of(
                            Cell.of(results.label(each.reading())),
                            Cell.of(each.row().get(Telemetry.RESOURCE)),
                            each.micros(Telemetry.QUEUE_US),
                            each.micros(Telemetry.PAUSED_US),
                            Cell.number(each.row()
                                    .find(Telemetry.RETRANSMITTED_BYTES)
                                    .map(bytes -> Unit.BYTES.format((double) bytes))
                                    .orElse("")))));
        }
        List<Counter> victims = counters.stream()
                .filter(each -> each.row().find(Telemetry.WORST_US).isPresent())
                .toList();
        if (!victims.isEmpty()) {
            blocks.add(Content.Table.of(
                    "PFC's possible victims: the hash decides whether each is paused",
                    List.of("Point", "Sender and receiver", "If spared", "If paused"),
                    victims,
                    each -> List.of(
                            Cell.of(results.label(each.reading())),
                            Cell.of(each.row().get(Telemetry.RESOURCE)),
                            each.micros(Telemetry.FAIR_US),
                            each.micros(Telemetry.WORST_US))));
        }
        return new Section(Section.Topic.HARDWARE, "The fabric", blocks);
    }

    private static boolean isTroubled(Row row) {
        return row.find(Telemetry.QUEUE_US).orElse(0.0) > 0
                || row.find(Telemetry.PAUSED_US).orElse(0.0) > 0
                || row.find(Telemetry.RETRANSMITTED_BYTES).orElse(0L) > 0;
    }

    private static Optional<Figure> map(Results results, Reading reading) {
        List<FabricMap.Tier> tiers = TIERS.stream()
                .map(tier -> new FabricMap.Tier(tier.getValue(), boxes(reading, tier.getKey())))
                .filter(tier -> !tier.boxes().isEmpty())
                .toList();
        DoubleSummaryStatistics loads = tiers.stream()
                .flatMap(tier -> tier.boxes().stream())
                .flatMap(box -> box.wires().stream())
                .mapToDouble(FabricMap.Wire::load)
                .summaryStatistics();
        return tiers.size() > 1 || (!tiers.isEmpty() && loads.getMax() > EVEN * loads.getMin())
                ? Optional.of(new Figure(
                        "fabric",
                        "The busiest links: " + results.label(reading),
                        Performance.provenance(results, List.of(reading))
                                + "; load is the share of a link's rate in its busier direction, and idle links are left out",
                        new FabricMap(tiers)))
                : Optional.empty();
    }

    private static List<FabricMap.Box> boxes(Reading reading, String owner) {
        Map<String, Map<String, Double>> loads = new LinkedHashMap<>();
        // Unless a hash picks one, a switch's uplinks are one resource, under the name of the first.
        boolean pooled = !owner.equals("node")
                && reading.setting(Network.ROUTING.name())
                        .filter("hash"::equalsIgnoreCase)
                        .isEmpty();
        for (Row row : reading.telemetry().counters()) {
            Matcher link = LINK.matcher(row.find(Telemetry.RESOURCE).orElse(""));
            double load = row.find(Telemetry.UTILISATION).orElse(0.0);
            if (load > 0 && link.matches() && link.group(2).equals(owner)) {
                loads.computeIfAbsent(link.group(1), box -> new LinkedHashMap<>())
                        .merge(pooled ? "all uplinks" : link.group(3), load, Math::max);
            }
        }
        return loads.entrySet().stream()
                .map(box -> new FabricMap.Box(
                        box.getKey(),
                        box.getValue().entrySet().stream()
                                .map(wire -> new FabricMap.Wire(wire.getKey(), wire.getValue()))
                                .toList()))
                .toList();
    }
}
