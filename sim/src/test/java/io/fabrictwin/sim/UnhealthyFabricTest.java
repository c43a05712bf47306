package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two leaves of eight ideal nodes, on which 50 MB take 1,000 us and a round trip between leaves takes 8. */
class UnhealthyFabricTest {
    private static final String FABRIC = """
            cluster:
              profile: ideal
              nodes: 16
              nic: {ack_latency: 4us, retry_timeout: 100us}
              network: {topology: fat-tree, nodes_per_leaf: 8, hop_latency: 1us}
            """;
    private static final String ACROSS = IntStream.range(0, 8)
            .mapToObj(rank -> "{rank: " + rank + ", ops: [{put: {to: " + (rank + 8) + ", from: a}}]}")
            .collect(Collectors.joining(", "));
    private static final String ONE = "{rank: 0, ops: [{put: {to: 8, from: a}}]}";

    private static Outcome run(String lanes, String... changes) {
        String workload = "workload: {kind: program, buffers: {a: 50MB, b: 800MB}, lanes: [" + lanes + "]}";
        return new Simulator().evaluate(Plans.of(FABRIC + workload, changes));
    }

    private static double micros(Outcome outcome) {
        return outcome.rows().get(0).get(Columns.TIME_US);
    }

    private static Row counter(Outcome outcome, String resource) {
        return outcome.telemetry().counters().stream()
                .filter(row -> row.get(Telemetry.RESOURCE).equals(resource))
                .findFirst()
                .orElseThrow();
    }

    /** Seven ranks put 50 MB each to rank 8. */
    private static String incast() {
        return "{rank: [0, 1, 2, 3, 4, 5, 6], ops: [{put: {to: 8, from: a, into: b, into_offset: self}}]}";
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "spray|{link: leaf0/uplink3, rate: 50%}|2004",
                "adaptive|{link: leaf0/uplink3, rate: 50%}|1189.2",
                "adaptive|{link: leaf0/uplink3, rate: 99%}|1014.1",
                "spray|{link: leaf0/uplink3, down: true}|1146.9",
                "adaptive|{link: leaf0/uplink3, down: true, from: 100us, until: 900us}|1104",
                "spray|{link: leaf0/uplink3, down: true, from: 100us, until: 350us}|1304",
                "spray|{nic: node9/nic0, rate: 25%, from: 200us, until: 600us}|1304",
                "spray|{rank: 2, rate: 50%, until: 400us}, {rank: 2, rate: 50%, from: 200us, until: 400us}|1254",
                "spray|{nic: node0/nic0, rate: 50%, from: 5ms}|1004"
            })
    void faultsCostWhatTheirRatesAndRetriesSay(String routing, String faults, double expected) {
        Outcome outcome = run(ACROSS, "cluster.network.routing=" + routing, "cluster.faults=[" + faults + "]");
        assertThat(micros(outcome)).isCloseTo(expected, withinPercentage(0.01));
    }

    @Test
    void aHashAvoidsAnUplinkThatIsGone() {
        for (int seed = 0; seed < 12; seed++) {
            Outcome outcome = run(
                    ONE,
                    "seed=" + seed,
                    "cluster.network.routing=hash",
                    "cluster.network.oversubscription=4",
                    "cluster.faults=[{link: leaf1/uplink0, down: true}]");
            assertThat(micros(outcome)).isCloseTo(1004, withinPercentage(0.01));
        }
    }

    @ParameterizedTest
    @CsvSource({"go-back-n", "selective"})
    void goBackNResendsARoundTripForEachLoss(String recovery) {
        Outcome outcome =
                run(ONE, "cluster.nic.recovery=" + recovery, "cluster.faults=[{link: node8/nic0/port, loss: 1%}]");
        // 97.7 packets are in flight, and the last packet's loss costs a timeout once in a hundred times.
        double expected = recovery.equals("selective") ? 1000 / 0.99 : 1000 * (1 + 0.9766) / 0.99;
        assertThat(micros(outcome)).isCloseTo(expected + 5, withinPercentage(0.01));
        assertThat(counter(outcome, "node8/nic0/port/rx").get(Telemetry.RETRANSMITTED_BYTES) / 50e3)
                .isCloseTo(expected - 1000, withinPercentage(0.1));
    }

    @ParameterizedTest
    @CsvSource({"3ms, OK", "40ms, HANG"})
    void anOutageLongerThanTheRetriesIsAFinding(String until, Status status) {
        Outcome outcome = run(
                ONE,
                "env.NCCL_IB_TIMEOUT=10",
                "cluster.faults=[{nic: node8/nic0, down: true, from: 10us, until: " + until + "}]");
        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.findings()).hasSize(status == Status.OK ? 0 : 1).allMatch(finding -> finding.summary()
                .contains("node8/nic0/port/rx stays down for longer than the NIC retries"));
    }

    @Test
    void aRailOnlyFabricHasNoPathBetweenRails() {
        String[] rails = {"cluster.network.topology=rail-only", "cluster.gpus_per_node=2"};
        assertThat(run(ONE, rails).status()).isEqualTo(Status.OK);
        assertThat(run("{rank: 0, ops: [{put: {to: 9, from: a}}]}", rails)
                        .findings()
                        .get(0)
                        .summary())
                .contains("different rails");
    }

    @Test
    void aCoreIsAsThinAsItsOversubscription() {
        Outcome outcome = run(
                ACROSS,
                "cluster.network.nodes_per_leaf=4",
                "cluster.network.leaves_per_pod=2",
                "cluster.network.core_oversubscription=4");
        assertThat(micros(outcome)).isCloseTo(4006, withinPercentage(0.01));
        assertThat(counter(outcome, "pod0/uplink0/tx").get(Telemetry.PAYLOAD_BYTES))
                .isEqualTo(400_000_000);
    }

    @Test
    void withoutGpuDirectBytesCrossHostMemoryTwice() {
        Outcome outcome = run(ONE, "env.NCCL_NET_GDR_LEVEL=LOC", "cluster.host.memory_rate=50GB/s");
        assertThat(micros(outcome)).isCloseTo(2006, withinPercentage(0.01));
    }

    @ParameterizedTest
    @CsvSource({"none, 0", "trimming, 6", "lossless, 52.5"})
    void aSmallMessageWaitsInTheStandingQueue(String queues, double wait) {
        String study = FABRIC + "workloads:\n  bulk: {kind: program, buffers: {a: 50MB, b: 800MB}, lanes: [" + incast()
                + "]}\n  probe: {kind: program, buffers: {c: 8}, lanes: [{rank: 7, ops: [{compute: 100us}, {put: {to: 8, from: c}}]}]}";
        Outcome outcome = new Simulator().evaluate(Plans.of(study, "cluster.network.queues=" + queues));
        assertThat(outcome.rows().get(0).get(Columns.TIME_US)).isCloseTo(7004, withinPercentage(0.01));
        assertThat(outcome.rows().get(1).get(Columns.TIME_US)).isCloseTo(104 + wait, withinPercentage(0.01));
    }

    @ParameterizedTest
    @CsvSource({"2MB, 7104", "3MB, 7004"})
    void aBurstThatOverflowsALossyBufferPaysATimeout(String buffer, double expected) {
        Outcome outcome = run(incast(), "cluster.network.queues=lossy", "cluster.network.buffer=" + buffer);
        assertThat(micros(outcome)).isCloseTo(expected, withinPercentage(0.01));
    }

    @Test
    void aBystanderOfAnIncastIsNamedWithARange() {
        Outcome outcome = run(
                incast() + ", {rank: 7, ops: [{compute: 100us}, {put: {to: 9, from: a, bytes: 5MB}}]}",
                "cluster.network.queues=lossless");
        Row victim = counter(outcome, "rank7/rank9");
        assertThat(victim.get(Telemetry.FAIR_US)).isCloseTo(108, withinPercentage(0.1));
        assertThat(victim.get(Telemetry.WORST_US)).isCloseTo(16 * 100 + 8, withinPercentage(0.1));
        assertThat(counter(outcome, "node8/nic0/port/rx").get(Telemetry.PAUSED_US))
                .isCloseTo(7000, withinPercentage(1));
        assertThat(outcome.notes()).anyMatch(note -> note.contains("rank 7 to rank 9"));
    }

    @Test
    void faultsThatHealNeverHangARingOrSpeedItUp() {
        String ring =
                "cluster: {profile: mi355x-pollara, nodes: 4, gpus_per_node: 2, network: {topology: fat-tree, nodes_per_leaf: 2}}\n"
                        + "workload: {kind: collective, bytes: 8MiB}\nenv: {NCCL_ALGO: Ring, NCCL_MAX_NCHANNELS: 2}";
        Random random = new Random(3);
        String[] parts = {"link: leaf0/uplink1", "nic: node1/nic0", "rank: 5", "link: node2/nic1/port/rx"};
        String[] ills = {"rate: 30%", "loss: 1%", "down: true"};
        double healthy = micros(new Simulator().evaluate(Plans.of(ring)));
        for (int trial = 0; trial < 24; trial++) {
            String faults = Stream.generate(() -> {
                        int from = random.nextInt(400);
                        return "{" + parts[random.nextInt(4)] + ", " + ills[random.nextInt(3)] + ", from: " + from
                                + "us, until: " + (from + 1 + random.nextInt(300)) + "us}";
                    })
                    .limit(3)
                    .toList()
                    .toString();
            String queues = new String[] {"none", "lossless", "trimming", "lossy"}[trial % 4];
            Outcome outcome = new Simulator()
                    .evaluate(Plans.of(ring, "cluster.faults=" + faults, "cluster.network.queues=" + queues));
            assertThat(outcome.status()).as(faults).isEqualTo(Status.OK);
            assertThat(micros(outcome)).as(faults).isGreaterThan(0.99 * healthy);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{link: leaf0/uplink8, rate: 50%}|the last of each kind are node15/nic0/port, leaf1/uplink7",
                "{link: leaf0/uplink0}|say what is wrong",
                "{rate: 50%}|names one link, nic or rank",
                "{rank: 16, down: true}|there is no rank 16",
                "{rank: 1, speed: 50%}|a fault has no 'speed'",
                "{rank: 1, rate: 50}|cluster.faults: rate",
                "{rank: 1, down: true, from: 2ms, until: 1ms}|ends before it starts"
            })
    void aFaultyFaultIsRefused(String fault, String message) {
        assertThatThrownBy(() -> run(ONE, "cluster.faults=[" + fault + "]")).hasMessageContaining(message);
    }
}
