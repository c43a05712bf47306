package io.fabrictwin.sim.check;

import static io.fabrictwin.model.result.Status.HANG;
import static io.fabrictwin.model.result.Status.OK;
import static io.fabrictwin.model.result.Status.RACE;
import static io.fabrictwin.sim.check.Programs.EFA;
import static io.fabrictwin.sim.check.Programs.NODE;
import static io.fabrictwin.sim.check.Programs.RC;
import static io.fabrictwin.sim.check.Programs.check;
import static io.fabrictwin.sim.check.Programs.study;
import static io.fabrictwin.sim.check.Programs.summary;
import static io.fabrictwin.sim.check.Programs.verdict;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults from public bug reports of NCCL, libfabric, DeepEP, AITER and vLLM, each with its mend. */
class FaultsTest {
    private static final String DATA = "put: {to: 1, from: x, into: y};";
    private static final String SIGNAL = "put: {to: 1, signal: s};";
    private static final String DEFERRED = "put: {to: 1, from: x, into: y, signal: s, aggregate: true};";
    private static final String READER = "1 | wait: {signal: s}; read: y";
    private static final String EXACT_READER = "1 | wait: {signal: s, exact: true}; read: y";

    private static void assertDoorbells(Study study, long doorbells) {
        for (Engine engine : List.of(new Checker(), new Simulator())) {
            Row row = engine.evaluate(Programs.plan(study)).rows().get(0);
            assertThat(row.get(Columns.STATUS)).isEqualTo(OK);
            assertThat(row.get(Columns.DOORBELLS)).isEqualTo(doorbells);
        }
    }

    @Test
    void aDroppedEmptyPutLeavesTheStreamUnrung() {
        Study study = study(EFA, "0 |" + DEFERRED + "put: {to: 1}; flush; write: x", EXACT_READER)
                .with("cluster.nic.max_batch=4");
        assertThat(check(study.with("policy.empty_put=drop")).findings())
                .anyMatch(finding -> finding.summary().contains("rank 0 never rang for 1 WQE on context 0"));
        assertDoorbells(study, 1);
    }

    @Test
    void aFlushThatDoesNotRingLeavesThePeerWaiting() {
        Study study = study(EFA, "0 |" + DEFERRED + "flush", READER);
        assertThat(verdict(study)).isEqualTo(HANG);
        assertDoorbells(study.with("policy.flush_rings=true"), 1);
    }

    @Test
    void onlyAPostOnTheSameQueueReleasesADeferredOne() {
        String otherPeer = "0 |" + DEFERRED + "put: {to: 2}";
        assertThat(verdict(study(RC, otherPeer, READER).with("cluster.nodes=3")))
                .isEqualTo(HANG);
        assertThat(verdict(study(EFA, otherPeer, READER).with("cluster.nodes=3")))
                .isEqualTo(OK);
        assertThat(verdict(study(EFA, "0 |" + DEFERRED + "put: {to: 1, counter: c}", READER)))
                .isEqualTo(HANG);
        assertThat(verdict(study(EFA, "0 |" + DEFERRED + "put: {to: 1, context: 1}", READER)))
                .isEqualTo(HANG);
    }

    @Test
    void anotherLanesDoorbellMayComeTooEarly() {
        assertThat(verdict(study(EFA, "0 |" + DEFERRED, "0 | put: {to: 1}", READER)))
                .isEqualTo(HANG);
        assertThat(verdict(study(
                        EFA,
                        "0 |" + DEFERRED + "notify: {to: 0, signal: go}",
                        "0 | wait: {signal: go}; put: {to: 1}",
                        READER)))
                .isEqualTo(OK);
    }

    @Test
    void aFlushMustNotWaitForACountThatAnotherLaneMoves() {
        String other = "0 | put: {to: 1, from: b, into: b, counter: c}";
        String put = "0 | put: {to: 1, from: x, into: y, counter: c};";
        assertThat(verdict(study(EFA, put + "wait: {counter: c, exact: true}", other)))
                .isEqualTo(HANG);
        assertThat(verdict(study(EFA, put + "wait: {counter: c}; write: x", other)))
                .isEqualTo(RACE);
        assertThat(verdict(study(EFA, put + "flush; write: x", other))).isEqualTo(OK);
    }

    @Test
    void aFullBatchRings() {
        String puts = "0 | repeat: {times: 3, ops: [{put: {to: 1, signal: s, aggregate: true}}]};";
        Study study = study(EFA, puts + SIGNAL, "1 | wait: {signal: s, count: 4}");
        assertDoorbells(study.with("cluster.nic.max_batch=2"), 2);
        assertDoorbells(study.with("cluster.nic.max_batch=0"), 1);
    }

    @Test
    void moreDeferredPutsThanSlotsJamTheQueue() {
        Study study = study(EFA, "0 |" + "put: {to: 1, aggregate: true};".repeat(2) + SIGNAL, READER)
                .with("cluster.nic.send_queue_depth=2", "cluster.nic.max_batch=0");
        assertThat(summary(study)).contains("the send queue is full", "never rang for 2 WQEs");
        assertThat(new Simulator().evaluate(Programs.plan(study)).status()).isEqualTo(HANG);
        assertDoorbells(study.with("cluster.nic.max_batch=2"), 2);
    }

    @Test
    void aSeparateSignalOvertakesDataUnlessSomethingOrdersThem() {
        assertThat(verdict(study(EFA, "0 |" + DATA + SIGNAL, READER))).isEqualTo(RACE);
        assertThat(verdict(study(RC, "0 |" + DATA + SIGNAL, READER))).isEqualTo(OK);
        assertThat(verdict(study(RC, "0 |" + DATA + "put: {to: 1, signal: s, context: 1}", READER)))
                .isEqualTo(RACE);
        assertThat(verdict(study(EFA, "0 | put: {to: 1, from: x, into: y, signal: s}", READER)))
                .isEqualTo(OK);
        assertThat(verdict(study(EFA, "0 |" + DATA + "flush;" + SIGNAL, READER)))
                .isEqualTo(OK);
        assertThat(verdict(study(EFA, "0 |" + DATA + SIGNAL, READER).with("policy.posting=proxy")))
                .isEqualTo(OK);
    }

    @Test
    void aSplitPutHoldsItsSignalBack() {
        String piece = "put: {to: 1, from: x, into: y, bytes: 2KiB, from_offset: %1$s, into_offset: %1$s%2$s};";
        assertThat(verdict(
                        study(EFA, "0 |" + piece.formatted("0", "") + piece.formatted("2KiB", ", signal: s"), READER)))
                .isEqualTo(RACE);
        Study whole = study(
                EFA,
                "0 | put: {to: 1, from: x, into: y, signal: s, counter: c}; wait: {counter: c, exact: true}; write: x",
                EXACT_READER);
        assertDoorbells(whole.with("cluster.nic.max_write=3KiB"), 2);
        assertDoorbells(whole.with("workload.buffers={x: 2560MiB, y: 2560MiB}"), 3);
    }

    @Test
    void aRelaxedFlagOvertakesWritesWhereverTheyGo() {
        String relaxed = "notify: {to: 1, signal: s, relaxed: true}";
        assertThat(verdict(study(NODE, "0 | write: {buffer: y, at: 1};" + relaxed, READER)))
                .isEqualTo(RACE);
        assertThat(verdict(study(NODE, "0 | write: {buffer: y, at: 1}; notify: {to: 1, signal: s}", READER)))
                .isEqualTo(OK);
        assertThat(verdict(study(NODE, "0 | write: y;" + relaxed, "1 | wait: {signal: s}; read: {buffer: y, at: 0}")))
                .isEqualTo(RACE);
        assertThat(verdict(study(NODE, "0 | write: y;" + relaxed + "; free: y")))
                .isEqualTo(OK);
    }

    @Test
    void oneFlagHangsAnEqualityWaitButNotAnOrdinaryOne() {
        String barrier = "notify: {to: others, signal: s}; wait: {signal: s, exact: %s};";
        assertThat(summary(study(NODE, "all |" + barrier.formatted(true).repeat(2))))
                .contains("to equal 1 for ever (it is 2)");
        assertThat(verdict(study(NODE, "all |" + barrier.formatted(false).repeat(2))))
                .isEqualTo(OK);
    }

    @Test
    void aFlagValueFrozenByCaptureIsMetByTheLastReplay() {
        String replay =
                "write: x; notify: {to: others, signal: s}; wait: {signal: s, count: %d}; read: {buffer: x, at: others};"
                        + "notify: {to: others, signal: end}; wait: {signal: end};";
        assertThat(verdict(study(NODE, "all |" + replay.formatted(1) + replay.formatted(0))))
                .isEqualTo(RACE);
        assertThat(verdict(study(NODE, "all |" + replay.formatted(1) + replay.formatted(1))))
                .isEqualTo(OK);
    }

    @Test
    void underEfasProxyACounterSpeaksForItsOwnTransferAlone() {
        String counted = "put: {to: 1, from: b, into: b, counter: c}; wait: {counter: c};";
        for (String rest : List.of(
                DATA + counted + "write: x",
                DATA + "put: {to: 1, signal: t, counter: c}; wait: {counter: c}; put: {to: 1, signal: s, context: 1}",
                DATA + counted + "put: {to: 1, signal: s, context: 1}",
                "get: {at: 1, from: y, into: x};" + counted + "read: x",
                "put: {to: 1, from: x, into: y, counter: c};" + counted + "write: x")) {
            Study study = study(EFA, "0 |" + rest, rest.contains("signal") ? READER : "1 | compute: 1us")
                    .with("policy.posting=proxy");
            assertThat(verdict(study)).as(rest).isEqualTo(RACE);
            assertThat(verdict(study.with("cluster.nic.delivery=in-order")))
                    .as(rest)
                    .isEqualTo(OK);
        }
        assertThat(verdict(study(EFA, "0 |" + counted + "write: b")
                        .with("policy.posting=proxy", "cluster.nic.max_write=1KiB")))
                .isEqualTo(OK);
    }

    @Test
    void inOrderDeliveryKeepsEfasEndpointsApart() {
        Study unrung = study(EFA, "1 | put: {to: 0, aggregate: true, counter: c}; put: {to: 0}; wait: {counter: c}");
        for (String delivery : List.of("any-order", "in-order")) {
            Study study = unrung.with("cluster.nic.delivery=" + delivery);
            assertThat(verdict(study)).isEqualTo(HANG);
            assertThat(new Simulator().evaluate(Programs.plan(study)).status()).isEqualTo(HANG);
        }
        String inOrder = "cluster.nic.delivery=in-order";
        assertThat(verdict(study(EFA, "0 |" + DATA + "put: {to: 1, signal: s, counter: c}", READER)
                        .with(inOrder)))
                .isEqualTo(RACE);
        assertThat(verdict(study(EFA, "0 | put: {to: 1, from: x, into: y, signal: s, counter: c}", READER)
                        .with(inOrder, "cluster.nic.max_write=1KiB")))
                .isEqualTo(OK);
    }

    @Test
    void aGetIntoAPutsSourceRacesByARuleThatIsPrinted() {
        Outcome outcome = check(study(RC, "1 | put: {to: 0, from: c, into: x}; get: {at: 0, from: b, into: c}"));
        assertThat(outcome.status()).isEqualTo(RACE);
        assertThat(outcome.notes()).anyMatch(note -> note.contains("a later get") && note.contains("ibv_post_send"));
    }

    /** A barrier that stores the call's number in this rank's flag on the other rank. */
    private static String barrier(String flag, String value, String test) {
        return "{set: {signal: %1$s, to: next, value: %2$s}}, {wait: {signal: %1$s, %3$s: %2$s}}"
                .formatted(flag, value, test);
    }

    private static String calls(int count, String ops) {
        return "{for: {k: " + count + "}, do: [" + ops + "]}";
    }

    @Test
    void oneArrayOfStoredFlagsHangsAnEqualityWait() {
        assertThat(verdict(study(NODE, "all |" + calls(3, barrier("s", "k + 1", "equals")))))
                .isEqualTo(HANG);
        assertThat(verdict(study(NODE, "all |" + calls(3, barrier("s", "k + 1", "at_least")))))
                .isEqualTo(OK);
        assertThat(verdict(study(NODE, "all |" + calls(3, barrier("'s[k % 2]'", "k + 1", "equals")))
                        .with("workload.signals={s: {shape: [2]}}")))
                .isEqualTo(OK);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, RACE", "2, 0, OK", "3, 0, RACE", "1, 1, OK", "3, 1, OK"})
    void aSlotChosenAtCaptureComesRoundTooSoon(int perGraph, int exitBarrier, Status status) {
        String slot = "'x[k % " + perGraph + " % 2]'";
        String call = "{write: " + slot + "}, " + barrier("s", "k + 1", "at_least") + ", {read: {at: next, buffer: "
                + slot + "}}, {if: " + exitBarrier + ", then: [" + barrier("end", "k + 1", "at_least") + "]}";
        assertThat(verdict(study(NODE, "all |" + calls(2 * perGraph, call))
                        .with("workload.buffers={x: {each: 4KiB, shape: [2]}}")))
                .isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"32, at_least, RACE", "32, equals, OK", "64, at_least, OK"})
    void aBarriersEpochWraps(int bits, String test, Status status) {
        String epoch = "4294967295 + k";
        String call = "{write: x}, " + barrier("s", epoch, test) + ", {read: {buffer: x, at: next}}, "
                + barrier("t", epoch, test);
        Outcome outcome = check(study(NODE, "all |" + calls(3, call))
                .with("workload.signals={s: {bits: %1$d}, t: {bits: %1$d}}".formatted(bits)));
        assertThat(outcome.status()).isEqualTo(status);
    }

    @Test
    void aNarrowCounterPassesEarlyAtItsWrap() {
        Study study = study(
                RC, "0 |" + calls(9, "{write: x}, {put: {to: 1, from: x, into: y, counter: n}}, {wait: {counter: n}}"));
        assertThat(verdict(study.with("workload.signals={n: {bits: 3}}"))).isEqualTo(RACE);
        assertThat(verdict(study.with("workload.signals={n: {bits: 4}}"))).isEqualTo(OK);
    }

    @Test
    void twoOperationsMustNotShareTheRecordOfTheirAcknowledgement() {
        String posts = calls(3, "{put: {to: 1, from: 'x[k]', counter: 'n[k % slots]'}}");
        Study study = study(EFA, "0 |" + posts + "; wait: {counter: 'n[0]', at_least: 1}; write: x[0]")
                .with("workload.buffers={x: {each: 64, shape: [3]}}", "workload.signals={n: {shape: [slots]}}");
        assertThat(verdict(study.with("workload.params.slots=2"))).isEqualTo(RACE);
        assertThat(verdict(study.with("workload.params.slots=8"))).isEqualTo(OK);
    }

    @Test
    void aParkedWriteMustNotKeepItsFlagForMore() {
        String replay = "0 | wait: {signal: handshake}; put: {to: 1, from: x, into: y, signal: s, aggregate: %s}";
        for (boolean stale : new boolean[] {true, false}) {
            assertThat(verdict(study(
                                    EFA,
                                    replay.formatted(stale),
                                    "0 | put: {to: 2}",
                                    "1 | put: {to: 0, signal: handshake}",
                                    READER)
                            .with("cluster.nodes=3")))
                    .isEqualTo(stale ? HANG : OK);
        }
    }
}
