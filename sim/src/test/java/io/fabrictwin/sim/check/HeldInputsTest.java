package io.fabrictwin.sim.check;

import static io.fabrictwin.model.result.Status.HANG;
import static io.fabrictwin.model.result.Status.OK;
import static io.fabrictwin.model.result.Status.RACE;
import static io.fabrictwin.sim.check.Programs.NODE;
import static io.fabrictwin.sim.check.Programs.study;
import static io.fabrictwin.sim.check.Programs.verdict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** When a collective may leave out its closing barrier. */
class HeldInputsTest {
    private static final String START = barrier("start");
    private static final String END = barrier("end");

    private static String barrier(String signal) {
        return "notify: {to: others, signal: " + signal + "}; wait: {signal: " + signal + ", count: others};";
    }

    private static String write(String buffer) {
        return "write: " + buffer + ";";
    }

    /** A collective with an opening barrier alone. */
    private static String open(String buffer) {
        return START + "read: {buffer: " + buffer + ", at: others};";
    }

    private static String closed(String buffer) {
        return open(buffer) + END;
    }

    private static String held(String buffer) {
        return write(buffer) + open(buffer);
    }

    private static String exact(String ops) {
        return ops.replace("count: others", "count: others, exact: true");
    }

    private static String tell(String signal) {
        return "notify: {to: self, signal: " + signal + "};";
    }

    private static Arguments all(String name, Status status, String... lanes) {
        return arguments(
                name, status, Arrays.stream(lanes).map(ops -> "all |" + ops).toList());
    }

    static Stream<Arguments> scenarios() {
        String twoStage = held("x") + write("temp") + END + "read: temp; read: {buffer: temp, at: others};";
        String writeMode = "write: {buffer: temp, at: others, offset: self};" + END + "read: temp;";
        String reuse = "wait: {signal: go}; write: x";
        return Stream.of(
                all("a closing barrier protects the input", OK, write("x") + closed("x") + write("x")),
                all("the allocator hands out the input again", RACE, held("x") + write("x")),
                all("the input is reused behind the next call", OK, held("x") + held("y") + write("x")),
                all("the next input gets the same address", RACE, held("x") + held("x")),
                all(
                        "the host writes once the next call is only queued",
                        RACE,
                        held("x") + tell("go") + held("y"),
                        reuse),
                all("a held input is written in place", RACE, held("x") + write("x") + held("y")),
                all("one staging buffer", RACE, (write("x") + held("b")).repeat(2)),
                all("two staging buffers in turn", OK, (held("b") + held("c")).repeat(2)),
                all("two-stage twice", OK, twoStage.repeat(2)),
                all("two-stage, then write mode", RACE, twoStage + writeMode),
                all("two-stage, then write mode behind a start barrier", OK, twoStage + START + writeMode),
                all("close with no barrier", RACE, held("x") + "free: x"),
                all("close behind a host barrier", OK, held("x") + barrier("host") + "free: x"),
                all("another stream reuses the input", RACE, held("x") + held("y"), write("x")),
                all(
                        "another stream waits for an event after the next call",
                        OK,
                        held("x") + held("y") + tell("go"),
                        reuse),
                all(
                        "two streams share a communicator",
                        RACE,
                        (write("x") + closed("x")).repeat(2),
                        (write("y") + closed("y")).repeat(2)),
                all("two streams share equality barriers", HANG, exact(START + END), exact(START + END)),
                all("a graph of one call, replayed", RACE, held("x").repeat(2)),
                all("a graph of two calls, replayed", OK, (held("x") + held("y")).repeat(2)),
                all("a graph of three calls, replayed", RACE, (held("x") + held("y") + held("x")).repeat(2)),
                all(
                        "a graph of three calls whose last is closed",
                        OK,
                        (held("x") + held("y") + write("x") + closed("x")).repeat(2)),
                all("equality waits with no closing barrier", HANG, exact(open("x") + open("y"))),
                all("equality waits on two flags in turn", OK, exact(closed("x") + closed("y"))),
                arguments("one rank skips the closing barrier", HANG, List.of("0 |" + open("x"), "1 |" + closed("x"))));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("scenarios")
    void hasItsVerdict(String name, Status status, List<String> lanes) {
        Study study = study(NODE, lanes.toArray(String[]::new));
        assertThat(verdict(study)).isEqualTo(status);
        if (lanes.get(0).startsWith("all")) {
            assertThat(verdict(study.with("cluster.gpus_per_node=4"))).isEqualTo(status);
        }
    }

    @Test
    void oneBlockOfTheNextCallProtectsEveryBlockOfTheLast() {
        String half = "read: {buffer: x, at: others, bytes: 2KiB, offset: %s};";
        String first = "write: x;" + tell("written") + START + half.formatted("0") + "%s" + held("y") + write("x");
        String second = "all | wait: {signal: written};" + barrier("block-1") + half.formatted("2KiB") + tell("done");
        assertThat(verdict(study(NODE, "all |" + first.formatted("wait: {signal: done};"), second)))
                .isEqualTo(OK);
        assertThat(verdict(study(NODE, "all |" + first.formatted(""), second))).isEqualTo(RACE);
    }

    @Test
    void isProvedAtSixtyFourRanksWithNoSearch() {
        Outcome outcome = Programs.check(Programs.example("held-inputs.yaml").with("cluster.gpus_per_node=64"));
        assertThat(outcome.status()).isEqualTo(OK);
        assertThat(outcome.rows().get(0).find(Checker.STATES)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "none, workload.input_reuse=allocator, RACE",
        "end-sync, workload.input_reuse=allocator, OK",
        "hold-inputs, workload.input_reuse=allocator, OK",
        "end-sync, workload.input_reuse=in-place, OK",
        "hold-inputs, workload.input_reuse=in-place, RACE",
        "hold-inputs, workload.inputs=staged, RACE",
        "hold-inputs, workload.graph_calls=1, RACE",
        "hold-inputs, workload.graph_calls=2, OK",
        "hold-inputs, workload.graph_calls=3, RACE",
        "hold-inputs, workload.close=no-barrier, RACE",
        "end-sync, workload.close=no-barrier, OK",
        "none, workload.algorithm=two-stage, OK"
    })
    void theKernelsAtEightRanks(String guard, String setting, Status status) {
        assertThat(verdict(Programs.example("custom-collectives.yaml")
                        .with("policy.input_guard=" + guard, "workload.op=all-reduce", setting)))
                .isEqualTo(status);
    }
}
