package io.fabrictwin.sim.check;

import static io.fabrictwin.sim.check.Programs.EFA;
import static io.fabrictwin.sim.check.Programs.NODE;
import static io.fabrictwin.sim.check.Programs.RC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each op of a program promises, in both engines. */
class ProgramContractTest {
    private static final String SEND =
            "0 | put: {to: 1, from: x, into: y, signal: s, counter: c}; wait: {signal: ack};";
    private static final String ANSWER = "1 | wait: {signal: s}; put: {to: 0, signal: ack}";
    private static final String READER = "1 | wait: {signal: s}; read: y";

    /** The simulator runs one order, which need not be a bad one. */
    private static void inSomeOrder(Status status, Study study) {
        assertThat(Programs.verdict(study)).isEqualTo(status);
        assertThat(simulate(study).status()).isIn(Status.OK, status);
    }

    private static void always(Status status, Study study) {
        assertThat(Programs.verdict(study)).isEqualTo(status);
        assertThat(simulate(study).status()).isEqualTo(status);
    }

    private static Outcome simulate(Study study) {
        return new Simulator().evaluate(Programs.plan(study));
    }

    private static Study study(String cluster, String... lanes) {
        return Programs.study(cluster, lanes);
    }

    @ParameterizedTest
    @CsvSource({"p5en-efa, proxy", "p5en-efa, gpu-direct", "mi355x-pollara, proxy", "mi355x-pollara, gpu-direct"})
    void onlyACompletionReleasesASource(String profile, String posting) {
        String cluster = "cluster: {profile: %s, nodes: 2, gpus_per_node: 1}\npolicy: {posting: %s}\n"
                .formatted(profile, posting);
        for (String reuse : List.of("write: x", "free: x", "get: {at: 1, from: b, into: x}")) {
            inSomeOrder(Status.RACE, study(cluster, SEND + reuse, ANSWER));
            always(Status.OK, study(cluster, SEND + "wait: {counter: c};" + reuse, ANSWER));
            always(Status.OK, study(cluster, SEND + "flush;" + reuse, ANSWER));
            inSomeOrder(Status.RACE, study(cluster, SEND + "flush: {context: 1};" + reuse, ANSWER));
        }
        always(Status.OK, study(cluster, SEND + "read: x; put: {to: 1, from: x, into: b}", ANSWER));
    }

    @Test
    void bothEnginesSayHowToReleaseASource() {
        Study slowAck = study(RC, SEND + "write: x", ANSWER).with("cluster.nic.ack_latency=1ms");
        Outcome checked = Programs.check(slowAck);
        for (Outcome outcome : List.of(checked, simulate(slowAck))) {
            assertThat(outcome.findings().get(0).summary()).contains("has not completed", "counter", "flush");
        }
        assertThat(checked.findings().get(0).steps())
                .anyMatch(step -> step.action().contains("landed, but not completed"));
        assertThat(checked.notes()).anyMatch(note -> note.contains("until its put has completed"));
    }

    @Test
    void aLaterCompletionSpeaksForAnEarlierPutOnlyInOrder() {
        String lane =
                "0 | put: {to: 1, from: x, into: y}; put: {to: 1, counter: c, context: %d}; wait: {counter: c}; write: x";
        always(Status.OK, study(RC, lane.formatted(0)));
        inSomeOrder(Status.RACE, study(RC, lane.formatted(1)));
        inSomeOrder(Status.RACE, study(RC, lane.formatted(0)).with("cluster.nic.delivery=any-order"));
    }

    @Test
    void aCounterCountsCompletionsWithoutNamingThem() {
        String lane = "0 | put: {to: 1, from: x, into: x, counter: c}; put: {to: 1, from: y, into: y, counter: c};"
                + "wait: {counter: c, count: %d}; write: x";
        inSomeOrder(Status.RACE, study(EFA, lane.formatted(1)));
        always(Status.OK, study(EFA, lane.formatted(2)));
        always(Status.HANG, study(EFA, lane.formatted(3)));
        always(Status.OK, study(RC, lane.formatted(1)));
    }

    @Test
    void aCompletionProvesTheLanding() {
        always(
                Status.OK,
                study(
                        EFA,
                        "0 | put: {to: 1, from: x, into: y, counter: c}; wait: {counter: c}; put: {to: 1, signal: s, context: 1}",
                        READER));
    }

    @Test
    void waitsAddUpWithinALaneButNotAcrossLanes() {
        String two = "0 | notify: {to: 1, signal: s}; notify: {to: 1, signal: s}";
        always(Status.OK, study(NODE, two, "1 | wait: {signal: s}; wait: {signal: s}"));
        always(Status.HANG, study(NODE, two, "1 | wait: {signal: s, count: 2}; wait: {signal: s}"));
        always(Status.OK, study(NODE, two, "1 | wait: {signal: s, count: 2}", "1 | wait: {signal: s, count: 2}"));
        inSomeOrder(Status.HANG, study(NODE, two, "1 | wait: {signal: s, exact: true}"));
        always(Status.OK, study(NODE, two, "1 | wait: {signal: s}; wait: {signal: s, exact: true}"));
        always(Status.HANG, study(NODE, two, "1 | compute: 1ms; wait: {signal: s, exact: true}"));
    }

    @Test
    void waitsAddUpThroughNestedRepeats() {
        String raises = "0 | repeat: {times: %d, ops: [{notify: {to: 1, signal: s}}]}";
        String waits = "1 | wait: {signal: s}; repeat: {times: 2, ops: [{wait: {signal: s}},"
                + " {repeat: {times: 3, ops: [{wait: {signal: s, count: 2}}]}}]}; wait: {signal: s, exact: true}";
        always(Status.OK, study(NODE, raises.formatted(16), waits));
        always(Status.HANG, study(NODE, raises.formatted(15), waits));
        always(Status.OK, study(NODE, "0 | repeat: {times: 0, ops: [{wait: {signal: s}}]}"));
    }

    @Test
    void anAnsweredExactWaitCannotBeOvertaken() {
        always(
                Status.OK,
                study(
                        NODE,
                        "0 | repeat: {times: 3, ops: [{notify: {to: 1, signal: s}}, {wait: {signal: ack, exact: true}}]}",
                        "1 | repeat: {times: 3, ops: [{wait: {signal: s, exact: true}}, {notify: {to: 0, signal: ack}}]}"));
    }

    @Test
    void aSignalIsNotTheCounterOfTheSameName() {
        always(Status.HANG, study(RC, "all | put: {to: next, counter: s}; wait: {signal: s}"));
    }

    @Test
    void othersMeansEveryRankButTheLanesOwn() {
        String lane =
                "all | write: x; notify: {to: others, signal: s}; wait: {signal: s, count: %d}; read: {buffer: x, at: others}";
        String four = NODE.replace("gpus_per_node: 2", "gpus_per_node: 4");
        inSomeOrder(Status.RACE, study(four, lane.formatted(2)));
        always(Status.OK, study(four, lane.formatted(3)));
        always(Status.HANG, study(four, lane.formatted(4)));
        inSomeOrder(
                Status.RACE,
                study(RC, "all | put: {to: others, from: x, into: y}").with("cluster.nodes=3"));
    }

    @Test
    void aRingNeedsBothAnAnswerAndACompletionToGoRoundAgain() {
        String turn = "write: x; put: {to: next, from: x, into: y, signal: s, counter: c}; wait: {signal: s}; read: y;";
        String answer = "put: {to: prev, signal: ack}; wait: {signal: ack};";
        String completion = "wait: {counter: c};";
        String three = EFA.replace("nodes: 2", "nodes: 3");
        always(Status.OK, study(three, "all |" + (turn + answer + completion).repeat(3)));
        inSomeOrder(Status.RACE, study(three, "all |" + (turn + answer).repeat(3)));
        inSomeOrder(Status.RACE, study(three, "all |" + (turn + completion).repeat(3)));
    }

    @Test
    void aLaterOrdinaryNotifyCoversWhatARelaxedOneOvertook() {
        String writer =
                "0 | write: {buffer: y, at: 1}; notify: {to: 1, signal: s, relaxed: true}; notify: {to: 1, signal: s}";
        inSomeOrder(Status.RACE, study(NODE, writer, READER));
        always(Status.OK, study(NODE, writer, "1 | wait: {signal: s, count: 2}; read: y"));
        always(
                Status.OK,
                study(
                        NODE,
                        "0 | read: {buffer: y, at: 1}; notify: {to: 1, signal: s, relaxed: true}",
                        "1 | wait: {signal: s}; write: y"));
    }

    @Test
    void aFreeMustFollowEveryUse() {
        String reader = "0 | read: {buffer: x, at: 1}; notify: {to: 1, signal: s}";
        always(Status.OK, study(NODE, reader, "1 | wait: {signal: s}; free: x").with("workload.rounds=3"));
        inSomeOrder(Status.RACE, study(NODE, reader, "1 | compute: 1ms; free: x"));
        always(
                Status.RACE,
                study(
                        RC,
                        "0 | wait: {signal: s}; put: {to: 1, from: x, into: y}",
                        "1 | free: y; put: {to: 0, signal: s}"));
        always(
                Status.RACE,
                study(
                        RC,
                        "0 | wait: {signal: s}; get: {at: 1, from: y, into: x}",
                        "1 | free: y; put: {to: 0, signal: s}"));
        always(Status.OK, study(NODE, "0 | free: x", "1 | write: x"));
    }

    @Test
    void aGetUsesBothEndsUntilItsCounter() {
        String get = "0 | get: {at: 1, from: y, into: x, counter: c};";
        String writer = "1 | wait: {signal: s}; write: y";
        for (String cluster : List.of(EFA, RC)) {
            inSomeOrder(Status.RACE, study(cluster, get + "read: x"));
            always(Status.OK, study(cluster, get + "flush; read: x"));
            inSomeOrder(Status.RACE, study(cluster, get + "put: {to: 1, signal: s}", writer));
            always(Status.OK, study(cluster, get + "wait: {counter: c}; read: x; put: {to: 1, signal: s}", writer));
        }
    }

    @Test
    void orderHoldsOnlyTowardsOnePeer() {
        inSomeOrder(
                Status.RACE,
                study(
                                RC,
                                "0 | put: {to: 1, from: x, into: y}; put: {to: 2, signal: s}",
                                READER,
                                "2 | wait: {signal: s}; put: {to: 1, signal: s}")
                        .with("cluster.nodes=3"));
    }

    @Test
    void anAggregatedPutCompletesOnlyOnceSomethingRings() {
        String put = "0 | put: {to: 1, from: x, into: y, counter: c, aggregate: true};";
        for (String cluster : List.of(EFA, RC)) {
            Study flushed = study(cluster, put + "flush; wait: {counter: c}; write: x");
            always(Status.HANG, flushed);
            always(Status.OK, flushed.with("policy.flush_rings=true"));
            always(Status.OK, flushed.with("policy.posting=proxy"));
            always(
                    Status.HANG,
                    study(cluster, put + "flush: {context: 1}; wait: {counter: c}")
                            .with("policy.flush_rings=true"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"proxy", "gpu-direct"})
    void aShallowQueueOnlySlowsPutsThatRing(String posting) {
        for (String cluster : List.of(EFA, RC)) {
            always(
                    Status.OK,
                    study(
                                    cluster,
                                    "all | repeat: {times: 9, ops: [{put: {to: next, signal: s}}]}; wait: {signal: s, count: 9}")
                            .with("cluster.nic.send_queue_depth=2", "policy.posting=" + posting));
        }
    }

    @Test
    void aRaceOutranksAHangOnlyIfItCanBeReached() {
        always(Status.RACE, study(NODE, "0 | free: x; read: x; wait: {signal: never}"));
        always(Status.HANG, study(NODE, "all | wait: {signal: never}; write: {buffer: x, at: 0}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"read: {buffer: x, at: 1}", "write: {buffer: x, at: others}", "notify: {to: prev, signal: s}"})
    void aDirectOpCannotLeaveItsNode(String op) {
        assertThatThrownBy(() -> Programs.plan(study(RC, "0 |" + op)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("different nodes");
    }
}
