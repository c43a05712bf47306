package io.fabrictwin.validation.refit;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.compare.Comparer;
import io.fabrictwin.validation.compare.Comparison;
import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.compare.Role;
import io.fabrictwin.validation.fit.Calibration;
import io.fabrictwin.validation.fit.CalibrationSummary;
import io.fabrictwin.validation.fit.Calibrator;
import io.fabrictwin.validation.fit.ProfileFile;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.predict.Evidence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refits built-in profiles: each part's fits in turn, each from where the last left off, and then every check. */
public final class Refit {
    /** Where the profiles lie among the model's resources. */
    public static final String PROFILES = "io/fabrictwin/model/profiles";

    private final Path logs;
    private final Path home;
    private final Calibrator calibrator;
    private final Comparer comparer;

    /** @param home the repository. A recipe names its files by path, and a log by its name alone */
    public Refit(Path logs, Path home, Calibrator calibrator, Comparer comparer) {
        this.logs = logs;
        this.home = home;
        this.calibrator = calibrator;
        this.comparer = comparer;
    }

    /** The built-in profiles that have recipes. */
    public static List<String> profiles() {
        return Profiles.names().stream()
                .filter(profile -> !recipes(profile).isEmpty())
                .toList();
    }

    /** The parts that have recipes. */
    public static List<String> parts() {
        return profiles().stream()
                .flatMap(profile -> recipes(profile).stream())
                .map(Recipe::part)
                .distinct()
                .toList();
    }

    private static List<Recipe> recipes(String profile) {
        return Parts.NAMES.stream()
                .flatMap(part -> Recipe.find(profile, part).stream())
                .toList();
    }

    private static boolean isShipped(String name) {
        return name.contains("/");
    }

    /**
     * @param parts the parts to fit; the checks of all parts run in any case
     * @param scratch an empty folder for drafts
     */
    public Refitted run(String profile, List<String> parts, Path scratch) throws IOException {
        Parts text = new Parts(profile);
        List<CalibrationSummary.Fitted> fitted = new ArrayList<>();
        List<String> skipped = new ArrayList<>();
        for (Recipe recipe : recipes(profile)) {
            if (!parts.contains(recipe.part())
                    || recipe.fits().isEmpty()
                    || isMissing(
                            "the fit of " + recipe.part() + ".yaml",
                            recipe.fits().stream().map(Recipe.Fit::rows),
                            skipped)) {
                continue;
            }
            List<Evidence> evidence = new ArrayList<>();
            for (Recipe.Fit fit : recipe.fits()) {
                Calibration calibration = calibrator.fit(pair(fit.rows(), text.draft(scratch)), fit.keys());
                calibration
                        .fitted()
                        .forEach(each ->
                                text.set(each.key(), ProfileFile.value(each.value(), Basis.FITTED, fit.source())));
                calibration
                        .undetermined()
                        .forEach(each -> skipped.add(each.key() + " stays at " + each.value() + ": " + each.reason()));
                fitted.addAll(calibration.fitted());
                evidence.add(calibration.evidence());
            }
            text.record(recipe.part(), evidence);
        }
        Path draft = text.draft(scratch);
        List<Refitted.Figure> figures = new ArrayList<>();
        for (Recipe recipe : recipes(profile)) {
            for (Recipe.Check check : recipe.checks()) {
                if (!isMissing("the check '" + check.name() + "'", Stream.of(check.rows()), skipped)) {
                    figures.add(figure(
                            check,
                            comparer.compare(pair(check.rows(), draft), null).comparison()));
                }
            }
        }
        return new Refitted(fitted, figures, skipped, text.changed());
    }

    private boolean isMissing(String step, Stream<Recipe.Rows> rows, List<String> skipped) {
        Optional<Path> missing = rows.flatMap(each -> each.measured().stream())
                .map(this::path)
                .filter(Files::notExists)
                .findFirst();
        missing.ifPresent(file -> skipped.add(step + " is skipped, for want of " + file));
        return missing.isPresent();
    }

    /** A folder's own copy of a shipped table wins. */
    private Path path(String name) {
        Path own = logs.resolve(name.substring(name.lastIndexOf('/') + 1));
        return isShipped(name) && !Files.exists(own) ? home.resolve(name) : own;
    }

    private Pairing pair(Recipe.Rows rows, Path draft) {
        Study study = rows.study()
                .map(name -> Study.load(home.resolve(name)))
                .orElseGet(() -> Study.parse("", Path.of("refit")));
        return Pairing.of(
                study.with(rows.set().toArray(String[]::new))
                        .with(Catalog.PROFILE.name() + "=" + draft.toAbsolutePath()),
                Measurements.read(rows.measured().stream().map(this::path).toList()),
                rows.selection());
    }

    private static Refitted.Figure figure(Recipe.Check check, Comparison comparison) {
        ErrorSummary errors = comparison
                .errors()
                .orElseThrow(() ->
                        new BadInputException(check.name() + ": no row has a time on both sides; give another log"));
        int fitted = comparison.errors(Role.FITTED).map(ErrorSummary::points).orElse(0);
        String role = fitted == 0
                ? "predicted"
                : fitted == errors.points()
                        ? "fitted"
                        : fitted + " fitted, " + (errors.points() - fitted) + " predicted";
        String limit = Stream.concat(
                        check.medianPercent().map(most -> "median " + Numbers.plain(most, 3) + "%").stream(),
                        check.worstPercent().map(most -> "worst " + Numbers.plain(most, 3) + "%").stream())
                .collect(Collectors.joining(", "));
        boolean kept = check.medianPercent()
                        .map(most -> errors.medianPercent() <= most)
                        .orElse(true)
                && check.worstPercent()
                        .map(most -> errors.worstPercent() <= most)
                        .orElse(true);
        return new Refitted.Figure(check.name(), errors, role, limit, kept);
    }
}
