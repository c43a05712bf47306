package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClosedFormsTest {
    private static final String PUT = "{put: {to: 1, from: a, into: b, signal: s}}";
    private static final Offset<Double> ROUNDING = Offset.offset(1e-4);

    @ParameterizedTest
    @CsvSource({"64, 42530.6", "256, 43801.9", "1024, 46999.7"})
    void aRingTakesTwiceItsStepsAndMatchesThePeers(int ranks, double byPeers) {
        double micros = Plans.micros(Plans.ideal("kind: collective, bytes: 1GiB", "cluster.nodes=" + ranks));
        assertThat(micros).isCloseTo(2 * (ranks - 1) * (2 + (1 << 30) / 50e3 / ranks), Offset.offset(0.1));
        assertThat(micros).isCloseTo(byPeers, Offset.offset(0.05));
    }

    @Test
    void anAllToAllFillsEveryPortAtOnce() {
        Row row = Plans.row(Plans.ideal("kind: collective, op: all-to-all, bytes: 64MiB", "cluster.nodes=64"));
        assertThat(row.get(Columns.TIME_US)).isCloseTo(2 + 63 * (1 << 20) / 50e3, ROUNDING);
        assertThat(row.get(Columns.BOTTLENECK)).isEqualTo("port");
        assertThat(row.get(Columns.WIRE_BYTES)).isEqualTo(64 * 63L << 20);
    }

    @Test
    void oversubscribedLeavesBindAnAllToAll() {
        Row row = Plans.row(Plans.ideal(
                "kind: collective, op: all-to-all, bytes: 16MiB",
                "cluster.nodes=16",
                "cluster.network.topology=fat-tree",
                "cluster.network.nodes_per_leaf=4",
                "cluster.network.oversubscription=4"));
        assertThat(row.get(Columns.TIME_US)).isCloseTo(2 + 4 * 12 * (1 << 20) / 50e3, ROUNDING);
        assertThat(row.get(Columns.BOTTLENECK)).isEqualTo("uplink");
    }

    @ParameterizedTest
    @CsvSource({"0us, 82", "5us, 87", "20us, 172"})
    void anIncastKeepsTheReceiversPortBusyUnlessItsSendersComeTooLate(String stagger, double micros) {
        String incast = "kind: gin-put, pattern: incast, contexts: 1, bytes: 500kB, stagger: " + stagger;
        assertThat(Plans.micros(Plans.ideal(incast, "cluster.nodes=9"))).isCloseTo(micros, ROUNDING);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            seed=1 | 3 | latency
            cluster.nic.port_rate=5GB/s | 12 | port
            cluster.nic.pipeline_rate=5GB/s | 12 | pipeline
            cluster.nic.pcie_rate=10GB/s | 7 | pcie
            cluster.gpu.memory_rate=10GB/s | 7 | gpu-memory
            cluster.nic.mtu=1000 cluster.nic.header_bytes=250 | 3.25 | latency
            cluster.nic.wqe_cost=4us cluster.nic.delivery=in-order | 10 | pipeline
            cluster.slow.link=node1/nic0/port/rx cluster.slow.to=10% | 12 | port
            """)
    void eachStageOfOnePutCostsWhatItSays(String settings, double micros, String bottleneck) {
        Row row = Plans.row(Plans.program(
                "{rank: 0, ops: [" + PUT + "]}, {rank: 1, ops: [{wait: {signal: s}}]}", settings.split(" ")));
        assertThat(row.get(Columns.TIME_US)).isCloseTo(micros, ROUNDING);
        assertThat(row.get(Columns.BOTTLENECK)).isEqualTo(bottleneck);
    }

    @Test
    void aCrowdedPortLosesNoTime() {
        Plan plan = Plans.ideal(
                "kind: gin-put, pattern: incast, contexts: 1, bytes: 1MB, stagger: 100ns", "cluster.nodes=1001");
        double exact = 0.1 + 1000 * 20 + 2;
        assertThat(Simulator.exact().evaluate(plan).rows().get(0).get(Columns.TIME_US))
                .isCloseTo(exact, within(1e-3));
        Row shared = Plans.row(plan);
        assertThat(shared.get(Columns.FIDELITY)).isEqualTo("shared-solves");
        assertThat(shared.get(Columns.TIME_US)).isCloseTo(exact, within(exact / 1024));
    }

    @Test
    void aCompletionFollowsTheAcknowledgement() {
        Plan plan = Plans.program("{rank: 0, ops: [" + PUT + ", {flush: {}}]}", "cluster.nic.ack_latency=5us");
        assertThat(Plans.micros(plan)).isCloseTo(1 + 2 + 5, ROUNDING);
    }

    @Test
    void aGetsRequestMustReachThePeerFirst() {
        Plan plan = Plans.program(
                "{rank: 0, ops: [{get: {at: 1, from: a, into: b, counter: c}}, {wait: {counter: c}}]}",
                "cluster.nic.ack_latency=5us");
        assertThat(Plans.micros(plan)).isCloseTo(5 + 1 + 2, ROUNDING);
    }

    @ParameterizedTest
    @CsvSource({"1, 30", "2, 16", "3, 12", "10, 12"})
    void aShallowSendQueueLeavesThePortIdle(int depth, double micros) {
        Plan plan = Plans.program(
                "{rank: 0, ops: [{repeat: {times: 10, ops: [{put: {to: 1, from: a, into: b}}]}}]}",
                "cluster.nic.send_queue_depth=" + depth);
        assertThat(Plans.micros(plan)).isCloseTo(micros, ROUNDING);
    }

    @Test
    void oneProxyThreadServesEveryContext() {
        Row row =
                Plans.row(Plans.ideal("kind: gin-put, contexts: 4, puts: 5, bytes: 20", "cluster.proxy.post_cost=1us"));
        assertThat(row.get(Columns.TIME_US)).isCloseTo(20 + 2, ROUNDING);
        assertThat(row.get(Columns.BOTTLENECK)).isEqualTo("proxy");
        assertThat(row.get(Columns.DOORBELLS)).isEqualTo(2 * 20);
    }

    @Test
    void aLoadFromAPeerPaysARoundTrip() {
        Plan plan = Plans.program(
                "{rank: 0, ops: [{read: {buffer: a, at: 1}}]}",
                "cluster.nodes=1",
                "cluster.gpus_per_node=2",
                "cluster.interconnect.rate=10GB/s",
                "cluster.interconnect.latency=1us");
        assertThat(Plans.micros(plan)).isCloseTo(2 + 5, ROUNDING);
    }

    @Test
    void twoJobsShareAPortAndEachHasItsRow() {
        Outcome outcome = Plans.simulate(Plans.of("""
                cluster: {profile: ideal, nodes: 2}
                workloads:
                  small: {kind: gin-put, contexts: 1, bytes: 500kB}
                  large: {kind: gin-put, contexts: 1, bytes: 2MB}
                """));
        assertThat(outcome.rows()).extracting(row -> row.get(Columns.TIME_US)).containsExactly(22.0, 52.0);
    }
}
