package io.fabrictwin.exec.cases;

import static io.fabrictwin.exec.cases.Collectives.GIB;
import static io.fabrictwin.exec.cases.Collectives.bottleneck;
import static io.fabrictwin.exec.cases.Collectives.bus;
import static io.fabrictwin.exec.cases.Collectives.micros;
import static io.fabrictwin.exec.cases.Collectives.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On {@code ideal}, whose port moves 50,000 bytes a microsecond with a latency of 2. */
class CollectiveClosedFormsTest {
    private static final double PORT = 50_000;
    private static final double LATENCY = 2;
    private static final String FAT_TREE = "cluster.network.topology=fat-tree";
    private static final String RAIL = "cluster.network.topology=rail";
    private static final String FOUR_A_LEAF = "cluster.network.nodes_per_leaf=4";

    @ParameterizedTest
    @CsvSource({"64, 42530.6", "256, 43801.9", "1024, 46999.7"})
    void aRingTakesWhatSimGridAndLogGopSimGive(int nodes, double micros) {
        assertThat(micros(simulate("ideal", nodes, 1, "all-reduce", "1GiB"))).isCloseTo(micros, within(0.05));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 7, 16})
    void everyCollectiveEqualsItsClosedForm(int n) {
        double step = LATENCY + GIB / n / PORT;
        double whole = LATENCY + GIB / PORT;
        Map.of(
                        "all-reduce",
                        2 * (n - 1) * step,
                        "all-gather",
                        (n - 1) * step,
                        "reduce-scatter",
                        (n - 1) * step,
                        "broadcast",
                        (n - 1) * whole,
                        "reduce",
                        (n - 1) * whole,
                        "all-to-all",
                        LATENCY + (n - 1) * GIB / n / PORT,
                        "send-recv",
                        whole)
                .forEach((op, expected) -> assertThat(micros(simulate("ideal", n, 1, op, "1GiB")))
                        .as(op)
                        .isCloseTo(expected, withinPercentage(0.001)));
    }

    @ParameterizedTest
    @CsvSource({"2, 2", "8, 6", "32, 10"})
    void aSmallTreeTakesItsDepthUpAndDown(int nodes, int hops) {
        Row tree = simulate("ideal", nodes, 1, "all-reduce", "4", "env.NCCL_ALGO=Tree");
        assertThat(micros(tree)).isCloseTo(hops * LATENCY, withinPercentage(0.1));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 5, 8})
    void aMeshGivesEachGpuALinkToEveryOther(int gpus) {
        for (String op : List.of("all-reduce", "all-to-all")) {
            Row row = simulate(
                    "ideal",
                    1,
                    gpus,
                    op,
                    "1GiB",
                    "cluster.interconnect.kind=xgmi",
                    "cluster.interconnect.rate=10GB/s",
                    "env.NCCL_MIN_NCHANNELS=" + 2 * (gpus - 1));
            assertThat(bus(row)).as(op).isCloseTo(10.0 * (gpus - 1), withinPercentage(0.1));
            assertThat(bottleneck(row)).isEqualTo("xgmi");
        }
    }

    @ParameterizedTest
    @CsvSource({"nvswitch, cluster.interconnect.rate, nvlink", "pcie, cluster.gpu.pcie_rate, pcie"})
    void behindASwitchEachGpuHasItsOwnLink(String kind, String key, String limit) {
        Row row = simulate("ideal", 1, 6, "all-reduce", "1GiB", "cluster.interconnect.kind=" + kind, key + "=30GB/s");
        assertThat(bus(row)).isCloseTo(30, withinPercentage(0.1));
        assertThat(bottleneck(row)).isEqualTo(limit);
    }

    @Test
    void inSwitchReductionCarriesEachBlockOnceAndTheOwnTwice() {
        Row row = simulate(
                "ideal",
                1,
                8,
                "all-reduce",
                "4GiB",
                "cluster.interconnect.rate=90GB/s",
                "cluster.interconnect.in_switch_reduction=true",
                "cluster.collectives.library=nccl",
                "env.NCCL_ALGO=NVLS");
        assertThat(row.find(Columns.GB_PER_S).orElseThrow()).isBetween(78.0, 80.0);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 200", "2, 1, 400", "1, 2, 100", "1, 4, 50"})
    void ringsUseEveryNicOfANode(int nicsPerGpu, int gpusPerNic, double bus) {
        Row row = simulate(
                "ideal",
                2,
                4,
                "all-reduce",
                "8GiB",
                "cluster.nics_per_gpu=" + nicsPerGpu,
                "cluster.gpus_per_nic=" + gpusPerNic,
                "env.NCCL_MIN_NCHANNELS=4");
        assertThat(bus(row)).isCloseTo(bus, withinPercentage(0.1));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8})
    void eachChannelHasARateOfItsOwn(int channels) {
        Row row = simulate(
                "ideal",
                1,
                4,
                "all-reduce",
                "1GiB",
                "cluster.collectives.simple.channel_rate=5GB/s",
                "env.NCCL_MIN_NCHANNELS=" + channels);
        assertThat(bus(row)).isCloseTo(5.0 * channels, withinPercentage(0.1));
        assertThat(bottleneck(row)).isEqualTo("channel");
    }

    @ParameterizedTest
    @ValueSource(doubles = {2, 2.5, 8})
    void anAllToAllThroughOversubscribedLeavesTakesWhatTheUplinksAllow(double ratio) {
        Row row = simulate(
                "ideal",
                16,
                1,
                "all-to-all",
                "1GiB",
                FAT_TREE,
                FOUR_A_LEAF,
                "cluster.network.oversubscription=" + ratio);
        double leavingALeaf = 4 * 12 * GIB / 16;
        assertThat(micros(row)).isCloseTo(LATENCY + leavingALeaf / (4 * PORT / ratio), withinPercentage(0.1));
        assertThat(bottleneck(row)).isEqualTo("uplink");
    }

    @Test
    void aChannelsRateAlsoHoldsItsWritesBetweenNodes() {
        Row row = simulate("ideal", 4, 1, "all-gather", "1GiB", "cluster.collectives.simple.channel_rate=5GB/s");
        assertThat(micros(row)).isCloseTo(3 * (LATENCY + GIB / 4 / 5000), withinPercentage(0.001));
    }

    @Test
    void aRingLeavesEachLeafOnceAndSoBearsOversubscription() {
        double flat = micros(simulate("ideal", 16, 1, "all-reduce", "1GiB"));
        assertThat(micros(simulate(
                        "ideal",
                        16,
                        1,
                        "all-reduce",
                        "1GiB",
                        FAT_TREE,
                        FOUR_A_LEAF,
                        "cluster.network.oversubscription=4")))
                .isCloseTo(flat, withinPercentage(0.1));
        assertThat(micros(simulate(
                        "ideal",
                        16,
                        1,
                        "all-reduce",
                        "1GiB",
                        FAT_TREE,
                        FOUR_A_LEAF,
                        "cluster.network.oversubscription=8")))
                .isCloseTo(2 * flat, withinPercentage(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"all-reduce", "all-to-all"})
    void trafficThatKeepsToItsRailNeedsNoSpine(String op) {
        String channels = "env.NCCL_MIN_NCHANNELS=4";
        Row row = simulate(
                "ideal",
                4,
                4,
                op,
                "1GiB",
                channels,
                RAIL,
                FOUR_A_LEAF,
                "cluster.network.oversubscription=64",
                "env.NCCL_PXN_DISABLE=0");
        assertThat(micros(row)).isCloseTo(micros(simulate("ideal", 4, 4, op, "1GiB", channels)), withinPercentage(0.1));
    }

    @Test
    void withoutPxnAnAllToAllCrossesRailsThroughTheSpines() {
        Row row =
                simulate("ideal", 4, 4, "all-to-all", "1GiB", RAIL, FOUR_A_LEAF, "cluster.network.oversubscription=4");
        double leavingARail = 4 * 9 * GIB / 16;
        assertThat(micros(row)).isCloseTo(LATENCY + leavingARail / PORT, withinPercentage(0.1));
        assertThat(bottleneck(row)).isEqualTo("uplink");
    }

    @Test
    void hashedFlowsCollideWhereSprayedOnesDoNot() {
        String[] hashed = {FAT_TREE, FOUR_A_LEAF, "cluster.network.routing=hash"};
        double sprayed = micros(simulate("ideal", 32, 1, "all-to-all", "1GiB", FAT_TREE, FOUR_A_LEAF));
        Row row = simulate("ideal", 32, 1, "all-to-all", "1GiB", hashed);
        assertThat(sprayed).isCloseTo(micros(simulate("ideal", 32, 1, "all-to-all", "1GiB")), withinPercentage(0.1));
        assertThat(micros(row))
                .isGreaterThan(1.05 * sprayed)
                .isEqualTo(micros(simulate("ideal", 32, 1, "all-to-all", "1GiB", hashed)));
        assertThat(bottleneck(row)).isEqualTo("uplink");
    }

    @ParameterizedTest
    @ValueSource(strings = {"link=node3/nic0/port/tx", "link=Node3/NIC0/port", "nic=node3/nic0", "rank=3"})
    void oneSlowPartSetsTheWholeRingsPace(String part) {
        Row row = simulate("ideal", 8, 1, "all-reduce", "1GiB", "cluster.slow." + part, "cluster.slow.to=25%");
        assertThat(micros(row)).isCloseTo(14 * GIB / 8 / (PORT / 4), withinPercentage(0.1));
    }

    @ParameterizedTest
    @CsvSource({
        "link=node9/nic0/port, there is no link",
        "link=leaf0/uplink0, node7/nic0/port",
        "nic=nic0, from node0/nic0 to node7/nic0",
        "rank=8, from 0 to 7",
        "link=node0/gpu0/memory, unlimited"
    })
    void aPartThatCannotBeSlowedIsRefusedWithTheMend(String part, String message) {
        assertThatThrownBy(() -> simulate("ideal", 8, 1, "all-reduce", "1GiB", "cluster.slow." + part))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
