package io.fabrictwin.validation.fit;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Fits a profile's parameters to measured rows: bounded, robust least squares on log time. */
public final class Calibrator {
    private static final int MOST_ROWS = 5_000;

    /** The last descent is plain least squares out to this many deviations. */
    private static final double KNEE_DEVIATIONS = 4;

    private final Engine engine;
    private final Batch batch;
    private final Consumer<String> progress;

    /** @param progress hears a line before each batch of simulations */
    public Calibrator(Engine engine, Batch batch, Consumer<String> progress) {
        this.engine = engine;
        this.batch = batch;
        this.progress = progress;
    }

    /** @param keys the parameters to fit; with none, those that the rows determine */
    public Calibration fit(Pairing measured, List<String> keys) {
        requireOneProfile(measured);
        List<String> warnings = new ArrayList<>();
        Pairing usable = usable(measured, warnings);
        Candidates candidates = new Candidates(usable);
        Trials trials =
                new Trials(usable, keys.isEmpty() ? candidates.all() : candidates.named(keys), engine, batch, progress);
        if (!keys.isEmpty() && trials.parameters.size() >= usable.rows().size()) {
            throw new BadInputException("--fit: " + trials.parameters.size() + " parameters need more than "
                    + usable.rows().size()
                    + " measured rows, or nothing is left to judge the fit by; fit fewer, or give more rows");
        }
        Descent descent = new Descent(trials);
        trials.begin("Finding the parameters that matter");
        Search.Found found = new Search(trials, descent, !keys.isEmpty()).run();

        double[] robust = trials.residuals(found.costs());
        Set<Integer> outliers = Residuals.outliers(robust, found.free().size());
        double knee = Math.max(
                Loss.ROBUST.knee(),
                KNEE_DEVIATIONS * Residuals.deviation(robust, found.free().size()));
        double[] costs = descent.from(found.costs(), found.free(), new Loss(knee, outliers));

        trials.begin("Working out the intervals and the hold-out error");
        Findings findings = new Findings(trials, costs, found, outliers);
        List<CalibrationSummary.Fitted> fitted = findings.fitted();
        warnings.addAll(review(usable, fitted));
        return new Calibration(
                measured.withWarnings(warnings),
                usable.points().get(0).profile().name(),
                findings.evidence(usable),
                fitted,
                findings.undetermined(!keys.isEmpty()),
                Residuals.summary(trials.residuals(trials.start())),
                Residuals.summary(trials.residuals(costs)),
                findings.holdOut().orElse(null),
                findings.outliers());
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

        double[] residuals =
                new Trials(pairing.withRows(timed), List.of(), engine, batch, progress).residuals(new double[0]);
        List<MeasuredPoint> usable = IntStream.range(0, timed.size())
                .filter(row -> Double.isFinite(residuals[row]))
                .mapToObj(timed::get)
                .toList();
        int lost = pairing.rows().size() - usable.size();
        if (usable.size() < 2) {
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
            return List.of("the measurements determine no parameter, so the profile keeps every value of its base");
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
