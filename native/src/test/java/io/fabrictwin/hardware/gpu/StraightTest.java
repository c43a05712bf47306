package io.fabrictwin.hardware.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StraightTest {
    private static List<Integer> straightKernelsByRank(String settings, boolean logs) {
        Program program = Program.of(new Survey(Plans.collective(settings), Duration.ofSeconds(1)), 3, logs);
        return program.queues().stream()
                .map(queue -> (int) queue.kernels().stream()
                        .filter(kernel -> Straight.of(queue.rank(), kernel)
                                .filter(straight -> kernel.length() > 2)
                                .isPresent())
                        .count())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "workload.op=all-gather workload.bytes=28KiB",
                "workload.op=reduce-scatter policy.input_guard=none",
                "workload.algorithm=one-stage workload.bytes=1MiB workload.max_blocks=80",
                "workload.algorithm=two-stage workload.bytes=1MiB cluster.gpus_per_node=8",
                "workload.inputs=staged cluster.gpus_per_node=6"
            })
    void everyCallOfAPlainCollectiveIsStraightWhetherCheckedOrTimed(String settings) {
        assertThat(straightKernelsByRank(settings, false)).containsOnly(3);
        assertThat(straightKernelsByRank(settings, true)).containsOnly(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"workload.op=all-reduce-rmsnorm", "workload.algorithm=two-stage workload.bytes=4112"})
    void anEpilogueOrARemainderNeedsTheInterpreter(String settings) {
        assertThat(straightKernelsByRank(settings, false)).containsOnly(0);
    }

    @Test
    void onlyTheStragglerIsInterpreted() {
        assertThat(straightKernelsByRank("workload.straggler.delay=1us workload.straggler.rank=2", false))
                .containsExactly(3, 3, 0, 3);
    }
}
