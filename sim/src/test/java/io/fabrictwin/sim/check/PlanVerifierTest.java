package io.fabrictwin.sim.check;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.sim.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Wrong plans from the Java API. Rank 0 of two nodes of eight runs the op, with one 4 KiB buffer, flag and context. */
class PlanVerifierTest {
    private static final long GIB = 1 << 30;

    private static Arguments wrong(String message, Consumer<Op> op) {
        return arguments(message, op);
    }

    static Stream<Arguments> ops() {
        return Stream.of(
                wrong("which has 4,096", op -> op.put(0, 8).from(0, 0, 0, GIB).into(8, 0, 0, GIB)),
                wrong("from offset 4,090", op -> op.write().into(1, 0, 4090, 8)),
                wrong("which has 4,096", op -> op.write().into(1, 0, Long.MAX_VALUE, 8)),
                wrong("negative", op -> op.read().from(0, 0, -8, 8)),
                wrong(
                        "from offset 4,096",
                        op -> op.read().legs(3).from(0, 0, 0, 8).source().perLeg(1, 2048)),
                wrong("another node", op -> op.copy().from(0, 0, 0, 8).into(8, 0, 0, 8)),
                wrong("another node", op -> op.notify(4, 0).legs(5)),
                wrong("must be on rank 8", op -> op.put(0, 8).from(0, 0, 0, 16).into(9, 0, 0, 16)),
                wrong("must be on rank 0", op -> op.get(0, 8).from(8, 0, 0, 16).into(1, 0, 0, 16)),
                wrong("make them equal", op -> op.put(0, 8).from(0, 0, 0, 4096).into(8, 0, 0, 16)),
                wrong("make them equal", op -> op.copy().from(0, 0, 0, 8).into(1, 0, 0, 16)),
                wrong("it has no target", op -> op.copy().from(0, 0, 0, 8)),
                wrong("no rank 16", op -> op.put(0, 16)),
                wrong("no buffer 1", op -> op.read().from(0, 1, 0, 8)),
                wrong("no flag 1", op -> op.await(0, 1).legs(2)),
                wrong("no flag 7", op -> op.put(0, 8).counter(7)),
                wrong("no context 1", op -> op.flush(1)),
                wrong("only that rank", op -> op.free(1, 0)),
                wrong("0 or more", op -> op.compute(-1)),
                wrong("first has 1 and second has 0", Op::join));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("ops")
    void bothEnginesRefuseAWrongOp(String message, Consumer<Op> op) {
        Workload workload = Workload.of("wrong", (settings, plan) -> {
            int job = plan.job(Job.of(plan.ranks(), 0));
            plan.buffer("data", 4096);
            plan.flag("signal s");
            plan.ginContext();
            plan.lanes(rank -> rank > 0
                    ? List.of()
                    : List.of(Lane.of("first", job, Script.of(op)), Lane.of("second", job, Script.of(Op::skip))));
        });
        Point point = Study.parse(
                        "cluster: {profile: mi355x-pollara, nodes: 2}\nworkload: {kind: wrong}",
                        Path.of("wrong.yaml"),
                        workload)
                .points()
                .get(0);
        for (Engine engine : List.of(new Checker(), new Simulator())) {
            assertThatThrownBy(() -> point.evaluate(engine))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("rank 0 first, op 0", message);
        }
    }
}
