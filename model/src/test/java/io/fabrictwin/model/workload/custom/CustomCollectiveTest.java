package io.fabrictwin.model.workload.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Studies;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CustomCollectiveTest {
    private static Plan plan(String settings) {
        return Studies.of("""
                cluster: {profile: ideal, gpus_per_node: 8}
                workload: {kind: custom-collective, bytes: 28KiB}
                """).with(settings.split(" ")).points().get(0).plan();
    }

    private static String fact(Plan plan, String column) {
        return plan.jobs().get(0).facts().cells().get(column);
    }

    private static void visit(Lane lane, Consumer<Op> visitor) {
        Op op = new Op();
        for (long index = 0; index < lane.script().size(); index++) {
            lane.script().op(index, op);
            visitor.accept(op);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "all-reduce, 4, 163824, 163840",
        "all-reduce, 6, 81904, 81920",
        "all-reduce, 8, 81904, 81920",
        "all-reduce-rmsnorm, 2, 917504, 917520",
        "all-reduce-rmsnorm, 8, 229376, 229392",
        "all-reduce-rmsnorm-fp8, 4, 131072, 131088"
    })
    void theKernelChangesAtTheLibrarysThreshold(String op, int ranks, long last, long next) {
        String settings = "workload.op=" + op + " cluster.gpus_per_node=" + ranks + " workload.bytes=";

        assertThat(fact(plan(settings + last), "algorithm")).isEqualTo("one-stage");
        assertThat(fact(plan(settings + next), "algorithm")).isEqualTo("two-stage");
    }

    @Test
    void twoRanksAlwaysReduceInOneStage() {
        assertThat(fact(plan("cluster.gpus_per_node=2 workload.bytes=64MiB"), "algorithm"))
                .isEqualTo("one-stage");
    }

    @ParameterizedTest
    @CsvSource({
        "workload.op=all-reduce, 28",
        "workload.op=all-gather, 4",
        "workload.op=reduce-scatter workload.bytes=1MiB, 16",
        "workload.algorithm=two-stage, 4",
        "workload.op=all-reduce-rmsnorm workload.hidden_size=1024, 14",
        "workload.bytes=1MiB, 80",
        "workload.bytes=1MiB workload.max_blocks=16, 16",
        "workload.bytes=16, 1"
    })
    void theGridIsTheLibrarys(String settings, int blocks) {
        assertThat(plan(settings).lanes(0)).hasSize(blocks);
    }

    @ParameterizedTest
    @CsvSource({
        "policy.input_guard=none, 1",
        "policy.input_guard=end-sync, 2",
        "policy.input_guard=hold-inputs, 1",
        "policy.input_guard=none workload.algorithm=two-stage, 2",
        "policy.input_guard=end-sync workload.algorithm=two-stage, 2"
    })
    void onlyEndSyncAddsABarrier(String settings, int barriers) {
        List<Long> awaited = new ArrayList<>();

        visit(plan(settings + " workload.rounds=1").lanes(0).get(1), op -> {
            if (op.kind() == OpKind.WAIT) {
                awaited.add((long) op.legs());
            }
        });

        assertThat(awaited).hasSize(barriers).containsOnly(8L);
    }

    @ParameterizedTest
    @CsvSource({
        "policy.input_guard=none, 399",
        "policy.input_guard=end-sync, 399",
        "policy.input_guard=hold-inputs, 0",
        "policy.input_guard=hold-inputs workload.input_reuse=in-place, 399",
        "policy.input_guard=hold-inputs workload.graph_calls=2, 0",
        "policy.input_guard=hold-inputs workload.graph_calls=3, 399",
        "workload.input_reuse=read-only, 0"
    })
    void theAllocatorReusesAnInputUnlessItIsHeld(String settings, String reused) {
        assertThat(fact(plan(settings + " workload.rounds=400"), "reused_inputs"))
                .isEqualTo(reused);
    }

    @Property(tries = 150, seed = "8")
    void aCallWritesEveryByteOfTheOutputOnce(
            @ForAll Operation operation,
            @ForAll @IntRange(min = 1, max = 3) int doublings,
            @ForAll @IntRange(min = 1, max = 6000) int units,
            @ForAll boolean oneStage) {
        int ranks = 1 << doublings;
        Plan plan = plan("workload.rounds=1 workload.op=" + Types.word(operation) + " cluster.gpus_per_node=" + ranks
                + " workload.bytes=" + units * 16 * (operation.isSharded() ? ranks : 1)
                + " workload.algorithm=" + (oneStage ? "one-stage" : "two-stage"));
        int output = plan.buffers().stream().map(Buffer::name).toList().indexOf("output");
        int[] writes = new int[(int) plan.buffers().get(output).bytes(0)];

        plan.lanes(ranks - 1)
                .forEach(lane -> visit(lane, op -> {
                    Range target = op.target();
                    for (int leg = 0;
                            target.buffer() == output && leg < (op.kind() == OpKind.COPY ? op.legs() : 1);
                            leg++) {
                        for (int at = 0; at < target.bytes(); at++) {
                            writes[(int) target.offset(leg) + at]++;
                        }
                    }
                }));

        assertThat(Arrays.stream(writes).distinct()).containsExactly(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cluster.nodes=2 | stays inside one node",
                "cluster.gpus_per_node=3 | no custom all-reduce kernel for 3 ranks",
                "cluster.gpus_per_node=6 workload.op=all-gather | no custom all-gather kernel for 6 ranks",
                "workload.bytes=1000 | such as 1008",
                "workload.bytes=1040 workload.op=reduce-scatter | a multiple of 128",
                "workload.bytes=65MiB | hands the call to RCCL",
                "workload.op=all-reduce-rmsnorm workload.hidden_size=4096 | rows of 4096 do not fit"
            })
    void aShapeThatTheLibraryLacksIsRefusedWithItsMend(String settings, String message) {
        assertThatThrownBy(() -> plan(settings))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aNodeLargerThanTheLibrarysGetsANote() {
        assertThat(plan("cluster.gpus_per_node=64").notes()).anyMatch(note -> note.contains("up to 8 ranks"));
    }
}
