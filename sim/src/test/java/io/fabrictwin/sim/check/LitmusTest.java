package io.fabrictwin.sim.check;

import static io.fabrictwin.model.result.Status.HANG;
import static io.fabrictwin.model.result.Status.OK;
import static io.fabrictwin.model.result.Status.RACE;
import static io.fabrictwin.sim.check.Programs.EFA;
import static io.fabrictwin.sim.check.Programs.NODE;
import static io.fabrictwin.sim.check.Programs.RC;
import static io.fabrictwin.sim.check.Programs.study;
import static io.fabrictwin.sim.check.Programs.verdict;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The memory model, shape by shape. An outcome that the PTX and AMDGPU models allow shows here as a race. */
class LitmusTest {
    private static final String AFTER_FLUSH = "cluster.nic.visibility=after-flush";

    /** Both sides must order: by release and acquire, or by a fence on the inner side of a relaxed access. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SET              | WAIT               | OK
            fence; SET_RLX   | WAIT_RLX; fence    | OK
            fence; SET_RLX   | WAIT               | OK
            SET              | WAIT_RLX; fence    | OK
            SET              | WAIT_RLX; WAIT     | OK
            SET_RLX          | WAIT               | RACE
            SET              | WAIT_RLX           | RACE
            SET_RLX          | WAIT_RLX           | RACE
            SET_RLX; fence   | WAIT               | RACE
            SET              | fence; WAIT_RLX    | RACE
            SET; set: {signal: t, to: 1, value: 1} | WAIT_RLX; wait: {signal: t, equals: 0} | RACE
            """)
    void messagePassing(String release, String acquire, Status status) {
        for (int owner = 0; owner < 2; owner++) {
            String data = "{buffer: x, at: " + owner + "};";
            assertThat(verdict(study(
                            NODE,
                            "0 | write: " + data + spelled(release),
                            "1 |" + spelled(acquire) + "; read: " + data)))
                    .isEqualTo(status);
        }
    }

    private static String spelled(String ops) {
        return ops.replace("SET", "set: {signal: s, to: 1, value: 1}")
                .replace("WAIT", "wait: {signal: s, equals: 1}")
                .replace("}_RLX", ", relaxed: true}");
    }

    /**
     * Each rank tells the other that it is coming, and goes in if it has not been told. Only a fence between the two keeps
     * both from seeing 0; release and acquire do not. One of them may then wait for ever, but they never meet.
     */
    @ParameterizedTest
    @CsvSource({"true, '', RACE", "false, '', RACE", "true, fence;, HANG", "false, fence;, HANG"})
    void storeBuffering(boolean relaxed, String between, Status status) {
        String lane = "all | set: {signal: s, to: next, value: 1, relaxed: %1$s}; %2$s"
                + "wait: {signal: s, equals: 0, relaxed: %1$s}; write: {buffer: x, at: 0}";
        assertThat(verdict(study(NODE, lane.formatted(relaxed, between)))).isEqualTo(status);
    }

    @Test
    void orderCarriesThroughAThirdRank() {
        String first = "0 | write: {buffer: x, at: 2}; notify: {to: 1, signal: s, relaxed: %s}";
        for (boolean relaxed : new boolean[] {false, true}) {
            assertThat(verdict(study(
                                    NODE,
                                    first.formatted(relaxed),
                                    "1 | wait: {signal: s}; notify: {to: 2, signal: s}",
                                    "2 | wait: {signal: s}; read: x")
                            .with("cluster.gpus_per_node=3")))
                    .isEqualTo(relaxed ? RACE : OK);
        }
    }

    @Test
    void storesKeepTheirOrderOnOneFlagButNotOnTwo() {
        String set = "set: {to: 1, signal: %s, value: %d, relaxed: true};";
        assertThat(verdict(study(
                        NODE,
                        "0 |" + set.formatted("s", 2) + set.formatted("s", 1),
                        "1 | wait: {signal: s, equals: 1}")))
                .isEqualTo(OK);
        String clearThenGo = "0 |" + set.formatted("s", 1) + "fence;" + set.formatted("s", 0) + "%s"
                + set.formatted("go", 1) + "write: y; set: {to: 1, signal: s, value: 1}";
        String reader = "1 | wait: {signal: go, equals: 1}; wait: {signal: s, equals: 1}; read: {buffer: y, at: 0}";
        assertThat(verdict(study(NODE, clearThenGo.formatted(""), reader))).isEqualTo(RACE);
        assertThat(verdict(study(NODE, clearThenGo.formatted("fence;"), reader)))
                .isEqualTo(OK);
    }

    @Test
    void aRelaxedPutOvertakesTheWriteOfItsOwnSource() {
        String lane = "0 | write: x; %s put: {to: 1, from: x, into: y, relaxed: true}";
        assertThat(verdict(study(RC, lane.formatted("")))).isEqualTo(RACE);
        assertThat(verdict(study(RC, lane.formatted("fence;")))).isEqualTo(OK);
    }

    @Test
    void aRelaxedWaitHoldsBackWritesAndReadsOfThem() {
        assertThat(verdict(study(
                        NODE,
                        "0 | write: {buffer: x, at: 1}; notify: {to: 1, signal: s}",
                        "1 | wait: {signal: s, relaxed: true}; write: x; read: x")))
                .isEqualTo(OK);
    }

    @Test
    void aTagSpeaksForItsOwnBytes() {
        String writer = "0 | write: {buffer: x, at: 1}; %s write: {buffer: y, at: 1, tag: 7}";
        String reader = "1 | poll: {buffer: y, tag: %d}; read: %s";
        assertThat(verdict(study(NODE, writer.formatted(""), reader.formatted(7, "y"))))
                .isEqualTo(OK);
        assertThat(verdict(study(NODE, writer.formatted(""), reader.formatted(7, "x"))))
                .isEqualTo(RACE);
        assertThat(verdict(study(NODE, writer.formatted("fence;"), reader.formatted(7, "x"))))
                .isEqualTo(OK);
        assertThat(verdict(study(NODE, writer.formatted(""), reader.formatted(8, "y"))))
                .isEqualTo(HANG);
        assertThat(verdict(study(NODE, writer.formatted(""), "1 | poll: {buffer: y, tag: 7, bytes: 8}; read: y")))
                .isEqualTo(RACE);
        assertThat(verdict(study(NODE, writer.formatted("") + "; write: {buffer: y, at: 1}", reader.formatted(7, "y"))))
                .isEqualTo(RACE);
    }

    @Test
    void aPutsTagFollowsEarlierPutsOnlyWherePayloadsKeepTheirOrder() {
        String writer =
                "0 | put: {to: 1, from: x, into: x}; put: {to: 1, from: y, into: y, tag: 1, signal: s, counter: c};"
                        + "wait: {counter: c}; write: y";
        String reader = "1 | poll: {buffer: y, tag: 1}; read: x";
        assertThat(verdict(study(RC, writer, reader))).isEqualTo(OK);
        for (String posting : new String[] {"policy.posting=proxy", "policy.posting=gpu-direct"}) {
            assertThat(verdict(study(EFA, writer, reader).with(posting))).isEqualTo(RACE);
            assertThat(verdict(study(EFA, writer, "1 | wait: {signal: s}; poll: {buffer: y, tag: 1}")
                            .with(posting)))
                    .isEqualTo(OK);
        }
    }

    @Test
    void afterFlushACompletionNoLongerShowsTheBytes() {
        String sender = "0 | put: {to: 1, from: x, into: y}; %s flush; put: {to: 1, signal: s, context: 1}";
        String reader = "1 | %s wait: {signal: s}; %s read: y";
        String flush = "fence: {nic: true};";
        Study bare = study(RC, sender.formatted(""), reader.formatted("", ""));
        assertThat(verdict(bare)).isEqualTo(OK);
        assertThat(Programs.check(bare).notes()).anyMatch(note -> note.contains("on-completion"));
        assertThat(verdict(bare.with(AFTER_FLUSH))).isEqualTo(RACE);
        assertThat(Programs.check(bare.with(AFTER_FLUSH)).notes()).anyMatch(note -> note.contains("after-flush"));
        assertThat(afterFlush(sender.formatted(""), reader.formatted("", flush)))
                .isEqualTo(OK);
        assertThat(afterFlush(sender.formatted(""), reader.formatted(flush, "")))
                .isEqualTo(RACE);
        assertThat(afterFlush(sender.formatted(""), reader.formatted("", "fence;")))
                .isEqualTo(RACE);
        assertThat(afterFlush(sender.formatted("get: {at: 1, from: b, into: b};"), reader.formatted("", "")))
                .isEqualTo(OK);
        assertThat(afterFlush("0 | put: {to: 1, from: x, into: y, signal: s}", reader.formatted("", "")))
                .isEqualTo(OK);
    }

    private static Status afterFlush(String... lanes) {
        return verdict(study(RC, lanes).with(AFTER_FLUSH));
    }

    @Test
    void flushingTheNicTakesItsLatency() {
        Study study = study(RC, "0 | fence: {nic: true}; fence").with("cluster.nic.latency=3us");
        assertThat(new Simulator().evaluate(Programs.plan(study)).rows().get(0).get(Columns.TIME_US))
                .isEqualTo(3.0);
    }
}
