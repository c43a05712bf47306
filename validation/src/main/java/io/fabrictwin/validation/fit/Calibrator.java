package io.fabrictwin.validation.fit;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.collective.CollectiveKeys;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Fits a profile's parameters to measured rows: bounded, robust least squares on log time. */
public final class Calibrator {
    private static final int MOST_ROWS = 5_000;
    private static final String COMPUTE_EFFICIENCY = "cluster.gpu.compute_efficiency";

    /** The last descent is plain least squares out to this many deviations. */
    private static final double KNEE_DEVIATIONS = 4;
    /** Beyond this a residual is the model's miss, and not noise. */
    private static final double WIDEST_KNEE = 0.1;

    private final Engine engine;
    private final Batch batch;
    private final Consumer<String> progress;

    /** @param progress hears a line before each batch of simulations */
    public Calibrator(Engine engine, Batch batch, Consumer<String> progress) {
        this.engine = engine;
        this.batch = batch;
        this.progress = progress;
    }

    /** @param named the parameters to fit; with none, those that the rows determine */
    public Calibration fit(Pairing measured, List<String> named) {
        boolean oneStep = isOneStep(measured);
        List<String> keys = oneStep && named.isEmpty()
                ? List.of(COMPUTE_EFFICIENCY)
                : named.stream()
                        .map(key ->
                                key.strip().equalsIgnoreCase("workload.compute_efficiency") ? COMPUTE_EFFICIENCY : key)
                        .toList();
        requireOneProfile(measured);
        List<String> warnings = new ArrayList<>();
        Pairing usable = usable(measured, warnings);
        Map<MeasuredPoint, MeasuredPoint> reinterpreted =
                new OtherAlgorithms(rows -> asTheyStand(usable.withRows(rows)), warnings).find(usable);
        UnaryOperator<Pairing> asRun = pairing -> pairing.withRows(pairing.rows().stream()
                .map(row -> reinterpreted.getOrDefault(row, row))
                .toList());
        Pairing all = asRun.apply(usable);
        Candidates candidates = new Candidates(all);
        List<Parameter> parameters = keys.isEmpty() ? candidates.all() : candidates.named(keys);
        Trials trials = new Trials(Thinning.of(all), parameters, engine, batch, progress);
        if (oneStep && parameters.size() == 1) {
            warnings.add("one step sets " + parameters.get(0).key()
                    + ", and nothing is left to judge the fit by, so predictions get no interval");
        } else if (!keys.isEmpty() && parameters.size() >= trials.rows.size()) {
            throw new BadInputException(
                    "--fit: " + parameters.size() + " parameters need more than " + trials.rows.size()
                            + " measured rows, or nothing is left to judge the fit by; fit fewer, or give more rows");
        }
        Findings findings = search(trials, !keys.isEmpty(), warnings);
        Trials everyRow =
                trials.rows.size() == all.rows().size() ? trials : new Trials(all, parameters, engine, batch, progress);
        everyRow.begin("Simulating every row with the fitted values");
        double[] after = everyRow.residuals(findings.costs());
        List<CalibrationSummary.Fitted> fitted = findings.fitted();
        warnings.addAll(review(all, fitted));
        return new Calibration(
                asRun.apply(measured).withWarnings(warnings),
                all.points().get(0).profile().name(),
                findings.evidence(all, after),
                fitted,
                findings.undetermined(!keys.isEmpty()),
                Residuals.summary(everyRow.residuals(everyRow.start())),
                Residuals.summary(after),
                findings.holdOut().orElse(null),
                findings.logsHeldOut(),
                findings.outliers());
    }

    private static Findings search(Trials trials, boolean chosenByUser, List<String> warnings) {
        Descent descent = new Descent(trials);
        trials.begin("Finding the parameters that matter");
        Search.Found found = new Search(trials, descent, chosenByUser).run();
        double[] robust = trials.residuals(found.costs());
        Set<Integer> outliers = Residuals.outliers(robust, found.free().size());
        double knee = KNEE_DEVIATIONS * Residuals.deviation(robust, found.free().size());
        Loss loss = new Loss(Math.min(WIDEST_KNEE, Math.max(Loss.ROBUST_KNEE, knee)), trials.loss.weight())
                .without(outliers);
        double[] costs = descent.from(found.costs(), found.free(), loss);

        trials.begin("Working out the intervals and the hold-out error");
        // Arms and tables' series differ by design, so only logs are held out whole.
        Function<MeasuredPoint, Object> log = row -> List.of(
                row.measurement().source(),
                row.facts().find(Columns.RANKS),
                row.measurement().row().find(Measurement.KIND),
                row.keys().find(Column.text(CollectiveKeys.OP.name())));
        HoldOut holdOut = trials.rows.stream().map(log).distinct().count() > 1
                ? HoldOut.of(trials, costs, found.free(), loss, log)
                : null;
        Optional<String> objection = Objections.unphysical(trials, costs)
                .or(() -> holdOut == null || chosenByUser ? Optional.empty() : Objections.harmful(trials, holdOut));
        if (objection.isPresent()) {
            warnings.add(objection.get() + ". So the profile keeps its starting values");
            return Findings.rejected(trials, holdOut);
        }
        return new Findings(trials, costs, found, outliers, holdOut);
    }

    public JointFit jointFit(Pairing pairing, List<JointFit.Shared> parameters) {
        return new JointFit(pairing, parameters, engine, batch, progress);
    }

    /** Log of simulated ÷ measured for each row, with nothing fitted. */
    public double[] asTheyStand(Pairing pairing) {
        return new Trials(pairing, List.of(), engine, batch, progress).residuals(new double[0]);
    }

    /** A training or inference step has one great unknown, which a single measurement can set. */
    private static boolean isOneStep(Pairing pairing) {
        return pairing.rows().size() == 1
                && pairing.points().get(0).keysUsed().stream()
                        .anyMatch(key -> key.name().equals(COMPUTE_EFFICIENCY));
    }

    private static void requireOneProfile(Pairing pairing) {
        List<String> profiles = pairing.points().stream()
                .map(point -> point.profile().name())
                .distinct()
                .toList();
        if (profiles.size() > 1) {
            throw new BadInputException("the measured points use several profiles (" + String.join(", ", profiles)
                    + "), and a calibration extends one; choose its rows with --arm or --set cluster.profile=NAME");
        }
    }

    /** The rows that are right and timed on both sides. */
    private Pairing usable(Pairing pairing, List<String> warnings) {
        if (pairing.rows().size() > MOST_ROWS) {
            throw new BadInputException(
                    "--measured: " + Numbers.grouped(pairing.rows().size()) + " rows are past the limit of "
                            + Numbers.grouped(MOST_ROWS)
                            + " for one fit; give fewer, or select some with --arm, --set or --min-bytes");
        }
        List<MeasuredPoint> timed = pairing.rows().stream()
                .filter(row ->
                        row.measurement().status() == Status.OK && row.timeUs().isPresent())
                .toList();

        double[] residuals = asTheyStand(pairing.withRows(timed));
        List<MeasuredPoint> usable = IntStream.range(0, timed.size())
                .filter(row -> Double.isFinite(residuals[row]))
                .mapToObj(timed::get)
                .toList();
        int lost = pairing.rows().size() - usable.size();
        if (usable.size() < (isOneStep(pairing) ? 1 : 2)) {
            throw new BadInputException(String.join(", ", pairing.sources())
                    + ": a fit needs at least 2 rows that are ok and have a time, both measured and simulated, and there "
                    + (usable.isEmpty() ? "are none" : "is one") + "; give more");
        }
        if (lost > 0) {
            warnings.add(lost + " of " + pairing.rows().size()
                    + " rows stay out of the fit, being wrong or without a time on one side");
        }
        return pairing.withRows(usable);
    }

    private static List<String> review(Pairing pairing, List<CalibrationSummary.Fitted> fitted) {
        if (fitted.isEmpty()) {
            return List.of("no parameter is fitted, so the profile keeps every value of its base");
        }
        Settings settings = pairing.points().get(0).settings();
        return fitted.stream()
                .flatMap(each -> settings.setting(each.key()).stream())
                .filter(setting ->
                        !setting.inherited() && setting.value().origin().line() > 0)
                .map(setting -> setting.value().origin() + ": the study sets " + setting.key()
                        + ", and would win over the fitted value; remove it there")
                .toList();
    }
}
