package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.check.Checker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code run} swaps the library's costs for its own, and nothing else: a proof is of the ops that it executes. */
class OnePlanTest {
    private static final int OPS_A_LANE = 16;

    static List<Path> examples() throws IOException {
        try (Stream<Path> files = Files.list(Cli.ROOT.resolve("examples"))) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void checkAndRunSeeTheSameOps(Path example) {
        Point point = Study.load(example).points().get(0).with("env.NCCL_MAX_NCHANNELS", "1");
        assertThat(ops(point.with("policy.poster", "executor").plan()))
                .isNotEmpty()
                .isEqualTo(ops(point.plan()));
    }

    @Test
    void aStepWithTooManyCallsToListIsAnsweredAtOnce() {
        Plan plan = Study.load(Cli.example("step.yaml")).points().get(0).plan();
        assertThat(new Checker().evaluate(plan).status()).isEqualTo(Status.UNKNOWN);
        assertThatThrownBy(() -> plan.lanes(0))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("NCCL_MAX_NCHANNELS");
    }

    /** Every lane's length, and ops from all along it, on the first rank and the last. Overheads are costs, not work. */
    private static List<String> ops(Plan plan) {
        Explanations words = new Explanations(plan);
        List<String> ops = new ArrayList<>();
        for (int rank : new int[] {0, plan.ranks() - 1}) {
            for (Lane lane : plan.lanes(rank)) {
                long size = lane.script().size();
                ops.add(lane.name() + " has " + size);
                for (long index = 0; index < size; index += 1 + size / OPS_A_LANE) {
                    Op op = new Op();
                    lane.script().op(index, op);
                    ops.add(op.isOverhead() ? "overhead" : words.describe(op));
                }
            }
        }
        return ops;
    }
}
