package io.fabrictwin.reports;

import static io.fabrictwin.reports.Runs.checked;
import static io.fabrictwin.reports.Runs.madeUp;
import static io.fabrictwin.reports.Runs.point;
import static io.fabrictwin.reports.Runs.simulated;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConclusionTest {
    private static final long MIB = 1 << 20;

    @Test
    void theGinCaseNamesTheGainAndTheLimitThatMoves() {
        assertThat(headline(simulated("gin-udma")))
                .matches(
                        "“ib-cast-new”.*per-context.*: \\+5\\d% bandwidth over “ib-cast-old” at 64 MiB .*from pipeline to port\\.");
    }

    @Test
    void withOneContextItClaimsNoGainForTheIds() {
        assertThat(Report.of(List.of(simulated("gin-udma", "workload.contexts=1")))
                        .conclusion())
                .anyMatch(sentence -> sentence.startsWith("“ib-cast-new” is as fast as “ib-cast-old”"))
                .noneMatch(sentence -> sentence.contains("to port"));
    }

    @Test
    void theDoorbellCaseSaysWhoHangsWhereAndClaimsAProofOnlyWithOne() {
        String faults =
                " at every point: “drop” hangs everywhere; “post” hangs at ending = flush; “flush-rings” hangs at ending = empty-put or two-empty-puts.";

        assertThat(headline(simulated("efa-doorbell"))).isEqualTo("Only “both” runs without fault" + faults);
        assertThat(headline(simulated("efa-doorbell"), checked("efa-doorbell")))
                .isEqualTo("Only “both” is proved safe" + faults);
    }

    @Test
    void theBarrierCaseNamesTheFastestSafeGuard() {
        assertThat(headline(simulated("custom-collectives"), checked("custom-collectives")))
                .matches(
                        "“hold-inputs” is the fastest arm that is proved safe: “end-sync” takes 1\\.\\d+ µs.* longer; “no-guard” races everywhere\\.");
        String inPlace = "workload.input_reuse=in-place";
        assertThat(headline(simulated("custom-collectives", inPlace), checked("custom-collectives", inPlace)))
                .startsWith("Only “end-sync” is proved safe");
    }

    @Test
    void aCheckOfAnotherStudyProvesNothingAboutThisOne() {
        assertThat(headline(
                        simulated("custom-collectives", "workload.input_reuse=in-place"),
                        checked("custom-collectives")))
                .doesNotContain("“hold-inputs” is");
        assertThat(headline(simulated("custom-collectives", "policy.input_guard=none"), checked("custom-collectives")))
                .contains("“hold-inputs, run 2”")
                .doesNotContain("“hold-inputs”");
    }

    @Test
    void aSweptPolicyIsComparedLikeArms() {
        Study study = Study.load(Runs.EXAMPLES.resolve("gin-udma.yaml"))
                .onlyArms(List.of("ib-cast-new"))
                .with(
                        "policy.channel_ids=[shared-zero,per-context]",
                        "workload.contexts=[1,4]",
                        "workload.bytes=64MiB");

        assertThat(Report.of(List.of(Runs.of(study, new Simulator()))).conclusion())
                .satisfies(
                        sentences -> assertThat(sentences.get(0))
                                .matches(
                                        "“channel_ids = per-context” is .* faster than “channel_ids = shared-zero” at contexts = 4.*"))
                .anyMatch(sentence -> sentence.endsWith("but nothing at contexts = 1."));
    }

    @Test
    void aBaselineIsComparedArmByArm() {
        Run before = madeUp("sim", List.of(point("a", MIB, 100), point("b", MIB, 400)));
        Run after = madeUp("sim", List.of(point("a", MIB, 100), point("b", MIB, 100)));

        assertThat(Report.of(List.of(after)).against(before).conclusion().get(0))
                .isEqualTo("“b” is 4 times as fast as its baseline (100 µs against 400 µs).");
    }

    @Test
    void aLossElsewhereInTheSweepIsNotHidden() {
        Run run = madeUp(
                "sim",
                List.of(
                        point("old", MIB, 10),
                        point("old", 8 * MIB, 90),
                        point("new", MIB, 15),
                        point("new", 8 * MIB, 60)));

        assertThat(Report.of(List.of(run)).conclusion())
                .satisfies(sentences -> assertThat(sentences.get(0)).contains("+50% bandwidth over “old” at 8 MiB"))
                .anyMatch(sentence -> sentence.contains("loses at 1, taking 50% longer at 1 MiB"));
    }

    @Test
    void aFastArmThatFailsNeverLeads() {
        PointResult racing = point(
                Row.EMPTY.with(Columns.ARM, "fast"),
                Row.EMPTY.with(Columns.STATUS, Status.RACE).with(Columns.TIME_US, 1.0));

        assertThat(headline(madeUp("sim", List.of(point("slow", MIB, 9), racing))))
                .isEqualTo("Only “slow” runs without fault: “fast” races.");
    }

    @Test
    void measuredRowsAreSetAgainstTheSimulatedOnes() {
        Run twin = madeUp("sim", List.of(point("a", MIB, 110), point("a", 2 * MIB, 200)));
        Run measured = madeUp("imported", List.of(point("a", MIB, 100), point("a", 2 * MIB, 200)));

        assertThat(Report.of(List.of(twin, measured)).conclusion())
                .anyMatch(sentence -> sentence.contains("2 points: median error 5.0%, worst 10.0%"));
    }

    private static String headline(Run... runs) {
        return Report.of(List.of(runs)).conclusion().get(0);
    }
}
