package io.fabrictwin.exec.cases;

import static io.fabrictwin.exec.cases.Collectives.GIB;
import static io.fabrictwin.exec.cases.Collectives.micros;
import static io.fabrictwin.exec.cases.Collectives.point;
import static io.fabrictwin.exec.cases.Collectives.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** NCCL's slots, credits, channels and queue pairs, as the engines see them. */
class LibraryProtocolTest {
    /** One channel whose slots hold 64 KiB, so that a small call uses each several times. */
    private static Plan wrapping(String profile, int nodes, int gpus, String op, String algorithm, String... more) {
        Stream<String> own = Stream.of(
                "env.NCCL_ALGO=" + algorithm,
                "env.NCCL_PROTO=Simple",
                "env.NCCL_BUFFSIZE=64KiB",
                "env.NCCL_MAX_NCHANNELS=1",
                "cluster.collectives.nvls.chunk=4KiB",
                "workload.calls=2");
        return point(
                        profile,
                        nodes,
                        gpus,
                        op,
                        "400KiB",
                        Stream.concat(own, Stream.of(more)).toArray(String[]::new))
                .plan();
    }

    @ParameterizedTest
    @CsvSource({
        "h100-ib, 2, 2, all-reduce, Ring",
        "mi355x-pollara, 2, 2, all-reduce, Ring",
        "mi355x-pollara, 3, 2, all-reduce, Tree",
        "p5-efa, 4, 2, all-reduce, Tree",
        "h100-ib, 2, 3, all-reduce, NVLSTree",
        "mi355x-pollara, 2, 2, broadcast, Ring",
        "h100-ib, 5, 1, all-gather, PAT",
        "mi355x-pollara, 3, 1, reduce-scatter, PAT",
        "h100-ib, 2, 2, all-to-all, Ring",
        "ideal, 2, 2, all-reduce, Tree"
    })
    void slotsThatAreUsedAgainAndAgainAreProvedSafe(String profile, int nodes, int gpus, String op, String algorithm) {
        Outcome outcome =
                new Checker().evaluate(wrapping(profile, nodes, gpus, op, algorithm, "cluster.network.topology=rail"));
        assertThat(outcome.findings()).isEmpty();
        assertThat(outcome.status()).isEqualTo(Status.OK);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 3, broadcast, Ring, head, slots of Simple ring",
        "3, 1, all-reduce, Tree, head, slots of Simple tree",
        "3, 3, all-reduce, Ring, head, slots of Simple ring",
        "2, 1, broadcast, Ring, completions, send slots of Simple ring"
    })
    void withoutTheWaitForCreditTheCheckerFindsTheOverwrite(
            int nodes, int gpus, String op, String algorithm, String flag, String buffer) {
        Plan plan = wrapping("h100-ib", nodes, gpus, op, algorithm);
        Plan reckless = plan.withLanes(rank -> plan.lanes(rank).stream()
                .map(lane -> lane.withScript(Script.times(lane.script().size(), (index, next) -> {
                    lane.script().op(index, next);
                    if (next.kind() == OpKind.WAIT
                            && plan.flags().get(next.signal()).startsWith(flag)) {
                        next.skip();
                    }
                })))
                .toList());
        Outcome outcome = new Checker().evaluate(reckless);
        assertThat(outcome.status()).isEqualTo(Status.RACE);
        assertThat(outcome.findings().get(0).summary()).contains(buffer);
    }

    @ParameterizedTest
    @CsvSource({
        "1, all-reduce, 64KiB, DDA",
        "1, all-reduce, 1MiB, DDA",
        "1, all-to-all, 64KiB, DDA",
        "4, reduce-scatter, 64KiB, Direct"
    })
    void newerRcclsDirectKernelsAreProvedSafeOverSuccessiveCalls(int nodes, String op, String bytes, String algorithm) {
        Plan plan = point("mi355x-pollara", nodes, 8, op, bytes, "cluster.collectives.version=2.29", "workload.calls=2")
                .plan();
        assertThat(plan.programs().get(0).calls().get(0).algorithm()).isEqualTo(algorithm);
        assertThat(new Checker().evaluate(plan).status()).isEqualTo(Status.OK);
    }

    /** PAT's hops grow with the logarithm of the ranks, and a ring's with the ranks. */
    @Test
    void aSmallPatTakesOneHopForEachDoubling() {
        assertThat(micros(simulate("ideal", 32, 1, "all-gather", "512", "env.NCCL_ALGO=PAT")))
                .isCloseTo(5 * 2.0, withinPercentage(1));
    }

    /** A connection has 4 MiB in flight for each round trip of a slice and its clear-to-send. */
    @Test
    void aLongLatencyBindsARingByItsWindow() {
        double sentByEachChannel = 2 * 15 / 16.0 * 8 * GIB / 16;
        Row row = simulate("h100-ib", 2, 8, "all-reduce", "8GiB", "env.NCCL_ALGO=Ring", "cluster.nic.latency=1ms");
        assertThat(micros(row)).isCloseTo(sentByEachChannel / (4 * Size.MIB) * 2000, withinPercentage(6));
        Row wider = simulate(
                "h100-ib",
                2,
                8,
                "all-reduce",
                "8GiB",
                "env.NCCL_ALGO=Ring",
                "cluster.nic.latency=1ms",
                "env.NCCL_BUFFSIZE=8MiB");
        assertThat(micros(wider)).isCloseTo(micros(row) / 2, withinPercentage(6));
    }

    @ParameterizedTest
    @CsvSource({"32, 8", "64, 16"})
    void putsBesideARingGetTheirQueuePairsShareOfTheNic(int channels, int libraryQueuePairs) {
        String study = """
                cluster: {profile: mi355x-pollara, nodes: 2, collectives: {simple: {channel_rate: unlimited}}}
                workloads:
                  gradients: {kind: collective, op: all-reduce, bytes: 4GiB}
                  puts: {kind: gin-put, pattern: rail-peer, bytes: 256MiB, contexts: 4}
                """;
        Point point = Study.parse(study, Path.of("s.yaml"))
                .with("env.NCCL_MAX_NCHANNELS=" + channels)
                .points()
                .get(0);
        double share = point.evaluate(new Simulator()).rows().get(1).get(Columns.GB_PER_S) / 49;
        assertThat(share).isCloseTo(4.0 / (4 + libraryQueuePairs), withinPercentage(10));
    }

    @ParameterizedTest
    @ValueSource(strings = {"all-reduce", "all-to-all", "broadcast"})
    void fourGroupsOnFourNodesTakeTheTimeOfOne(String op) {
        Row groups = simulate("h100-ib", 4, 8, op, "256MiB", "workload.group.size=8");
        assertThat(micros(groups)).isEqualTo(micros(simulate("h100-ib", 1, 8, op, "256MiB")));
        assertThat(groups.get(Columns.RANKS)).isEqualTo(8);
    }

    @Test
    void aGroupOnEachRailTakesTheTimeOfNodesWithOneGpu() {
        assertThat(micros(simulate("h100-ib", 4, 8, "all-gather", "256MiB", "workload.group.stride=8")))
                .isCloseTo(micros(simulate("h100-ib", 4, 1, "all-gather", "256MiB")), withinPercentage(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"all-reduce", "all-gather", "all-to-all"})
    void twoHostsInOneDomainTakeTheTimeOfOneHost(String op) {
        assertThat(micros(simulate("h100-ib", 2, 4, op, "256MiB", "cluster.interconnect.nodes_per_domain=2")))
                .isCloseTo(micros(simulate("h100-ib", 1, 8, op, "256MiB")), withinPercentage(1));
    }

    @Test
    void callsBackToBackHideTheTimeThatAChainTakesToFill() {
        double alone = micros(simulate("h100-ib", 16, 1, "broadcast", "1MiB", "workload.calls=1"));
        double series = micros(simulate("h100-ib", 16, 1, "broadcast", "1MiB"));
        assertThat(series).isLessThan(alone / 2);
        assertThat(micros(simulate("h100-ib", 16, 1, "broadcast", "1MiB", "workload.calls=9")))
                .isBetween(0.9 * series, series);
    }

    /** Every step of a ring sends one slice through each of its hops between nodes. */
    @Test
    void theProxyPacesASmallRing() {
        String[] paced = {"env.NCCL_ALGO=Ring", "env.NCCL_PROTO=LL", "cluster.collectives.proxy_interval=100us"};
        assertThat(micros(simulate("h100-ib", 2, 8, "all-gather", "1KiB", paced)))
                .isBetween(15 * 100.0, 15.5 * 100);
        Row slow = simulate(
                "h100-ib", 2, 1, "all-gather", "2MiB", paced[0], paced[1], "cluster.collectives.ll.proxy_rate=0.1GB/s");
        assertThat(micros(slow)).isCloseTo(Size.MIB / 100.0, withinPercentage(3));
    }

    @ParameterizedTest
    @CsvSource({"512, 0", "4KiB, 100"})
    void aMessagePastTheEagerLimitPaysARendezvousOnEachHop(String bytes, double more) {
        String[] set = {
            "env.NCCL_ALGO=Tree",
            "env.NCCL_PROTO=LL",
            "env.NCCL_MAX_NCHANNELS=1",
            "cluster.collectives.eager_limit=2KiB",
            "cluster.collectives.rendezvous_latency=50us"
        };
        assertThat(micros(simulate("h100-ib", 2, 1, "all-reduce", bytes, set)))
                .isCloseTo(
                        micros(simulate("h100-ib", 2, 1, "all-reduce", bytes, Arrays.copyOf(set, 3))) + more,
                        within(0.01));
    }

    @Test
    void aRingThatMayCrossRailsLoadsTheSpines() {
        IntFunction<String> bottleneck = cross -> Collectives.bottleneck(simulate(
                "h100-ib",
                4,
                8,
                "all-gather",
                "256MiB",
                "env.NCCL_CROSS_NIC=" + cross,
                "cluster.network.topology=rail",
                "cluster.network.oversubscription=16"));
        assertThat(bottleneck.apply(1)).isEqualTo("uplink").isNotEqualTo(bottleneck.apply(0));
    }

    @Test
    void aLargerBroadcastIsNoQuicker() {
        String[] ring = {"env.NCCL_ALGO=Ring", "env.NCCL_PROTO=Simple"};
        double smaller = micros(simulate("p5en-efa", 4, 5, "broadcast", "16MiB", ring));
        assertThat(micros(simulate("p5en-efa", 4, 5, "broadcast", "16944990", ring)))
                .isBetween(smaller, 1.02 * smaller);
    }

    @Test
    void oneThreadThatDrivesEveryGpuSetsAFloor() {
        String[] launch = {"workload.gpus_per_thread=8", "cluster.collectives.host_cost=10us"};
        assertThat(micros(simulate("h100-ib", 1, 8, "all-reduce", "1KiB", launch)))
                .isEqualTo(80);
        assertThat(micros(simulate("h100-ib", 1, 8, "all-reduce", "1GiB", launch)))
                .isEqualTo(micros(simulate("h100-ib", 1, 8, "all-reduce", "1GiB")));
    }

    @Test
    void anUnlimitedPortIsNoSlower() {
        assertThat(micros(simulate("h100-ib", 2, 8, "all-gather", "64MiB", "cluster.nic.port_rate=unlimited")))
                .isLessThanOrEqualTo(micros(simulate("h100-ib", 2, 8, "all-gather", "64MiB")));
    }

    @ParameterizedTest
    @CsvSource({"3, 8", "5, 3"})
    void aRingOfAnOddCountOfNodesStaysOnItsRails(int nodes, int gpus) {
        double flat = micros(simulate("h100-ib", nodes, gpus, "all-gather", "64MiB"));
        assertThat(micros(
                        simulate("h100-ib", nodes, gpus, "all-gather", "64MiB", "cluster.network.topology=rail-only")))
                .isCloseTo(flat, withinPercentage(3));
    }
}
