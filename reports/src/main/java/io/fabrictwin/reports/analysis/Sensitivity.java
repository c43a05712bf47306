package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A study run again across a range of one assumed parameter, which is the last key of its sweep. */
public final class Sensitivity {
    /** Points that take the same time at every value; {@code readings} are those of the first, ascending. */
    public record Curve(String name, List<Reading> readings) {
        private double firstUs() {
            return readings.get(0).timeUs();
        }

        private double lastUs() {
            return readings.get(readings.size() - 1).timeUs();
        }
    }

    private final Dimension varied;
    private final List<Curve> curves = new ArrayList<>();

    public Sensitivity(Run run) {
        Results results = new Results(List.of(), List.of(run));
        String key = run.study().sweep().get(run.study().sweep().size() - 1).key();
        varied = results.dimensions().stream()
                .filter(each -> each.column().equals(key))
                .findFirst()
                .orElseThrow();
        List<Dimension> others =
                results.dimensions().stream().filter(each -> each != varied).toList();
        List<Reading> working = results.readings().stream()
                .filter(reading -> reading.isTimed() && reading.status() == Status.OK)
                .sorted(Comparator.comparingDouble(reading -> Double.parseDouble(varied.cell(reading))))
                .toList();
        Map<List<Object>, List<List<Reading>>> alike = new LinkedHashMap<>();
        Results.group(working, reading -> List.of(reading.series(), Results.describe(reading.at(), others)))
                .forEach((point, own) -> alike.computeIfAbsent(
                                List.of(
                                        point.get(1),
                                        own.stream().map(Reading::timeUs).toList()),
                                same -> new ArrayList<>())
                        .add(own));
        for (List<List<Reading>> same : alike.values()) {
            String arms = Words.list(
                    same.stream().map(own -> own.get(0).series().quoted()).toList(), "or", 3);
            List<String> at = same.get(0).get(0).at();
            String place = others.stream()
                    .map(each -> each.brief(at.get(each.index())))
                    .collect(Collectors.joining(", "));
            curves.add(new Curve(place.isEmpty() ? arms : place + " (" + arms + ")", same.get(0)));
        }
        curves.sort(Comparator.comparingDouble(Curve::lastUs));
    }

    public Dimension varied() {
        return varied;
    }

    /** The fastest at the top of the range first. */
    public List<Curve> curves() {
        return curves;
    }

    public Optional<String> sentence() {
        if (curves.size() < 2) {
            return Optional.empty();
        }
        Curve best = curves.get(0);
        Curve bestWhenCheap = Collections.min(curves, Comparator.comparingDouble(Curve::firstUs));
        String low = varied.format(varied.values().get(0));
        String high = varied.format(varied.values().get(varied.values().size() - 1));
        String opening = "The " + varied.label().replace('_', ' ') + " is assumed. From " + low + " to " + high + ", ";
        if (bestWhenCheap.firstUs() < best.firstUs() * (1 - Contrast.TIE)) {
            return Optional.of(opening + "the order changes: the fastest is " + bestWhenCheap.name() + " at first, and "
                    + best.name() + " at last.");
        }
        String rest = curves.stream()
                .skip(1)
                .limit(3)
                .map(curve -> "; " + curve.name() + excess(curve, best))
                .collect(Collectors.joining());
        return Optional.of(opening + "the order holds: the fastest is " + best.name() + rest + ".");
    }

    private static String excess(Curve curve, Curve best) {
        double first = Math.max(0, curve.firstUs() - best.firstUs());
        double last = curve.lastUs() - best.lastUs();
        if (first < Contrast.TIE * best.firstUs() && last < Contrast.TIE * best.lastUs()) {
            return " is as fast";
        }
        return " adds "
                + Stream.of(first, last)
                        .map(Unit.MICROSECONDS::format)
                        .distinct()
                        .collect(Collectors.joining(" to "));
    }
}
