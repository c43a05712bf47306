package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.RecordedStudy;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.validation.fit.Calibrator;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import io.fabrictwin.validation.regression.PointChange;
import io.fabrictwin.validation.regression.RunChange;
import io.fabrictwin.validation.regression.Scatter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Calibrates on the earlier run, fits each single cause to the later one, and ranks them. */
public final class Diagnostician {
    private static final int MOST_POINTS = 16;

    /** Larger sizes take longer to simulate, and only repeat the plateau. */
    private static final long PLATEAU_BYTES = Size.GIB;

    /** The twin is not trusted to give a ratio closer than this, however quiet the runs. */
    private static final double MODEL_ERROR = 0.005;

    /** A cause fits if it leaves no more than this share of the change, or than twice the noise. */
    private static final double UNEXPLAINED = 0.25;

    /** Two fits whose chi-squares differ by less are equally good. */
    private static final double TIE = 6;

    /** Added to the chi-square of a cause that had a severity to adjust, as in Akaike's criterion. */
    private static final double FREE_PARAMETER = 2;

    /** The next test must also part a cause from those that leave less than this many times the best error. */
    private static final double NEAR = 2;

    private static final int MOST_RIVALS = 5;

    private final Engine engine;
    private final Batch batch;
    private final Consumer<String> progress;

    public Diagnostician(Engine engine, Batch batch, Consumer<String> progress) {
        this.engine = engine;
        this.batch = batch;
        this.progress = progress;
    }

    /** A results folder remembers its study, unless it was imported. */
    public static Optional<Study> recordedStudy(Path run) {
        return Optional.of(run.resolve(RunJson.FILE))
                .filter(Files::isRegularFile)
                .map(RunJson::read)
                .filter(record -> !record.engine().equals(Measurements.ENGINE))
                .map(record -> RecordedStudy.of(record.study(), Path.of("the study of " + run.getFileName())));
    }

    /** @param study says what the earlier run's rows do not, the cluster above all */
    public CauseRanking diagnose(RunChange change, Study study) {
        if (change.with(PointChange.Verdict.SLOWER).isEmpty()) {
            return CauseRanking.NOTHING_SLOWER;
        }
        Map<Measurement, PointChange> changes = new LinkedHashMap<>();
        chosen(change).forEach(point -> changes.put(point.before().rows().get(0), point));
        Experiments experiments = new Experiments(engine, batch);
        Pairing pairing =
                Pairing.of(study, new Measurements(List.copyOf(changes.keySet()), List.of(), List.of()), Selection.ALL);
        progress.accept("Calibrating on " + pairing.rows().size() + " points of the earlier run");
        HealthyTwin twin =
                HealthyTwin.of(simulable(pairing, experiments), experiments, new Calibrator(engine, batch, progress));
        List<PointChange> points = twin.rows().stream()
                .map(row -> Objects.requireNonNull(changes.get(row.measurement())))
                .toList();
        double[] wanted = wanted(points, twin, change.noise().deviation());

        Point heaviest = Collections.max(twin.rows(), Comparator.comparingLong(MeasuredPoint::bytes))
                .point();
        List<Suspect> suspects = Suspects.of(
                twin.rows().stream().map(MeasuredPoint::point).toList(),
                heaviest,
                heaviest.evaluate(engine).outcome().telemetry());
        List<CauseFit> fits = fits(suspects, new CauseFitter(experiments, twin.rows(), wanted));
        progress.accept("Choosing the tests that tell the causes apart");
        List<String> notes = new ArrayList<>(List.of(twin.note()));
        pairing.warnings().forEach(warning -> notes.add("Warning: " + warning));
        return new CauseRanking(
                points, ranked(fits, wanted, change.noise(), new TestChooser(experiments, heaviest)), notes);
    }

    /** Points spread over the runs, with the one that slowed most. */
    private static List<PointChange> chosen(RunChange change) {
        List<PointChange> slower = change.with(PointChange.Verdict.SLOWER);
        long largest = Math.max(
                PLATEAU_BYTES,
                4 * slower.stream().mapToLong(PointChange::bytes).min().orElseThrow());
        List<PointChange> usable = change.points().stream()
                .filter(point ->
                        point.isTimedTwice() && point.before().status() == Status.OK && point.bytes() <= largest)
                .toList();
        Set<PointChange> chosen = new HashSet<>(spread(usable, MOST_POINTS));
        usable.stream().max(Comparator.comparingDouble(PointChange::logRatio)).ifPresent(chosen::add);
        return usable.stream().filter(chosen::contains).toList();
    }

    static <T> List<T> spread(List<T> items, int most) {
        return items.size() <= most
                ? items
                : IntStream.range(0, most)
                        .mapToObj(i -> items.get(i * (items.size() - 1) / (most - 1)))
                        .toList();
    }

    private static Pairing simulable(Pairing pairing, Experiments experiments) {
        double[] times = experiments.logTimes(pairing.rows(), "");
        List<MeasuredPoint> timed = IntStream.range(0, times.length)
                .filter(i -> Double.isFinite(times[i])
                        && pairing.rows().get(i).timeUs().isPresent())
                .mapToObj(pairing.rows()::get)
                .toList();
        if (timed.isEmpty()) {
            throw new BadInputException(String.join(", ", pairing.sources())
                    + ": the twin gives no time for these points; “twin validate” on this file says why");
        }
        return pairing.withRows(timed);
    }

    /**
     * How much longer each point took. Where the twin differs from the earlier run by no more than noise, the twin is the
     * better record of a healthy time, so that share of each residual is put back.
     */
    private static double[] wanted(List<PointChange> points, HealthyTwin twin, double noiseOfRatio) {
        double misfit = CauseFitter.rootMeanSquare(twin.residuals().stream().mapToDouble(residual -> residual));
        double share = misfit == 0 ? 0 : Math.min(1, noiseOfRatio * noiseOfRatio / 2 / (misfit * misfit));
        return IntStream.range(0, points.size())
                .mapToDouble(
                        i -> points.get(i).logRatio() + share * twin.residuals().get(i))
                .toArray();
    }

    private List<CauseFit> fits(List<Suspect> suspects, CauseFitter fitter) {
        List<CauseFit> rough = new ArrayList<>();
        for (int i = 0; i < suspects.size(); i++) {
            progress.accept("Trying cause " + (i + 1) + " of " + suspects.size() + ": "
                    + suspects.get(i).name());
            fitter.fit(suspects.get(i)).ifPresent(rough::add);
        }
        progress.accept("Refining the best fits");
        double best = rough.stream().mapToDouble(CauseFit::error).min().orElse(0);
        return rough.stream()
                .map(fit -> fit.error() < 2 * best + 0.05 ? fitter.refine(fit) : fit)
                .toList();
    }

    private static List<RankedCause> ranked(List<CauseFit> fits, double[] wanted, Scatter ofChange, TestChooser tests) {
        if (fits.isEmpty()) {
            return List.of();
        }
        CauseFit best = Collections.min(fits, Comparator.comparingDouble(CauseFit::error));
        // A jagged cause passes for noise in the change, and a wrong fit for noise in what it leaves.
        double noise = Math.min(
                ofChange.deviation(),
                Scatter.of(List.of(IntStream.range(0, wanted.length)
                                .mapToDouble(i -> wanted[i] - best.effects().get(i))
                                .toArray()))
                        .deviation());
        double limit = Math.max(2 * noise, UNEXPLAINED * CauseFitter.rootMeanSquare(Arrays.stream(wanted)));
        double variance = Math.pow(Math.max(best.error(), MODEL_ERROR), 2);
        ToDoubleFunction<CauseFit> chiSquare =
                fit -> wanted.length * (fit.error() * fit.error() - best.error() * best.error()) / variance;
        Function<CauseFit, RankedCause.Fit> verdict = fit -> {
            if (fit.error() > limit) {
                return RankedCause.Fit.DOES_NOT_FIT;
            }
            return chiSquare.applyAsDouble(fit) < TIE ? RankedCause.Fit.FITS : RankedCause.Fit.FITS_WORSE;
        };
        // Rounding lets fits that are really the same keep the suspects' order, in which the commoner comes first.
        List<CauseFit> order = fits.stream()
                .sorted(Comparator.comparing(verdict)
                        .thenComparingDouble(fit ->
                                Math.floor(chiSquare.applyAsDouble(fit) + (fit.severity() > 0 ? FREE_PARAMETER : 0))))
                .toList();
        List<FaultSetting> rivals = order.stream()
                .filter(fit ->
                        verdict.apply(fit) != RankedCause.Fit.DOES_NOT_FIT && fit.error() < NEAR * Math.sqrt(variance))
                .limit(MOST_RIVALS)
                .map(CauseFit::cause)
                .toList();
        return order.stream()
                .map(fit -> new RankedCause(
                        fit.cause(),
                        100 * Math.expm1(fit.error()),
                        verdict.apply(fit),
                        fit.effects().stream()
                                .map(effect -> 100 * Math.expm1(effect))
                                .toList(),
                        tests.choose(
                                fit.cause(),
                                rivals.stream()
                                        .filter(rival -> rivals.contains(fit.cause()) && !rival.equals(fit.cause()))
                                        .toList())))
                .toList();
    }
}
