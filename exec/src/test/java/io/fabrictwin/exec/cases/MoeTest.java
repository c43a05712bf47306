package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.moe.Moe;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoeTest {
    private static final Study SMALL = Study.parse("""
            cluster: {profile: mi355x-pollara, nodes: 2, gpus_per_node: 2}
            workload: {kind: moe, op: layer, tokens: 6, experts: 8, top_k: 2, hidden_size: 256, rounds: 3, contexts: 2}
            policy: {posting: gpu-direct}
            """, Path.of("moe.yaml"));

    private static Row row(Engine engine, Study study, String... changes) {
        return study.with(changes)
                .points()
                .get(0)
                .evaluate(engine)
                .outcome()
                .rows()
                .get(0);
    }

    private static Row simulated(String... changes) {
        Study large = SMALL.with(
                "workload.op=dispatch", "workload.rounds=1", "workload.hidden_size=7168", "workload.tokens=512");
        return row(new Simulator(true), large, changes);
    }

    @ParameterizedTest
    @CsvSource({
        "per-expert, after-data, mi355x-pollara, gpu-direct, OK",
        "per-expert, after-data, p5en-efa, gpu-direct, RACE",
        "per-expert, after-data, p5en-efa, proxy, OK",
        "per-expert, with-data, p5en-efa, gpu-direct, OK",
        "per-rank, with-data, p5en-efa, gpu-direct, OK",
        "per-node, with-data, p5en-efa, gpu-direct, OK",
        "per-node, after-data, mi355x-pollara, gpu-direct, OK",
        "per-node, after-data, p5en-efa, gpu-direct, RACE",
        "all-to-all, with-data, p5en-efa, proxy, OK"
    })
    void aSignalBehindItsDataNeedsOrderedDelivery(
            String protocol, String signal, String profile, String posting, Status verdict) {
        Row row = row(
                new Checker(),
                SMALL,
                "policy.moe_protocol=" + protocol,
                "policy.moe_signal=" + signal,
                "cluster.profile=" + profile,
                "policy.posting=" + posting,
                "workload.ring_tokens=2");
        assertThat(row.get(Columns.STATUS)).isEqualTo(verdict);
    }

    @Test
    void proxyThreadsShareTheCostOfPosting() {
        Study slow = SMALL.with(
                "workload.op=dispatch",
                "workload.tokens=512",
                "policy.moe_protocol=per-expert",
                "policy.posting=proxy",
                "cluster.proxy.gin_post_cost=20us");
        double one = row(new Simulator(true), slow).get(Columns.TIME_US);
        assertThat(row(new Simulator(true), slow, "policy.proxy_threads=2").get(Columns.TIME_US))
                .isBetween(0.5 * one, 0.6 * one);
    }

    @Test
    void oddShapesAreProvedAndFinish() {
        Random random = new Random(7);
        String[] protocols = {"per-expert", "per-rank", "per-node", "all-to-all"};
        String[] ops = {"dispatch", "combine", "layer"};
        for (int trial = 0; trial < 24; trial++) {
            int nodes = 1 + random.nextInt(3);
            String[] changes = {
                "policy.moe_protocol=" + protocols[trial % 4],
                "workload.op=" + ops[trial % 3],
                "cluster.nodes=" + nodes,
                "cluster.gpus_per_node=" + ((nodes == 1 ? 2 : 1) + random.nextInt(2)),
                "workload.experts=" + (7 + random.nextInt(6)),
                "workload.tokens=" + (1 + random.nextInt(9)),
                "workload.contexts=" + (1 + random.nextInt(3)),
                "workload.ring_tokens=" + (1 + random.nextInt(6)),
                "workload.put_tokens=" + (1 + random.nextInt(3)),
                "workload.skew=" + random.nextInt(5)
            };
            for (Engine engine : new Engine[] {new Checker(), new Simulator(true)}) {
                assertThat(row(engine, SMALL, changes).get(Columns.STATUS))
                        .as(String.join(" ", changes))
                        .isEqualTo(Status.OK);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"per-expert", "per-rank", "per-node", "all-to-all"})
    void onIdealHardwareThePortSetsTheTime(String protocol) {
        Row row = simulated(
                "cluster.profile=ideal",
                "cluster.gpus_per_node=1",
                "workload.top_k=8",
                "policy.moe_protocol=" + protocol);
        assertThat(row.get(Moe.NIC_COPIES))
                .isEqualTo(protocol.equals("per-rank") || protocol.equals("per-node") ? 1 : 4);
        assertThat(row.get(Moe.WIRE_GB_PER_S)).isCloseTo(50, withinPercentage(6));
    }

    @Test
    void thePrintedRateCountsTheRanksOwnNode() {
        Row row = simulated("workload.top_k=8");
        assertThat(row.get(Moe.RDMA_GB_PER_S) / row.get(Moe.WIRE_GB_PER_S))
                .isCloseTo(2 * 7392.0 / 7472, withinPercentage(0.01));
    }

    @Test
    void skewMakesAHotRankAndASlowerCall() {
        Row skewed = simulated("workload.skew=3", "policy.moe_protocol=per-expert");
        assertThat(skewed.get(Moe.HOTTEST_LOAD)).isGreaterThan(1.5);
        assertThat(skewed.get(Columns.TIME_US))
                .isGreaterThan(1.3 * simulated("policy.moe_protocol=per-expert").get(Columns.TIME_US));
    }

    @Test
    void onePipelineHoldsDispatchToItsRate() {
        Row row = simulated("policy.channel_ids=shared-zero", "workload.tokens=8192");
        assertThat(row.get(Columns.BOTTLENECK)).isEqualTo("pipeline");
        assertThat(row.get(Moe.WIRE_GB_PER_S)).isBetween(27.0, 31.1);
    }
}
