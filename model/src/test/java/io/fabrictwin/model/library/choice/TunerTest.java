package io.fabrictwin.model.library.choice;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.Studies;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.units.Size;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TunerTest {
    private static String choice(String op, long bytes, String... changes) {
        Settings settings = Studies.of("workload: {kind: collective, bytes: 1MiB}")
                .with(changes)
                .points()
                .get(0)
                .settings();
        Cluster cluster = Cluster.from(settings);
        CollectiveOp call = CollectiveOp.valueOf(op.toUpperCase(Locale.ROOT).replace('-', '_'));
        int ranks = cluster.ranks();
        CallRequest request = new CallRequest(
                settings,
                new CommTopology(settings, cluster, RankGroups.strided(ranks, ranks, 1)).shape(),
                call,
                call.isDivided() ? bytes / ranks / 16 * 16 * ranks : bytes);
        Choice choice = new Tuner(request, note -> {}).choose();
        return choice.algorithm() == Algorithm.DIRECT
                ? "Direct"
                : choice.algorithm() + " " + choice.protocol() + " " + choice.channels();
    }

    @Test
    void itChoosesAsTheLibrariesDo() throws IOException {
        CSVFormat format =
                CSVFormat.DEFAULT.builder().setHeader().setCommentMarker('#').get();
        List<CSVRecord> rows = CSVParser.parse(
                        getClass().getResource("/library-choices.csv"), StandardCharsets.UTF_8, format)
                .getRecords();
        List<CSVRecord> missed = rows.stream()
                .filter(row -> !choice(
                                row.get("op"),
                                Long.parseLong(row.get("bytes")),
                                "cluster.profile=" + row.get("profile"),
                                "cluster.nodes=" + row.get("nodes"),
                                "cluster.gpus_per_node=" + row.get("gpus_per_node"),
                                "cluster.collectives.version="
                                        + (row.get("profile").startsWith("mi") ? "2.27.7" : "2.29.2"))
                        .equals((row.get("algorithm") + " " + row.get("protocol") + " " + row.get("channels")).strip()))
                .toList();
        assertThat(rows).hasSizeGreaterThan(400);
        assertThat(missed).hasSizeLessThan(rows.size() / 100);
    }

    @ParameterizedTest
    @CsvSource({
        "p5-efa, 2, all-reduce, 1GiB, NVLSTree Simple",
        "p5-efa, 4, all-reduce, 32MiB, Tree LL128",
        "p5-efa, 4, all-reduce, 1GiB, Ring LL128",
        "p5-efa, 8, all-reduce, 4GiB, Ring Simple",
        "p5-efa, 128, all-reduce, 4GiB, NVLSTree Simple",
        "p5en-efa, 4, all-reduce, 128KiB, Tree LL ",
        "p5en-efa, 8, all-reduce, 512MiB, Ring LL128",
        "p5en-efa, 8, all-reduce, 1GiB, NVLSTree Simple",
        "p5en-efa, 8, all-gather, 1GiB, Ring Simple",
        "p5en-efa, 32, reduce-scatter, 1GiB, Ring LL128"
    })
    void awsPluginPicksByItsRegions(String profile, int nodes, String op, String size, String pair) {
        assertThat(choice(op, Size.parse(size), "cluster.profile=" + profile, "cluster.nodes=" + nodes))
                .startsWith(pair + " ");
    }

    @ParameterizedTest
    @CsvSource({"2.27.7, Direct", "2.28.3, Ring"})
    void newerRcclDoesNotGatherDirectlyOnPollara(String version, String algorithm) {
        assertThat(choice(
                        "all-gather",
                        Size.MIB,
                        "cluster.profile=mi355x-pollara",
                        "cluster.nodes=2",
                        "cluster.collectives.version=" + version))
                .startsWith(algorithm);
    }

    @ParameterizedTest
    @CsvSource({"4KiB, Ring LL", "16KiB, Ring Simple", "128KiB, Tree Simple", "16MiB, Ring Simple"})
    void partOfANodeGetsRcclsGenericModel(String size, String pair) {
        assertThat(choice(
                        "all-reduce",
                        Size.parse(size),
                        "cluster.profile=mi355x-pollara",
                        "cluster.nodes=2",
                        "cluster.gpus_per_node=1"))
                .startsWith(pair + " ");
    }

    @ParameterizedTest
    @CsvSource({"2.27.7, Ring", "2.29.1, DDA"})
    void newerRcclReadsItsPeersInsideANode(String version, String algorithm) {
        assertThat(choice(
                        "all-reduce",
                        Size.MIB,
                        "cluster.profile=mi355x-pollara",
                        "cluster.collectives.version=" + version))
                .startsWith(algorithm);
    }

    @Test
    void fewerNvlinksMakeFewerChannels() {
        assertThat(choice("broadcast", 1L << 30, "cluster.profile=h100-ib", "cluster.interconnect.links=6"))
                .isEqualTo("Ring Simple 8");
    }
}
