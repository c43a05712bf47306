package io.fabrictwin.exec.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final String RING = """
            cluster: {profile: ideal, nodes: 256}
            workload: {kind: collective, bytes: 1GiB}
            """;

    @Test
    void theSimulatorReportsInsideAPoint() {
        List<Double> shares = new ArrayList<>();
        WorkMeter.watch(shares::add, () -> points(RING, "replications=2").get(0).evaluate(new Simulator(false)));
        assertThat(shares).hasSizeGreaterThan(10).isSorted();
        assertThat(shares.get(0)).isLessThan(0.1);
        assertThat(shares.get(shares.size() - 1)).isGreaterThan(0.85);
    }

    @Test
    void pointsWeighByTheirWork() {
        List<Point> points = points(RING, "cluster.nodes=[2, 3]");
        Semaphore heard = new Semaphore(1);
        List<Double> shares = new ArrayList<>();
        Progress progress = new Progress() {
            @Override
            public void update(int done, int total) {}

            @Override
            public void update(int done, int total, double share) {
                if (done > shares.size()) {
                    shares.add(share);
                    heard.release();
                }
            }
        };
        Function<Point, PointResult> oneAtATime = point -> {
            heard.acquireUninterruptibly();
            return point.evaluate(new Simulator());
        };
        new Sweep(oneAtATime, 1, progress)
                .weighedBy(point -> point == points.get(0) ? 100 : 900)
                .run(points);
        assertThat(shares.get(0)).isCloseTo(0.1, within(1e-3));
        assertThat(shares.get(1)).isCloseTo(1, within(1e-9));
    }

    @Test
    void aPointOfMinutesIsAnnouncedWithItsCause() {
        List<String> log = new ArrayList<>();
        Admission.require(points(RING, "cluster.nodes=[4, 8192]"), new Simulator(false), log::add);
        assertThat(log).singleElement().asString().contains("cluster.nodes=8192", "minutes", "--no-folding");
    }

    @Test
    void compilingReportsEachPoint() {
        List<Double> shares = new ArrayList<>();
        WorkMeter.watch(shares::add, Study.parse(RING, Path.of("s.yaml")).with("cluster.nodes=[2, 3, 4, 5]")::warnings);
        assertThat(shares).containsExactly(0.0, 0.25, 0.5, 0.75);
    }

    @Test
    void aPreparationIsSilentUntilItHasTakenLong() {
        Semaphore halfWay = new Semaphore(0);
        Progress progress = (done, total) -> halfWay.release(done == 2 && total == 4 ? 1 : 0);
        Preparation.watch(progress, 4, Duration.ofDays(1), () -> WorkMeter.part(2, 4, () -> "quick"));
        assertThat(halfWay.availablePermits()).isZero();
        assertThat(Preparation.watch(
                        progress,
                        4,
                        Duration.ZERO,
                        () -> WorkMeter.part(2, 4, () -> {
                            halfWay.acquireUninterruptibly();
                            return "heard";
                        })))
                .isEqualTo("heard");
    }

    @Test
    void theEstimateFollowsTheWorkDone() {
        assertThat(TerminalProgress.estimate(0.25, 60)).isEqualTo(", 25% of the work, about 3 minutes left");
        assertThat(TerminalProgress.estimate(0, 7)).isEqualTo(", 7 s so far");
    }

    private static List<Point> points(String yaml, String setting) {
        return Study.parse(yaml, Path.of("s.yaml")).with(setting).points();
    }
}
