package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Telemetry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;

/** Holds the rules for queues, loss and steering to a packet simulator's times, beside plain fair sharing. */
class PacketSimulatorTest {
    private static final String FABRIC = """
            cluster:
              profile: ideal
              nodes: 64
              nic: {header_bytes: 64, ack_latency: 4.2us}
              network: {topology: fat-tree, nodes_per_leaf: 8, hop_latency: 1us}
            workloads:
            """;
    private static final Map<String, String> QUEUES = Map.of(
            "nscc-spray",
            "trimming",
            "nscc-oblivious",
            "trimming",
            "nscc-spray-notrim",
            "lossy",
            "pfc-ecmp",
            "lossless");

    /** The last job is the one that was measured, and it starts so many microseconds late. */
    private record Traffic(String jobs, String fault, double start) {}

    private static String job(String name, IntPredicate senders, IntUnaryOperator peer, String size, int start) {
        List<String> lanes = IntStream.range(0, 64)
                .filter(senders)
                .mapToObj(rank -> "{rank: " + rank + ", ops: [{compute: " + start + "us}, {put: {to: "
                        + peer.applyAsInt(rank) + ", from: a, into: b, into_offset: self}}, {flush: {}}]}")
                .toList();
        return "  " + name + ": {kind: program, buffers: {a: " + size + ", b: 4GiB}, lanes: " + lanes + "}\n";
    }

    private static Traffic traffic(String name, String measured) {
        String[] words = name.split("-");
        String last = words[words.length - 1];
        String pair = job("pair", rank -> rank < 8, rank -> rank + 8, "16MiB", 0);
        String uplink = "{link: leaf0/uplink0/tx, ";
        return switch (words[0]) {
            case "incast" -> {
                int senders = Integer.parseInt(words[1]);
                yield new Traffic(job("all", rank -> rank >= 64 - senders, rank -> 0, last, 0), "", 0);
            }
            case "perm" -> new Traffic(job("all", rank -> true, rank -> (rank + 8) % 64, last, 0), "", 0);
            case "alltoall" ->
                new Traffic(
                        "  all: {kind: gin-put, pattern: all-pairs, contexts: 1, bytes: "
                                + 63 * Integer.parseInt(last.replace("KiB", "")) + "KiB}\n",
                        "",
                        0);
            case "leaf" -> new Traffic(pair, "", 0);
            case "slow" -> new Traffic(pair, uplink + "rate: " + last + "}", 0);
            case "blackhole" -> new Traffic(pair, uplink + "down: true, from: 100us, until: 200us}", 0);
            case "loss" ->
                new Traffic(
                        words[1].equals("one") ? pair : job("one", rank -> rank == 0, rank -> 8, "64MiB", 0),
                        uplink + "loss: " + last + "}",
                        0);
            case "probe" -> {
                int senders = Integer.parseInt(last);
                yield new Traffic(
                        job("bulk", rank -> rank >= 8 && rank < 8 + senders, rank -> 0, 64 / senders + "MiB", 0)
                                + job("probe", rank -> rank == 55, rank -> 0, "4KiB", 675),
                        "",
                        675);
            }
            default -> victims(last.equals("7to1"), measured);
        };
    }

    private static Traffic victims(boolean few, String measured) {
        String incast = few
                ? job("incast", rank -> rank >= 8 && rank < 15, rank -> 0, "16MiB", 0)
                : job("incast", rank -> rank >= 8 && rank < 44 && rank % 8 != 7, rank -> 0, "4MiB", 0);
        if (measured.equals("incast")) {
            return new Traffic(incast, "", 0);
        }
        String[] ends = measured.replace("victim ", "").split("->");
        return new Traffic(
                incast
                        + job(
                                "victim",
                                rank -> rank == Integer.parseInt(ends[0]),
                                rank -> Integer.parseInt(ends[1]),
                                "4MiB",
                                200),
                "",
                200);
    }

    private static Outcome simulate(CSVRecord row, Traffic traffic, boolean rules) {
        String transport = row.get("transport");
        List<String> settings =
                new ArrayList<>(List.of("cluster.network.oversubscription=" + row.get("oversubscription")));
        if (rules) {
            settings.add("cluster.network.queues=" + QUEUES.get(transport));
            settings.add("cluster.network.routing=" + (transport.startsWith("nscc-spray") ? "adaptive" : "spray"));
        }
        if (rules || traffic.fault.contains("rate")) {
            settings.add("cluster.faults=[" + traffic.fault + "]");
        }
        return new Simulator().evaluate(Plans.of(FABRIC + traffic.jobs, settings.toArray(String[]::new)));
    }

    private static double error(CSVRecord row, Traffic traffic, Outcome outcome) {
        double micros = outcome.rows().get(outcome.rows().size() - 1).get(Columns.TIME_US) - traffic.start;
        return 100 * Math.abs(micros / Double.parseDouble(row.get("median_us")) - 1);
    }

    private static double quantile(List<Double> errors, double share) {
        return errors.stream().sorted().toList().get((int) (share * (errors.size() - 1)));
    }

    @Test
    void theRulesBringFlowsCloseToPackets() throws IOException {
        List<Double> ours = new ArrayList<>();
        List<Double> plain = new ArrayList<>();
        CSVFormat format =
                CSVFormat.DEFAULT.builder().setHeader().setCommentMarker('#').get();
        try (CSVParser table =
                CSVParser.parse(getClass().getResource("/packet-simulator.csv"), StandardCharsets.UTF_8, format)) {
            for (CSVRecord row : table) {
                Traffic traffic = traffic(row.get("case"), row.get("measured"));
                Outcome outcome = simulate(row, traffic, true);
                if (row.get("measured").startsWith("victim")
                        && row.get("transport").startsWith("pfc")) {
                    assertThat(outcome.telemetry().counters())
                            .filteredOn(counter -> counter.get(Telemetry.KIND).equals("pfc-victim"))
                            .singleElement()
                            .matches(victim ->
                                    victim.get(Telemetry.FAIR_US) <= 1.001 * Double.parseDouble(row.get("least_us")))
                            .matches(
                                    victim -> victim.get(Telemetry.WORST_US) >= Double.parseDouble(row.get("most_us")));
                } else {
                    ours.add(error(row, traffic, outcome));
                    plain.add(error(row, traffic, simulate(row, traffic, false)));
                }
            }
        }
        System.out.printf(
                "%d cases. Median, ninth decile and worst error: %.1f%%, %.1f%%, %.0f%%; plain fair sharing %.1f%%, %.1f%%, %.0f%%%n",
                ours.size(),
                quantile(ours, 0.5),
                quantile(ours, 0.9),
                quantile(ours, 1),
                quantile(plain, 0.5),
                quantile(plain, 0.9),
                quantile(plain, 1));
        assertThat(quantile(ours, 0.5)).isLessThan(5).isLessThan(quantile(plain, 0.5));
        assertThat(quantile(ours, 0.9)).isLessThan(20);
    }
}
