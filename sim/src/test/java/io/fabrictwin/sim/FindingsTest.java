package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsTest {
    private static final String REFILL = """
            {rank: all, ops: [{repeat: {times: 2, ops: [{write: a}, {notify: {to: others, signal: go}},
              {wait: {signal: go}}, {read: {buffer: a, at: others}}]}}]}""";
    private static final String[] NODE = {"cluster.profile=mi355x-pollara", "cluster.nodes=1", "cluster.gpus_per_node=2"
    };

    @Test
    void aWaitThatNobodyReleasesIsAHangWithNoTime() {
        Outcome outcome = Plans.simulate(Plans.program(
                "{rank: 0, ops: [{put: {to: 1, signal: s}}]}, {rank: 1, ops: [{wait: {signal: s, count: 2}}]}"));
        assertThat(outcome.status()).isEqualTo(Status.HANG);
        assertThat(outcome.rows().get(0).find(Columns.TIME_US)).isEmpty();
        assertThat(outcome.findings().get(0).summary()).contains("rank 1", "to reach 2", "it is 1");
    }

    @Test
    void aHangNamesTheWqesThatWereNeverRung() {
        Outcome outcome = Plans.simulate(Plans.program(
                "{rank: 0, ops: [{put: {to: 1, signal: s, aggregate: true}}]}, {rank: 1, ops: [{wait: {signal: s}}]}",
                "cluster.profile=p5en-efa",
                "cluster.gpus_per_node=1",
                "policy.posting=gpu-direct"));
        assertThat(outcome.findings().get(0).summary()).contains("rank 0 never rang for 1 WQE");
    }

    @Test
    void anUnguardedInputRacesOnlyWhenAStragglerIsReallyOvertaken() {
        assertThat(Plans.simulate(Plans.program(REFILL, NODE)).status()).isEqualTo(Status.OK);
        String[] slow = Stream.concat(Stream.of(NODE), Stream.of("workload.straggler.delay=20us"))
                .toArray(String[]::new);
        Outcome outcome = Plans.simulate(Plans.program(REFILL, slow));
        assertThat(outcome.status()).isEqualTo(Status.RACE);
        assertThat(outcome.findings().get(0).summary()).contains("reads", "writes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {put: {to: 1, from: a, into: b}}, {write: a} | race
            {put: {to: 1, from: a, into: b}}, {free: a} | race
            {put: {to: 1, from: a, into: b}}, {flush: {}}, {write: a}, {free: a} | ok
            {free: a}, {read: a} | race
            {put: {to: 1, from: a, into: b}}, {put: {to: 1, from: a, into: b, context: 1}} | race
            {put: {to: 1, from: a, into: b}}, {write: a}, {wait: {signal: never}} | race
            """)
    void aBufferIsInUseUntilItsBytesHaveLeft(String ops, String status) {
        assertThat(Plans.simulate(Plans.program("{rank: 0, ops: [" + ops + "]}"))
                        .status())
                .hasToString(status);
    }

    @Test
    void aGpuThatIsTooSmallIsNamedWithWhatItHeld() {
        Outcome outcome = Plans.simulate(Plans.program("{rank: 0, ops: [{read: a}]}", "cluster.gpu.memory=60kB"));
        assertThat(outcome.status()).isEqualTo(Status.OUT_OF_MEMORY);
        assertThat(outcome.rows().get(0).get(Columns.PEAK_MEMORY_BYTES)).isEqualTo(100_000);
        assertThat(outcome.findings().get(0).summary()).contains("rank 0", "a (", "b (");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void timeThatWouldOverflowIsRefused(boolean folding) {
        Plan plan = Plans.program("{rank: 0, ops: [{repeat: {times: 100000, ops: [{compute: 3600s}]}}]}");
        assertThatThrownBy(() -> new Simulator(folding).evaluate(plan))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("100 days");
    }

    @Test
    void anInterruptCancels() {
        Plan plan = Plans.ideal("kind: collective, bytes: 1GiB", "cluster.nodes=256");
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> new Simulator(false).evaluate(plan)).isInstanceOf(CancellationException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
