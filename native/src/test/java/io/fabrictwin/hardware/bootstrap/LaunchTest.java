package io.fabrictwin.hardware.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaunchTest {
    @Test
    void aBatchScriptIsAloneButItsStepsAreNot() {
        assertThat(Launch.of(Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "16", "SLURM_JOB_ID", "7")))
                .isEmpty();
        assertThat(Launch.of(Map.of("SLURM_PROCID", "0", "SLURM_STEP_NUM_TASKS", "1")))
                .isEmpty();
        assertThat(Launch.of(Map.of(
                        "SLURM_PROCID", "3", "SLURM_STEP_NUM_TASKS", "16", "SLURM_JOB_ID", "7", "SLURM_STEP_ID", "2")))
                .contains(new Launch(3, 16, "7-2", false));
    }

    @Test
    void aStepIsOnOneHostOnlyIfAllItsTasksAre() {
        assertThat(Stream.of("4", "2(x2)", "3,1").map(each -> Launch.of(Map.of(
                                "SLURM_PROCID", "0", "SLURM_STEP_NUM_TASKS", "4", "SLURM_STEP_TASKS_PER_NODE", each))
                        .orElseThrow()
                        .oneHost()))
                .containsExactly(true, false, false);
    }

    @Test
    void mpirunWinsInsideAnAllocation() {
        assertThat(Launch.of(Map.of(
                        "SLURM_PROCID",
                        "0",
                        "SLURM_STEP_NUM_TASKS",
                        "2",
                        "OMPI_COMM_WORLD_RANK",
                        "5",
                        "OMPI_COMM_WORLD_SIZE",
                        "8",
                        "PMIX_NAMESPACE",
                        "../a@1")))
                .contains(new Launch(5, 8, "a1-", false));
    }
}
