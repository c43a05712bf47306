package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sentences on which series is faster, by how much, and what bounds it. */
final class Speed {
    private static final int MOST_CONTRASTS = 5;

    private final Results results;
    private final Metric metric;

    Speed(Results results) {
        this.results = results;
        metric = results.mainMetric();
    }

    List<String> sentences(List<Contrast> contrasts) {
        List<Reading> timed =
                results.leading().stream().filter(Reading::isTimed).toList();
        if (timed.isEmpty()) {
            return List.of();
        }
        if (contrasts.isEmpty()) {
            return Results.group(timed, Reading::series).values().stream()
                    .limit(MOST_CONTRASTS)
                    .flatMap(own -> alone(own).stream())
                    .toList();
        }
        List<String> sentences = new ArrayList<>();
        boolean manyTie = contrasts.stream().filter(Speed::ties).count() > 2;
        contrasts.stream()
                .filter(contrast -> contrast == contrasts.get(0) || !(manyTie && ties(contrast)))
                .limit(MOST_CONTRASTS)
                .forEach(contrast -> sentences.add(against(contrast, !sentences.isEmpty())));
        costs(contrasts.get(0).telling()).ifPresent(sentence -> sentences.add(1, sentence));
        range(contrasts.get(0))
                .ifPresent(range -> sentences.add(
                        1, "Over the sweep, " + contrasts.get(0).series().quoted() + " " + range + "."));
        return sentences;
    }

    private static boolean ties(Contrast contrast) {
        return !contrast.telling().wins()
                && !contrast.telling().loses()
                && !contrast.reference().isBaseline();
    }

    private String against(Contrast contrast, boolean withRange) {
        Contrast.Match match = contrast.telling();
        String own = contrast.series().name().equals(Series.ONLY_ARM)
                        && contrast.reference().isBaseline()
                ? "The workload"
                : contrast.series().quoted();
        String other = contrast.reference().isBaseline()
                ? "its baseline"
                : contrast.reference().quoted();
        if (!match.wins() && !match.loses()) {
            String where = contrast.matches().size() > 1
                    ? " at all " + Words.count(contrast.matches().size(), "point") + " where both finish"
                    : results.where(match.own().at()) + " ("
                            + Metric.TIME.format(match.own().row()) + ")";
            return own + " is as fast as " + other + where + ".";
        }
        // A small message is judged by its latency.
        Metric shown = metric.of(match.own().row()).orElse(0) >= 1 ? metric : Metric.TIME;
        String claim = shown.equals(Metric.TIME)
                ? own + policies(contrast) + " is " + margin(match) + " " + other
                : own + policies(contrast) + ": " + change(match) + " " + shown.noun()
                        + (match.wins() ? " over " : " from ") + other;
        String figures = " (" + shown.format(match.own().row()) + " against "
                + shown.format(match.reference().row()) + ")";
        String range = withRange
                ? range(contrast)
                        .map(text -> " Over the sweep it " + text + ".")
                        .orElse("")
                : "";
        return claim + results.where(match.own().at()) + figures + limit(match) + "." + range;
    }

    /** The choices behind an arm's name, where they are few and the name does not tell them. */
    private String policies(Contrast contrast) {
        Set<String> theirs = Set.copyOf(overrides(contrast.reference()));
        List<String> changed = overrides(contrast.series()).stream()
                .filter(value -> !theirs.contains(value))
                .toList();
        boolean telling = changed.size() <= 2
                && changed.stream()
                        .allMatch(value -> value.matches("[a-z]+(-[a-z]+)+")
                                && !contrast.series().arm().contains(value));
        return changed.isEmpty() || !telling ? "" : " (" + String.join(", ", changed) + ")";
    }

    private List<String> overrides(Series series) {
        return results.study().arms().stream()
                .filter(arm -> arm.name().equals(series.arm()))
                .flatMap(arm -> arm.overrides().stream())
                .map(StudySummary.Parameter::value)
                .toList();
    }

    private static String change(Contrast.Match match) {
        return Words.signedPercent(100 * (match.speedup() - 1));
    }

    private static String margin(Contrast.Match match) {
        double speedup = match.speedup();
        if (speedup >= 2 || speedup <= 0.5) {
            return Unit.number(Math.max(speedup, 1 / speedup)) + " times as " + (match.wins() ? "fast" : "slow")
                    + " as";
        }
        return Unit.MICROSECONDS.format(
                        Math.abs(match.own().timeUs() - match.reference().timeUs())) + ", or "
                + Words.percent(100 * (1 / speedup - 1)) + ", " + (match.wins() ? "faster" : "slower") + " than";
    }

    private static String limit(Contrast.Match match) {
        String from = match.reference().bottleneck();
        String to = match.own().bottleneck();
        if (from.isEmpty() || to.isEmpty()) {
            return "";
        }
        return from.equals(to) ? "; the limit is still " + to : "; the limit moves from " + from + " to " + to;
    }

    private Optional<String> range(Contrast contrast) {
        List<Contrast.Match> matches = contrast.matches();
        long wins = matches.stream().filter(Contrast.Match::wins).count();
        long losses = matches.stream().filter(Contrast.Match::loses).count();
        if (matches.size() < 2 || wins + losses == 0) {
            return Optional.empty();
        }
        if (wins > 0 && losses > 0) {
            Contrast.Match worst = contrast.worst();
            return Optional.of("wins at " + wins + " of " + Words.count(matches.size(), "point") + " and loses at "
                    + losses + ", taking " + Words.percent(100 * (1 / worst.speedup() - 1)) + " longer"
                    + results.where(worst.own().at()));
        }
        boolean timed = metric.equals(Metric.TIME);
        String verb = timed ? (wins > 0 ? "saves " : "costs ") : (wins > 0 ? "gains " : "loses ");
        Map<Boolean, List<Contrast.Match>> byEffect =
                matches.stream().collect(Collectors.partitioningBy(match -> match.wins() || match.loses()));
        Contrast differing =
                new Contrast(contrast.series(), contrast.reference(), byEffect.getOrDefault(true, List.of()));
        String size = timed
                ? differing.span(
                        match -> Math.abs(
                                match.own().timeUs() - match.reference().timeUs()),
                        Unit.MICROSECONDS::format)
                : differing.span(match -> Math.abs(100 * (match.speedup() - 1)), Words::percent);
        List<Contrast.Match> ties = byEffect.getOrDefault(false, List.of());
        return Optional.of(verb
                + size
                + (ties.isEmpty()
                        ? ""
                        : ", but nothing" + results.where(ties.get(0).own().at())
                                + (ties.size() > 1 ? " and " + Words.count(ties.size() - 1L, "other point") : "")));
    }

    /** What else the leading series changes by a tenth or more. */
    private Optional<String> costs(Contrast.Match match) {
        List<String> changes = new ArrayList<>();
        for (Metric cost : Costs.of(results)) {
            double own = cost.of(match.own().row()).orElse(Double.NaN);
            double other = cost.of(match.reference().row()).orElse(Double.NaN);
            if (Math.abs(own - other) > Math.max(0.1 * Math.max(own, other), cost.unit() == Unit.BYTES ? 1 << 20 : 0)) {
                changes.add(cost.noun() + " from " + cost.unit().format(other) + " to "
                        + cost.unit().format(own));
            }
        }
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(match.own().series().quoted() + " changes " + Words.list(changes, "and", 7) + ".");
    }

    private List<String> alone(List<Reading> own) {
        String subject = Words.capitalised(results.subject(own.get(0).series()));
        Reading fastest = Collections.min(own, Comparator.comparingDouble(Reading::timeUs));
        Reading slowest = Collections.max(own, Comparator.comparingDouble(Reading::timeUs));
        if (own.size() == 1) {
            List<String> rates = Stream.of(Metric.BANDWIDTH, Metric.BUS_BANDWIDTH)
                    .filter(rate -> rate.of(fastest.row()).orElse(0) > 0)
                    .map(rate -> rate.noun() + " " + rate.format(fastest.row()))
                    .toList();
            return List.of(subject + " takes " + time(fastest)
                    + (rates.isEmpty() ? "" : " (" + String.join(", ", rates) + ")") + bound(fastest) + ".");
        }
        if (metric.equals(Metric.TIME)) {
            boolean flat = slowest.timeUs() < fastest.timeUs() * (1 + Contrast.TIE);
            return List.of(
                    flat
                            ? subject + " takes " + Metric.TIME.format(fastest.row()) + " at all "
                                    + Words.count(own.size(), "point") + bound(fastest) + "."
                            : subject + " takes from " + time(fastest) + " to " + time(slowest) + ".");
        }
        Reading peak = Collections.max(own, Comparator.comparingDouble(reading -> metric.of(reading.row())
                .orElse(0)));
        return List.of(
                subject + " reaches a " + metric.noun() + " of " + metric.format(peak.row()) + results.where(peak.at())
                        + bound(peak) + ".",
                subject + "'s shortest time is " + time(fastest) + bound(fastest) + ".");
    }

    private String time(Reading reading) {
        return Metric.TIME.format(reading.row()) + results.where(reading.at());
    }

    private static String bound(Reading reading) {
        return reading.bottleneck().isEmpty() ? "" : "; the limit is " + reading.bottleneck();
    }
}
