package io.fabrictwin.validation.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.validation.Logs;
import io.fabrictwin.validation.measured.Measurements;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunMatcherTest {
    private static final int SIZES = 24;

    private static Measurements table(IntToDoubleFunction factor) {
        return Logs.read(IntStream.range(0, SIZES)
                .mapToObj(i -> (1024L << i) + "," + (20 + (1024L << i) / 1e5) * factor.applyAsDouble(i))
                .collect(Collectors.joining("\n", "bytes,time_us\n", "\n")));
    }

    private static Measurements noisy(Random random, IntToDoubleFunction factor) {
        return table(i -> factor.applyAsDouble(i) * Math.exp(0.02 * random.nextGaussian()));
    }

    private static RunChange match(Measurements before, Measurements after, double tolerance) {
        return RunMatcher.match(before, after, tolerance, "a and b");
    }

    private static RunChange match(String before, String after) {
        return match(Logs.read(before), Logs.read(after), 5);
    }

    @ParameterizedTest
    @CsvSource({"1.05, SAME", "1.051, SLOWER", "0.9, FASTER"})
    void withoutNoiseTheToleranceAloneDecides(double factor, PointChange.Verdict verdict) {
        RunChange change = match(table(i -> 1), table(i -> i == 9 ? factor : 1), 5);
        assertThat(change.points().get(9).verdict()).isEqualTo(verdict);
        assertThat(change.regresses()).isEqualTo(verdict == PointChange.Verdict.SLOWER);
    }

    @Test
    void noiseRarelyRaisesAnAlarmAndRarelyHidesALoss() {
        Random random = new Random(1);
        ToIntFunction<IntToDoubleFunction> alarms = factor -> (int) IntStream.range(0, 200)
                .filter(trial ->
                        match(noisy(random, i -> 1), noisy(random, factor), 5).regresses())
                .count();
        assertThat(alarms.applyAsInt(i -> 1)).isLessThanOrEqualTo(6);
        assertThat(alarms.applyAsInt(i -> i >= 16 ? 1.08 : 1)).isGreaterThanOrEqualTo(180);
        assertThat(alarms.applyAsInt(i -> i == 5 ? 1.25 : 1)).isGreaterThanOrEqualTo(198);
    }

    @Test
    void noisySmallSizesDoNotExcuseALossAtQuietLargeOnes() {
        Random random = new Random(3);
        Measurements after = table(i -> i > 19 ? 1.07 : Math.exp((i < 13 ? 0.06 : 0.002) * random.nextGaussian()));
        assertThat(match(table(i -> 1), after, 5).points().get(SIZES - 1).verdict())
                .isEqualTo(PointChange.Verdict.SLOWER);
    }

    @Test
    void aJaggedChangeBetweenQuietRunsIsNotNoise() {
        assertThat(match(table(i -> 1), table(i -> i < 7 ? 1 : i % 2 == 0 ? 1.02 : 1.08), 5)
                        .noise()
                        .deviation())
                .isZero();
    }

    @Test
    void noiseExcusesNoMoreThanThreeTolerances() {
        Random random = new Random(2);
        assertThat(match(noisy(random, i -> 1), noisy(random, i -> 1), 0.5).regresses())
                .isTrue();
    }

    @Test
    void repeatsCountByTheirMedianAndTheirRange() {
        PointChange point = match("bytes,time_us\n8,90\n8,100\n8,110\n", "bytes,time_us\n8,108\n")
                .points()
                .get(0);
        assertThat(point.changePercent()).isCloseTo(8, within(1e-9));
        assertThat(point.allowedPercent()).isCloseTo(10, within(1e-9));
    }

    @Test
    void aSettingThatChangedIsNamedAndDoesNotKeepPointsApart() {
        RunChange change =
                match("env.NCCL_ALGO,bytes,time_us\nRing,8,10\n", "env.NCCL_ALGO,bytes,gb_per_s\nTree,8,0.0004\n");
        assertThat(change.sentences())
                .containsExactly(
                        "The later run is slower at 1 of 1 point, by up to 100.0% of the time (8 B).",
                        "The files say that env.NCCL_ALGO is Ring before and Tree after.");
    }

    @Test
    void aNewHangFailsAndALostRowIsNamed() {
        RunChange change = match(
                "bytes,time_us,status\n8,10,ok\n16,10,ok\n32,10,ok\n",
                "bytes,time_us,status\n8,10,ok\n16,,hang\n64,10,ok\n");
        assertThat(change.points())
                .extracting(point -> point.verdict().toString())
                .containsExactly("same", "fails", "missing", "new");
        assertThat(change.regresses()).isTrue();
    }

    @Test
    void runsOfDifferentWorkAreRefused() {
        assertThatThrownBy(() -> match("ranks,bytes,time_us\n8,8,10\n", "ranks,bytes,time_us\n16,8,10\n"))
                .hasMessageContaining("no point in common, since ranks is 8 before and 16 after");
    }
}
