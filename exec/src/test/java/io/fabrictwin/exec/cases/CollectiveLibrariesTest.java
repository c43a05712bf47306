package io.fabrictwin.exec.cases;

import static io.fabrictwin.exec.cases.Collectives.bottleneck;
import static io.fabrictwin.exec.cases.Collectives.bus;
import static io.fabrictwin.exec.cases.Collectives.micros;
import static io.fabrictwin.exec.cases.Collectives.point;
import static io.fabrictwin.exec.cases.Collectives.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.workload.collective.Collective;
import io.fabrictwin.sim.check.Checker;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What NCCL and RCCL choose, and what their variables change. */
class CollectiveLibrariesTest {
    private static final String MI355X = "mi355x-pollara";

    @ParameterizedTest
    @CsvSource({
        "mi355x-pollara, 1, 8, all-reduce, 256K, '', Ring LL 16",
        "mi355x-pollara, 1, 8, all-reduce, 512K, '', Ring Simple 32",
        "mi355x-pollara, 1, 8, all-reduce, 1G, '', Ring Simple 112",
        "mi355x-pollara, 1, 4, all-reduce, 1G, '', Ring Simple 24",
        "mi355x-pollara, 2, 1, all-reduce, 4K, '', Ring LL 1",
        "mi355x-pollara, 2, 1, all-reduce, 128K, '', Tree Simple 8",
        "mi355x-pollara, 2, 1, all-reduce, 16M, '', Ring Simple 8",
        "mi355x-pollara, 2, 8, all-reduce, 64M, '', Tree Simple 64",
        "mi355x-pollara, 2, 8, all-reduce, 128M, '', Tree Simple 64",
        "mi355x-pollara, 2, 8, all-reduce, 256M, '', Ring Simple 64",
        "mi355x-pollara, 1, 8, all-gather, 8M, '', Direct Simple 64",
        "mi355x-pollara, 1, 8, all-gather, 8M, NCCL_ALGO=Ring, Ring Simple 103",
        "h100-ib, 1, 8, all-reduce, 1G, '', NVLS Simple 16",
        "h100-ib, 1, 4, all-reduce, 1G, '', Ring Simple 24",
        "h100-ib, 1, 8, all-gather, 1G, '', Ring Simple 24",
        "h100-ib, 1, 8, all-reduce, 1G, NCCL_NVLS_ENABLE=0, Ring Simple 24",
        "h100-ib, 2, 8, all-reduce, 1G, '', NVLSTree Simple 16",
        "h100-ib, 2, 8, all-reduce, 1G, 'NCCL_ALGO=^NVLSTree,Ring', Tree Simple 16",
        "h100-ib, 2, 8, all-reduce, 1K, NCCL_ALGO=tree;allreduce:ring, Ring LL 1",
        "h100-ib, 2, 8, broadcast, 1G, NCCL_PROTO=ll128, Ring LL128 16",
        "h100-ib, 1, 8, all-gather, 1G, NCCL_MAX_NCHANNELS=3, Ring Simple 3",
        "h100-ib, 1, 8, all-gather, 1G, NCCL_MIN_NCHANNELS=32, Ring Simple 32",
        "h100-ib, 1, 8, send-recv, 64M, '', P2P Simple 4",
        "h100-ib, 1, 8, send-recv, 1G, '', P2P Simple 32",
        "h100-ib, 2, 8, send-recv, 1G, '', P2P Simple 4",
        "h100-ib, 10, 8, send-recv, 1G, '', P2P Simple 1",
        "h100-ib, 10, 8, send-recv, 1G, NCCL_NCHANNELS_PER_NET_PEER=8, P2P Simple 8",
        "p5-efa, 2, 8, all-reduce, 32M, '', NVLSTree Simple 16",
        "p5-efa, 8, 8, all-reduce, 64M, '', Tree LL128 16",
        "p5-efa, 8, 8, all-reduce, 1G, '', Ring LL128 16",
        "p5-efa, 8, 8, all-reduce, 8G, '', Ring Simple 16",
        "p5-efa, 8, 8, all-reduce, 8G, NCCL_ALGO=NVLSTree, NVLSTree Simple 16"
    })
    void theResultNamesTheLibrarysChoice(
            String profile, int nodes, int gpus, String op, String bytes, String variable, String choice) {
        String[] set = variable.isEmpty() ? new String[0] : new String[] {"env." + variable};
        Row facts =
                point(profile, nodes, gpus, op, bytes, set).plan().jobs().get(0).facts();
        assertThat(Stream.of(Collective.ALGORITHM, Collective.PROTOCOL, Collective.CHANNELS)
                        .map(column -> facts.cells().get(column.name())))
                .containsExactly(choice.split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "mi355x-pollara, 1, NVLS, a switch that can reduce",
        "h100-ib, 2, NVLS, use NVLSTree",
        "h100-ib, 1, CollnetDirect, no algorithm that is modelled",
        "h100-ib, 1, Rign, Ring"
    })
    void whatCannotRunIsRefusedWithTheMend(String profile, int nodes, String algorithm, String mend) {
        assertThatThrownBy(() -> point(profile, nodes, 8, "all-reduce", "8G", "env.NCCL_ALGO=" + algorithm)
                        .plan())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(mend);
    }

    @Test
    void theTerminalTableReadsLikeNcclTests(@TempDir Path out) {
        assertThat(Cli.run("simulate", Cli.example("ring.yaml"), "--out", out)
                        .exited(0)
                        .out())
                .containsPattern("size +time +algbw +busbw +status +bottleneck .*algorithm +protocol +channels")
                .containsPattern("1 GiB +43801.9 +24.51 +48.84 +ok +port .*Ring +Simple +1");
    }

    @Test
    void flagsAmongTheBytesCostBandwidthAndSaveLatency() {
        List<String> protocols = List.of("env.NCCL_PROTO=LL", "env.NCCL_PROTO=LL128", "env.NCCL_PROTO=Simple");
        List<Double> small = protocols.stream()
                .map(set -> micros(simulate("h100-ib", 4, 2, "all-gather", "4K", set)))
                .toList();
        List<Double> large = protocols.stream()
                .map(set -> bus(simulate("h100-ib", 4, 2, "all-gather", "4G", set)))
                .toList();
        assertThat(small).isSorted().doesNotHaveDuplicates();
        assertThat(large).isSorted();
        assertThat(large.get(0)).isLessThanOrEqualTo(0.5 * 100);
        assertThat(large.get(1)).isBetween(75.0, 120.0 / 128 * 100);
    }

    @Test
    void chunksFillAChainWhateverTheRetiredBoundSays() {
        assertThat(bus(simulate("h100-ib", 8, 1, "broadcast", "4G", "workload.max_slices=1")))
                .isBetween(45.0, 50.0);
    }

    /** One fast channel with deep slots has one connection, so only the policy decides whether it reaches both pipelines. */
    @ParameterizedTest
    @CsvSource({
        "ChannelAffinity, 1, 20",
        "ChannelAffinity, 2, 20",
        "SplitConnection, 1, 20",
        "SplitConnection, 2, 40",
        "DriverDefault, 2, 40"
    })
    void queuePairsAndTheUdmaPolicyActOnARing(String policy, int queuePairs, double bus) {
        Row row = simulate(
                MI355X,
                2,
                1,
                "all-reduce",
                "4G",
                "env.NCCL_MAX_NCHANNELS=1",
                "env.NCCL_BUFFSIZE=1GiB",
                "cluster.gpu.memory_rate=unlimited",
                "cluster.collectives.simple.channel_rate=unlimited",
                "cluster.nic.pipeline_rate=20GB/s",
                "env.RCCL_IB_UDMA_POLICY=" + policy,
                "env.NCCL_IB_QPS_PER_CONNECTION=" + queuePairs);
        assertThat(bus(row)).isCloseTo(bus, withinPercentage(1));
        assertThat(bottleneck(row)).isEqualTo("pipeline");
    }

    /** Two channels hold 16 peers, so 32 nodes take two batches. */
    @Test
    void sendsThatTakeTurnsStillFillTheNic() {
        IntToDoubleFunction nicRate = nodes -> bus(simulate(
                "h100-ib",
                nodes,
                1,
                "all-to-all",
                "2G",
                "env.NCCL_MAX_NCHANNELS=2",
                "cluster.collectives.p2p.network_channel_rate=unlimited"));

        assertThat(nicRate.applyAsDouble(32)).isCloseTo(nicRate.applyAsDouble(16), withinPercentage(1));
    }

    @Test
    void moreQueuePairsSpreadHashedFlows() {
        IntToDoubleFunction time = queuePairs -> micros(simulate(
                "h100-ib",
                4,
                8,
                "all-reduce",
                "1G",
                "env.NCCL_ALGO=Ring",
                "cluster.network.topology=fat-tree",
                "cluster.network.nodes_per_leaf=1",
                "cluster.network.routing=hash",
                "env.NCCL_IB_QPS_PER_CONNECTION=" + queuePairs));
        assertThat(time.applyAsDouble(4)).isLessThan(0.9 * time.applyAsDouble(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {MI355X, "mi300x-roce", "h100-ib", "p5-efa", "p5en-efa"})
    void onEveryProfileALargeRingNearlyFillsTheNics(String profile) {
        assertThat(bus(simulate(profile, 4, 8, "all-reduce", "8G", "env.NCCL_ALGO=Ring")))
                .isBetween(330.0, 400.0);
    }

    @ParameterizedTest
    @CsvSource({
        "ideal, 3, 1, all-reduce, NCCL_ALGO=Ring", "mi355x-pollara, 2, 2, all-reduce, NCCL_ALGO=Ring",
        "mi355x-pollara, 3, 2, all-reduce, NCCL_ALGO=Tree", "h100-ib, 4, 2, all-reduce, NCCL_ALGO=Tree",
        "h100-ib, 1, 4, all-reduce, NCCL_ALGO=NVLS", "h100-ib, 1, 4, all-gather, NCCL_ALGO=NVLS",
        "h100-ib, 1, 4, reduce-scatter, NCCL_ALGO=NVLS", "p5-efa, 3, 3, all-reduce, NCCL_ALGO=NVLSTree",
        "p5-efa, 2, 2, all-gather, NCCL_PROTO=LL", "mi355x-pollara, 1, 4, reduce-scatter, NCCL_PROTO=Simple",
        "h100-ib, 2, 2, broadcast, NCCL_PROTO=LL128", "h100-ib, 2, 2, reduce, NCCL_PROTO=LL",
        "h100-ib, 3, 2, all-to-all, NCCL_PXN_DISABLE=0", "p5-efa, 3, 2, all-to-all, NCCL_PXN_DISABLE=1",
        "mi355x-pollara, 2, 2, send-recv, NCCL_PXN_DISABLE=1"
    })
    void theCheckerProvesSmallCollectivesFreeOfHangsAndRaces(
            String profile, int nodes, int gpus, String op, String variable) {
        Plan plan = point(profile, nodes, gpus, op, "1M", "env." + variable, "cluster.network.topology=rail")
                .plan();
        Outcome outcome = new Checker().evaluate(plan);
        assertThat(outcome.findings()).isEmpty();
        assertThat(outcome.status()).isEqualTo(Status.OK);
    }
}
