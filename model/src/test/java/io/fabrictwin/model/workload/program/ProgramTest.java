package io.fabrictwin.model.workload.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Studies;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.study.Study;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramTest {
    private static final String HEAD = """
            cluster: {profile: mi355x-pollara, nodes: 2, gpus_per_node: 2}
            workload:
              kind: program
              buffers: {src: 4KiB, dst: 4KiB}
              lanes:
                - rank: all
                  ops:
            """;

    private static final String EVERY_OP = HEAD + """
                    - write: src
                    - read: {buffer: src, at: self, offset: 16, bytes: 32}
                    - notify: {to: self, signal: s, relaxed: true}
                    - repeat:
                        times: 2
                        ops:
                          - put: {to: others, from: src, into: dst, bytes: 64, into_offset: self, signal: s, aggregate: true}
                          - get: {at: prev, from: src, into: dst, counter: c, context: 1}
                          - flush: {context: 0}
                          - wait: {signal: s, count: others, exact: false}
                    - for: {k: 2}
                      do:
                        - {if: k % 2 == rank, then: [{set: {signal: s, value: k}}], else: [{fence: {nic: true}}]}
                        - write: {buffer: src, tag: k + 1, offset: k * 8, bytes: 8}
                        - poll: {buffer: src, tag: 1}
                    - compute: 5us
                    - free: dst
            """;

    private static Plan plan(String yaml) {
        return Studies.of(yaml).points().get(0).plan();
    }

    private static List<String> ops(int rank, String... ops) {
        Plan plan = plan(
                HEAD + Arrays.stream(ops).map(op -> "        - " + op + "\n").collect(Collectors.joining()));
        Lane lane = plan.lanes(rank).get(0);
        return LongStream.range(0, lane.script().size())
                .mapToObj(index -> {
                    Op op = new Op();
                    lane.script().op(index, op);
                    return new Explanations(plan).describe(op);
                })
                .toList();
    }

    @Test
    void peersAreCountedFromTheRankThatRuns() {
        assertThat(ops(3, "put: {to: next, signal: s}", "put: {to: prev, signal: s}", "put: {to: others, signal: s}"))
                .extracting(op -> op.replaceAll("\\D", ""))
                .containsExactly("0", "2", "0", "1", "2");
    }

    @Test
    void waitsAddUpThroughNestedRepeats() {
        assertThat(ops(
                        0,
                        "wait: {signal: s}",
                        "repeat: {times: 2, ops: [{wait: {signal: s, count: 10}}, {repeat: {times: 2, ops: [{wait: {signal: s}}]}}]}",
                        "repeat: {times: 0, ops: [{wait: {signal: s}}]}",
                        "wait: {signal: s, count: others}",
                        "wait: {counter: s}"))
                .extracting(op -> op.replaceAll("\\D", ""))
                .containsExactly("1", "11", "12", "13", "23", "24", "25", "28", "1");
    }

    @Test
    void anOffsetCanBeARanksSlot() {
        assertThat(ops(1, "put: {to: 2, from: src, into: dst, from_offset: peer, into_offset: self}"))
                .containsExactly("puts rank 1's src[2048..3072) into rank 2's dst[1024..2048)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 + 2 * 3 - 4                | 3
            (rank - 4) % ranks           | 3
            -7 / 2 + 5                   | 1
            2 - 1 - 1                    | 0
            node(rank) + node(1)         | 1
            not rank == 3 or 1 and 2 > 1 | 1
            rank != 3 and 1 / 0          | 0
            next + prev + others + 1_000 | 1005
            """)
    void expressionsFollowPythonsRules(String expression, long value) {
        assertThat(ops(3, "{if: rank == 3, then: [{wait: {signal: s, equals: " + expression + "}}]}"))
                .containsExactly("waits for signal s to equal " + value);
    }

    @Test
    void loopsNestAndCountedWaitsAddUpThroughThem() {
        assertThat(ops(
                        0,
                        "repeat: {times: 2, ops: [{for: {i: 3, j: i}, do: [{wait: {signal: s, count: 10 * i + j}},"
                                + " {if: j == 1, then: [{wait: {signal: s, at_least: 5}}]}]}]}"))
                .extracting(op -> op.replaceAll("\\D", ""))
                .containsExactly("10", "30", "51", "5", "61", "81", "102", "5");
    }

    @Test
    void paramsShapeArraysAndLanes() {
        Study study = Studies.of("""
                cluster: {profile: mi355x-pollara, nodes: 1, gpus_per_node: 2}
                workload:
                  kind: program
                  params: {sets: 2, lanes: sets + 1}
                  buffers: {inbox: {each: sets * 1KiB, shape: [sets, lanes]}}
                  lanes:
                    - {rank: ranks - 1, name: warp, for: {e: lanes}, ops: [{read: {buffer: "inbox[1, e]", offset: e * 256}}]}
                """);
        Plan plan = study.with("workload.params.sets=3").points().get(0).plan();
        assertThat(plan.lanes(0)).isEmpty();
        assertThat(plan.lanes(1)).hasSize(4).last().satisfies(lane -> {
            assertThat(lane.name()).isEqualTo("warp (e = 3)");
            assertThat(new Explanations(plan).describe(lane, 0))
                    .isEqualTo("reads rank 1's inbox[1, 3][768..3072) [line 7, e = 3]");
        });
        assertThatThrownBy(() ->
                        study.with("workload.params.sets=1").points().get(0).plan())
                .hasMessageContainingAll("s.yaml:7", "inbox[1, 0], outside the shape [1, 2]", "on rank 1, e = 0");
        assertThatThrownBy(() ->
                        study.with("workload.params.set=3").points().get(0).plan())
                .hasMessageContainingAll("no expression uses the param 'set'", "'sets'");
    }

    @Test
    void aLoopThatIgnoresItsIndexIsNeverUnrolled() {
        assertThat(plan(HEAD + "        - {for: {k: 1e15}, do: [{write: src}]}")
                        .lanes(0)
                        .get(0)
                        .script()
                        .size())
                .isEqualTo(1_000_000_000_000_000L);
    }

    @Test
    void aMisspeltSignalGetsANote() {
        assertThat(plan(HEAD + "        - put: {to: 1, signal: ready}\n        - wait: {signal: raedy}\n")
                        .notes())
                .anyMatch(note -> note.contains("s.yaml:9") && note.contains("no op raises signal raedy"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            wirte: src                                         | 'write'
            write: scr                                         | 'src'
            write:src                                          | space after the colon
            write                                              | no value
            put: {to: 4}                                       | from 0 to 3
            put: {to: left}                                    | next, prev, others
            put: {from: src, into: dst}                        | 'to' is missing
            put: {to: 1, singal: s}                            | 'signal'
            put: {to: 1, bytes: 8}                             | add 'from' and 'into'
            put: {to: 1, from: src, into: dst, into_offset: 1} | reaches byte 4,097
            put: {to: 1, context: -1}                          | context
            get: {at: 1}                                       | 'from' and 'into' are missing
            notify: {to: 2, signal: s}                         | different nodes
            notify: {to: self}                                 | 'signal' is missing
            wait: {signal: s, counter: c}                      | either
            wait: {signal: s, count: -1}                       | negative
            wait: s                                            | mapping
            wait: {signal: s, equals: 1, count: 1}             | only one of
            wait: {signal: 's[rank]'}                          | declare its shape
            set: {signal: s}                                   | 'value' is missing
            put: {to: 1, value: 1}                             | add 'signal'
            put: {to: 1, tag: 1}                               | rides in the data
            poll: {buffer: src}                                | 'tag' is missing
            read: 'src[0]'                                     | not an array
            read: {buffer: src[0]}                             | needs quotes
            put: {to: rank + 1}                                | no rank 4; pick one from 0 to 3
            put: {to: 1 / (2 - rank)}                          | divides by 0; change its numbers (on rank 2)
            put: {to: 9223372036854775807 + 1}                 | passes 2^63
            put: {to: (1}                                      | ends where ')' should come
            put: {to: System.exit(1)}                          | not a param or a loop index
            compute: 5 * rank                                  | no unit
            {if: rank = 0, then: []}                           | where an operator
            {if: 0 < rank < 2, then: []}                       | join them with 'and'
            {if: rank}                                         | 'then' is missing
            {for: 3, do: []}                                   | name an index
            {for: {rank: 3}, do: []}                           | taken already
            {for: {k: 3, j: 2}, do: [{put: {to: k + 2 * j}}]}  | (on rank 0, k = 2, j = 1)
            {for: {k: 1e12}, do: [{compute: k * 1ns}]}         | limit of 20,000,000
            wait: {signal: dst}                                | both a buffer and a signal
            put: {to: 1, signal: src}                          | both a buffer and a signal
            compute: 5                                         | us
            repeat: {ops: []}                                  | 'times' is missing
            {write: src, read: src}                            | start each op with a dash
            """)
    void aBadOpIsRefusedWithItsLineAndTheMend(String op, String mend) {
        assertThatThrownBy(() -> ops(0, op))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("s.yaml:8")
                .hasMessageContaining(mend);
    }

    @Test
    void aDamagedProgramIsRefusedOrStaysInsideItsBuffers() {
        String[] words = {
            "",
            "0",
            "3",
            "-1",
            "4",
            "1.5",
            "4095",
            "9223372036854775807",
            "99999999999999999999",
            "all",
            "self",
            "peer",
            "others",
            "src",
            "s",
            "true",
            "[]",
            "{}",
            "[0, 1]",
            "{to: 1}",
            "~",
            "8EiB",
            "1PiB",
            "put",
            "wait",
            "repeat",
            "ops",
            "\"é\\n\""
        };
        List<MatchResult> tokens = Pattern.compile("\\w+")
                .matcher(EVERY_OP)
                .results()
                .filter(token -> token.start() > EVERY_OP.indexOf("buffers"))
                .toList();
        SplittableRandom random = new SplittableRandom(3);
        int accepted = 0;
        for (int trial = 0; trial < 1000; trial++) {
            StringBuilder yaml = new StringBuilder(EVERY_OP);
            random.ints(random.nextInt(1, 3), 0, tokens.size())
                    .boxed()
                    .distinct()
                    .sorted(Comparator.reverseOrder())
                    .map(tokens::get)
                    .forEach(token -> yaml.replace(token.start(), token.end(), words[random.nextInt(words.length)]));
            try {
                assertWellFormed(plan(yaml.toString()));
                accepted++;
            } catch (BadInputException e) {
                assertThat(e.getMessage()).as(yaml.toString()).startsWith("s.yaml");
            }
        }
        assertThat(accepted).isBetween(20, 700);
    }

    private static void assertWellFormed(Plan plan) {
        Op op = new Op();
        for (int rank = 0; rank < plan.ranks(); rank++) {
            for (Lane lane : plan.lanes(rank)) {
                for (long index = 0; index < Math.min(50, lane.script().size()); index++) {
                    lane.script().op(index, op);
                    assertThat(op.peer()).isBetween(Op.NONE, plan.ranks() - 1);

                    for (Range range : List.of(op.source(), op.target())) {
                        if (!range.isEmpty()) {
                            assertThat(range.offset())
                                    .isBetween(
                                            0L,
                                            plan.buffers().get(range.buffer()).bytes(range.rank()) - range.extent());
                        }
                    }
                }
            }
        }
    }
}
