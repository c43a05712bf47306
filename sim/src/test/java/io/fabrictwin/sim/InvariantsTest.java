package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.timed.Timing;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** What holds for every plan. */
class InvariantsTest {
    @Property(tries = 100, seed = "2", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void noResourceCarriesMoreThanItsRate(@ForAll long seed) {
        RandomStudy study = new RandomStudy(seed);
        Plan plan = study.plan("workload.rounds=1");
        Timing pass = Plans.pass(plan, false);
        Timing.OfJob job = pass.jobs().get(0);
        double seconds = (double) job.path().end() / Time.SECOND;
        Fabric fabric = plan.fabric();
        Map<String, Double> rates =
                IntStream.range(0, fabric.size()).boxed().collect(Collectors.toMap(fabric::name, fabric::rate));
        for (Row row : pass.telemetry().counters()) {
            Double rate = rates.get(row.get(Telemetry.RESOURCE));
            if (rate != null && job.status() == Status.OK && job.rounds().size() == 1) {
                assertThat((double) row.get(Telemetry.PAYLOAD_BYTES))
                        .as("%s in %s", row, study)
                        .isLessThanOrEqualTo(rate * seconds * 1.0001);
            }
        }
    }

    @Property(tries = 100, seed = "3", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void everyByteThatIsPostedLeavesOnePortAndEntersAnother(@ForAll long seed) {
        RandomStudy study = new RandomStudy(seed);
        Plan plan = study.plan("workload.rounds=1");
        Timing pass = Plans.pass(plan, true);
        Timing.OfJob job = pass.jobs().get(0);
        if (job.status() == Status.OK
                && job.rounds().size() == 1
                && pass.notes().isEmpty()) {
            long posted = posted(plan, true);
            assertThat(atPorts(pass, "/tx")).as("%s", study).isEqualTo(posted);
            assertThat(atPorts(pass, "/rx")).as("%s", study).isEqualTo(posted);
            assertThat(job.wireBytes()).as("%s", study).isGreaterThanOrEqualTo(posted(plan, false));
        }
    }

    @Property(tries = 100, seed = "4", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void theCriticalPathAddsUpToTheWholeTime(@ForAll long seed) {
        RandomStudy study = new RandomStudy(seed);
        CriticalPath folded = Plans.pass(study.plan(), true).jobs().get(0).path();
        CriticalPath whole = Plans.pass(study.plan(), false).jobs().get(0).path();
        assertThat(Arrays.stream(Cause.values()).mapToLong(whole::spent).sum())
                .as("%s", study)
                .isEqualTo(whole.end());
        assertThat(Arrays.stream(Cause.values()).mapToLong(folded::spent).sum())
                .as("%s", study)
                .isEqualTo(folded.end());
        assertThat(folded.end()).as("%s", study).isCloseTo(whole.end(), withinPercentage(2));
    }

    @Property(tries = 40, seed = "5", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void aSeedRepeatsItsOutput(@ForAll long seed) {
        RandomStudy study = new RandomStudy(seed);
        String[] noise = {"seed=" + seed, "workload.jitter=20%", "workload.straggler.delay=3us", "workload.rounds=2"};
        assertThat(Plans.simulate(study.plan(noise))).as("%s", study).isEqualTo(Plans.simulate(study.plan(noise)));
    }

    @Test
    void anotherSeedGivesOtherJitter() {
        String put = "kind: gin-put, bytes: 4KiB, jitter: 50%";
        assertThat(Plans.micros(Plans.ideal(put, "seed=1"))).isNotEqualTo(Plans.micros(Plans.ideal(put, "seed=2")));
    }

    private static long atPorts(Timing pass, String way) {
        return pass.telemetry().counters().stream()
                .filter(row -> row.get(Telemetry.RESOURCE).endsWith("/port" + way))
                .mapToLong(row -> row.get(Telemetry.PAYLOAD_BYTES))
                .sum();
    }

    /** A flush reads through the rank's own port, but not over the wire. */
    private static long posted(Plan plan, boolean loopback) {
        Op op = new Op();
        long bytes = 0;
        for (int rank = 0; rank < plan.ranks(); rank++) {
            for (Lane lane : plan.lanes(rank)) {
                for (long i = 0; i < lane.script().size(); i++) {
                    lane.script().op(i, op);
                    bytes += (op.kind() == OpKind.PUT || op.kind() == OpKind.GET) && (loopback || op.peer() != rank)
                            ? op.source().bytes()
                            : 0;
                }
            }
        }
        return bytes;
    }
}
