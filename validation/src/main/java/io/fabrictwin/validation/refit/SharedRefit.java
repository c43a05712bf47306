package io.fabrictwin.validation.refit;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.validation.fit.Calibrator;
import io.fabrictwin.validation.fit.JointFit;
import io.fabrictwin.validation.fit.ProfileFile;
import io.fabrictwin.validation.pairing.Pairing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Refits the collectives' costs of all built-in profiles together, to the table of published measurements. */
public final class SharedRefit {
    public static final String PART = PublishedTable.PART;

    private final Pairing table;
    private final Calibrator calibrator;

    /** @param home the repository */
    public SharedRefit(Path home, Calibrator calibrator) {
        table = PublishedTable.read(home.resolve(PublishedTable.FILE));
        this.calibrator = calibrator;
    }

    /** The profiles that own a fitted value. */
    public static List<String> profiles() {
        return PublishedTable.parameters().stream()
                .map(PublishedTable::ownerOf)
                .distinct()
                .toList();
    }

    /**
     * @param files the new text of each part that changed, by its path under the folder of profiles
     */
    public record Result(List<JointFit.Value> values, Scorecard errors, Map<Path, String> files) {}

    /** The errors of the profiles as they stand, on every row. */
    public Scorecard check() {
        return Scorecard.byFamily("as fitted", table.rows(), calibrator.asTheyStand(table));
    }

    /** @param owners the profiles whose values may move */
    public Result fit(List<String> owners) {
        Pairing fitted = PublishedTable.only(table, PublishedTable::isFitted);
        JointFit.Result result = calibrator
                .jointFit(
                        fitted,
                        PublishedTable.parameters().stream()
                                .filter(each -> owners.contains(PublishedTable.ownerOf(each)))
                                .toList())
                .fit();
        Map<String, Parts> texts = new TreeMap<>();
        for (JointFit.Value value : result.values()) {
            texts.computeIfAbsent(PublishedTable.ownerOf(value.parameter()), Parts::new)
                    .set(value.parameter().key(), sourced(value));
        }
        IntStream.range(0, fitted.rows().size())
                .boxed()
                .collect(Collectors.groupingBy(
                        row -> fitted.rows().get(row).point().profile().name()))
                .forEach((profile, rows) -> texts.computeIfAbsent(profile, Parts::new)
                        .record(
                                PART,
                                List.of(JointFit.evidence(
                                        fitted.withRows(rows.stream()
                                                .map(fitted.rows()::get)
                                                .toList()),
                                        rows.stream()
                                                .mapToDouble(row -> result.residuals()[row])
                                                .toArray()))));
        Map<Path, String> files = new TreeMap<>();
        texts.values().forEach(text -> files.putAll(text.changed()));
        return new Result(result.values(), Scorecard.byFamily("fitted rows", fitted.rows(), result.residuals()), files);
    }

    private static String sourced(JointFit.Value value) {
        if (value.rows().isEmpty()) {
            return ProfileFile.value(
                    value.text(), Basis.ASSUMED, "near its starting value, since no published figure determines it");
        }
        return ProfileFile.value(
                value.text(),
                Basis.FITTED,
                "published collectives of "
                        + value.rows().stream()
                                .map(PublishedTable::family)
                                .distinct()
                                .collect(Collectors.joining(", ")));
    }

    /** Measures how far the twin is off on clusters and scales that its fit never saw. */
    public LeftOut leaveOut() {
        return LeftOut.measure(table, calibrator);
    }
}
