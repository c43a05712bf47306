package io.fabrictwin.sim.check;

import static io.fabrictwin.model.result.Status.OK;
import static io.fabrictwin.sim.check.Programs.check;
import static io.fabrictwin.sim.check.Programs.example;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The example kernels are proved with no search, and each brings its known bug back. */
class KernelsTest {
    private static Study kernel(String name) {
        return example("kernels/" + name + ".yaml");
    }

    private static void assertProved(Study study) {
        Outcome outcome = check(study);
        assertThat(outcome.status()).isEqualTo(OK);
        assertThat(outcome.rows().get(0).find(Checker.STATES)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nccl-ll-ring",
                "nccl-simple-ring",
                "deepep-low-latency",
                "two-stage-all-reduce",
                "lamport-all-reduce"
            })
    void isProvedAndSimulated(String name) {
        Study study = kernel(name).with("cluster.gpus_per_node=8");
        assertProved(study);
        assertThat(new Simulator().evaluate(Programs.plan(study)).status()).isEqualTo(OK);
    }

    @ParameterizedTest
    @CsvSource({
        "nccl-ll-ring, workload.params.credits=0, RACE",
        "nccl-ll-ring, workload.params.cleanup=0, RACE",
        "nccl-simple-ring, workload.params.fenced=0, RACE",
        "nccl-simple-ring, workload.params.credits=0, RACE",
        "deepep-low-latency, workload.params.clear_first=0, HANG",
        "deepep-low-latency, cluster.nic.delivery=any-order, RACE",
        "two-stage-all-reduce, workload.params.release=0, RACE",
        "two-stage-all-reduce, workload.params.acquire=0, RACE",
        "lamport-all-reduce, workload.params.sets=2, RACE"
    })
    void hasItsBug(String name, String setting, Status status) {
        assertThat(new Checker(new Bounds(100_000, 1))
                        .evaluate(Programs.plan(kernel(name).with(setting)))
                        .status())
                .isEqualTo(status);
    }

    @Test
    void flagsThatAreSetAndClearedNeedNoSearch() {
        Study dispatch = example("programs/dispatch-two-sets.ok.yaml").with("workload.params.experts=1");
        assertProved(dispatch.with("cluster.nodes=8"));
        assertThat(check(dispatch.with("workload.params.sets=1"))
                        .findings()
                        .get(0)
                        .summary())
                .startsWith("two accesses collide")
                .containsPattern("inbox\\[0, 0, \\d+\\].*\\[line \\d+, e = 0, k = \\d, p = \\d+\\]");
    }

    @Test
    void theBoundOnOpsHoldsForEachIndependentPart() {
        Study study = kernel("deepep-low-latency");
        long ops = check(study).rows().get(0).get(Checker.OPS);
        assertThat(new Checker(new Bounds(ops / 4, 1))
                        .evaluate(Programs.plan(study))
                        .status())
                .isEqualTo(OK);
        assertThat(new Checker(new Bounds(ops / 4 - 1, 1))
                        .evaluate(Programs.plan(study))
                        .status())
                .isEqualTo(Status.UNKNOWN);
    }
}
