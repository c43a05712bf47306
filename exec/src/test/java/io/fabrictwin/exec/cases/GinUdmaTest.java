package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What must follow from the mechanism where nothing was measured. */
class GinUdmaTest {
    private static final Study STUDY = Study.load(Cli.example("gin-udma.yaml")).with("workload.bytes=64MiB");

    private static Outcome outcome(String arm, String... changes) {
        return STUDY.onlyArms(List.of(arm))
                .with(changes)
                .points()
                .get(0)
                .evaluate(new Simulator(true))
                .outcome();
    }

    private static Row row(String arm, String... changes) {
        return outcome(arm, changes).rows().get(0);
    }

    private static double rate(String arm, String... changes) {
        return row(arm, changes).get(Columns.GB_PER_S);
    }

    @ParameterizedTest
    @CsvSource({
        "default-old, generic-ib, pipeline", "ib-cast-old, ib-cast, pipeline",
        "default-new, ib-cast, port", "ib-cast-new, ib-cast, port"
    })
    void theLimitMovesFromThePipelineToThePort(String arm, String backend, String bottleneck) {
        assertThat(row(arm).get(Columns.BACKEND)).isEqualTo(backend);
        assertThat(row(arm).get(Columns.BOTTLENECK)).isEqualTo(bottleneck);
    }

    @ParameterizedTest
    @ValueSource(strings = {"workload.contexts=1", "cluster.nic.pipelines=1", "cluster.nic.port_rate=200Gb/s"})
    void idsGainNothingWithoutASecondPipelineToUse(String change) {
        assertThat(rate("ib-cast-new", change)).isCloseTo(rate("ib-cast-old", change), withinPercentage(0.5));
    }

    @Test
    void aSlowerPortCarriesItsLineRateLessHeaders() {
        String[] changes = {"cluster.nic.port_rate=100Gb/s", "workload.bytes=4GiB"};
        assertThat(rate("ib-cast-new", changes)).isCloseTo(12.5 * 4096 / (4096 + 82), withinPercentage(0.1));
        assertThat(row("ib-cast-old", changes).get(Columns.BOTTLENECK)).isEqualTo("port");
    }

    @ParameterizedTest
    @CsvSource({"ib-cast-old, 2, 10", "ib-cast-new, 2, 20", "ib-cast-new, 3, 20", "ib-cast-new, 4, 40"})
    void slowPipelinesAddUpAsFarAsFourContextsSpread(String arm, int pipelines, double expected) {
        Row row = row(
                arm, "cluster.nic.pipeline_rate=10GB/s", "cluster.nic.pipelines=" + pipelines, "workload.bytes=8GiB");
        assertThat(row.get(Columns.GB_PER_S)).isCloseTo(expected, withinPercentage(0.1));
        assertThat(row.get(Columns.BOTTLENECK)).isEqualTo("pipeline");
    }

    /** With its flush pair a connection makes three queue pairs, so the cursor gives successive peers other pipelines. */
    @Test
    void genericIbSpreadsOnlyAPatternThatUsesSuccessivePeers() {
        assertThat(row("default-old", "workload.pattern=all-pairs").get(Columns.BOTTLENECK))
                .isEqualTo("port");
    }

    @Test
    void anExplicitMapWinsOverTheIds() {
        assertThat(rate("ib-cast-new", "policy.pipeline_map=[0]"))
                .isCloseTo(rate("ib-cast-old"), withinPercentage(0.1));
        assertThat(rate("ib-cast-old", "policy.pipeline_map=[0,1]"))
                .isCloseTo(rate("ib-cast-new"), withinPercentage(0.1));
    }

    @Test
    void aFailedBackendFallsToGenericIbUnderTheNewRuleAndToSocketsUnderTheOld() {
        String failing = "cluster.failing_backends=[ib-cast]";
        assertThat(rate("ib-cast-new", failing)).isEqualTo(rate("default-old"));
        assertThat(row("ib-cast-old", failing).get(Columns.BACKEND)).isEqualTo("socket");
        assertThat(rate("ib-cast-old", failing)).isLessThan(rate("default-old"));
    }

    @Test
    void anIncastSharesTheReceiversPort() {
        double three = rate(
                "ib-cast-new",
                "workload.pattern=incast",
                "cluster.gpus_per_node=1",
                "cluster.nodes=4",
                "workload.bytes=4GiB");
        assertThat(three).isCloseTo(50.0 * 4096 / (4096 + 82) / 3, withinPercentage(0.2));
    }

    @Test
    void oneContextMakesRcclCount256ChannelsWhileTheOtherViewKeepsItApart() {
        List<Row> counters =
                outcome("ib-cast-new", "workload.contexts=1").telemetry().counters();
        assertThat(counters)
                .filteredOn(row -> row.get(Telemetry.KIND).equals("channel"))
                .isNotEmpty()
                .allSatisfy(row -> {
                    assertThat(row.get(Telemetry.CHANNEL_ID)).isEqualTo(255);
                    assertThat(row.get(Telemetry.NUM_CHANNELS)).isEqualTo(256);
                });
        assertThat(counters)
                .filteredOn(row -> row.get(Telemetry.KIND).equals("context"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row.get(Telemetry.PAYLOAD_BYTES)).isEqualTo(64 << 20));
    }
}
