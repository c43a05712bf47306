package io.fabrictwin.validation.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The stream and the ping-pong against closed forms. `ideal` has 50 GB/s and 2 us. */
class NicBenchmarksTest {
    private static void assertMicros(double expected, String kind, String... sets) {
        Study study =
                Lab.study("cluster: {profile: ideal, nodes: 2}\nworkload: {bytes: 1MB, kind: " + kind + "}", sets);
        assertThat(Lab.micros(study.points().get(0))).isCloseTo(expected, withinPercentage(0.1));
    }

    @Test
    void aSlidingWindowKeepsThePortBusyEachWay() {
        assertMicros(20, "stream");
        assertMicros(20, "stream", "workload.direction=both-ways", "workload.queue_pairs=4");
        assertMicros(20, "stream", "workload.verb=read");
    }

    @Test
    void aThreadThatPostsALittleFasterThanThePortDoesNotOutrunIt() {
        for (String cost : List.of("10us", "16us", "19.9us")) {
            assertMicros(20, "stream", "cluster.host.post_cost=" + cost, "workload.queue_pairs=2");
            assertMicros(
                    20,
                    "stream",
                    "cluster.host.post_cost=" + cost,
                    "cluster.nic.delivery=any-order",
                    "workload.rounds=50");
        }
    }

    @Test
    void aBatchPaysOneRoundTrip() {
        assertMicros(
                20 + (2 + 3) / 10.0,
                "stream",
                "workload.window=batch",
                "workload.in_flight=10",
                "cluster.nic.ack_latency=3us");
    }

    @Test
    void smallMessagesAreBoundByTheWindowTheThreadOrThePipelines() {
        assertMicros(2.0 / 4, "stream", "workload.bytes=1", "workload.in_flight=4");
        assertMicros(0.3, "stream", "workload.bytes=1", "cluster.host.post_cost=300ns");
        assertMicros(0.5, "stream", "workload.bytes=1", "cluster.nic.wqe_cost=500ns");
    }

    @Test
    void aPingPongIsHalfARoundTrip() {
        assertMicros(22, "ping-pong");
        assertMicros(
                100 + 2 + 1, "ping-pong", "workload.api=mpi", "cluster.mpi.rate=10GB/s", "cluster.mpi.latency=1us");
    }
}
