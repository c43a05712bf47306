package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Simulates each benchmark under each cause, to find the one that best tells a cause from its rivals. */
final class TestChooser {
    /** Two times must differ by this ratio before one run of a benchmark can tell which it gave. */
    private static final double APART = 1.1;

    private final Experiments experiments;
    private final List<NextTest> tests;
    private final List<Point> points;

    TestChooser(Experiments experiments, Point healthy) {
        this.experiments = experiments;
        List<NextTest> possible = NextTest.on(healthy.plan().cluster());
        List<Point> all = possible.stream()
                .map(test -> healthy.assigning(test.settings()))
                .toList();
        List<List<Row>> rows = experiments.rows(all, "");
        int[] usable = IntStream.range(0, all.size())
                .filter(i -> time(rows.get(i)).isPresent())
                .toArray();
        tests = Arrays.stream(usable).mapToObj(possible::get).toList();
        points = Arrays.stream(usable).mapToObj(all::get).toList();
    }

    /** The first test that shows the cause at all. Only the tests up to that one are simulated. */
    private Optional<RankedCause.Check> reveal(FaultSetting cause) {
        double[] healthy = times("");
        for (int test = 0; test < tests.size(); test++) {
            double own = time(experiments
                            .rows(List.of(points.get(test)), cause.setting())
                            .get(0))
                    .orElse(healthy[test]);
            if (own >= APART * healthy[test]) {
                return Optional.of(new RankedCause.Check(tests.get(test), healthy[test], own, List.of()));
            }
        }
        return Optional.empty();
    }

    /** The test that parts the cause from the most rivals, and among those by the widest gap. */
    Optional<RankedCause.Check> choose(FaultSetting cause, List<FaultSetting> rivals) {
        Optional<RankedCause.Check> plain = rivals.isEmpty() ? reveal(cause) : Optional.empty();
        if (plain.isPresent()) {
            return plain;
        }
        double[] own = times(cause.setting());
        double[] healthy = times("");
        List<double[]> others = rivals.isEmpty()
                ? List.of(healthy)
                : rivals.stream().map(rival -> times(rival.setting())).toList();
        IntFunction<DoubleStream> gaps =
                test -> others.stream().mapToDouble(other -> Math.abs(Math.log(own[test] / other[test])));
        IntPredicate sees = test -> Math.abs(Math.log(own[test] / healthy[test])) >= Math.log(APART);
        return IntStream.range(0, tests.size())
                .boxed()
                .max(Comparator.comparingLong((Integer test) -> gaps.apply(test)
                                .filter(gap -> gap >= Math.log(APART))
                                .count())
                        .thenComparing(sees::test)
                        .thenComparingDouble(test -> gaps.apply(test)
                                .map(gap -> Math.min(gap, 2 * Math.log(APART)))
                                .sum()))
                .map(test -> new RankedCause.Check(
                        tests.get(test),
                        healthy[test],
                        own[test],
                        IntStream.range(0, rivals.size())
                                .filter(rival ->
                                        Math.abs(Math.log(own[test] / others.get(rival)[test])) < Math.log(APART))
                                .mapToObj(rival -> rivals.get(rival).name())
                                .toList()));
    }

    /** A test that leaves out the faulty part cannot be given its setting, and takes the healthy time. */
    private double[] times(String setting) {
        List<List<Row>> faulty = experiments.rows(points, setting);
        List<List<Row>> healthy = experiments.rows(points, "");
        return IntStream.range(0, points.size())
                .mapToDouble(
                        i -> time(faulty.get(i)).or(() -> time(healthy.get(i))).orElseThrow())
                .toArray();
    }

    private static Optional<Double> time(List<Row> rows) {
        return rows.stream().findFirst().flatMap(row -> row.find(Columns.TIME_US));
    }
}
