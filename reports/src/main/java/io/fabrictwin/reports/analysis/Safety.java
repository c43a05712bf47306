package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Which series hang, race or run out of memory, and where. Each point has the worst status that any engine gave it. */
public final class Safety {
    private static final int MOST_CLAUSES = 5;

    private final Results results;
    private final Map<Series, Map<List<String>, Status>> statuses = new LinkedHashMap<>();
    private final Map<Series, Set<List<String>>> checked = new HashMap<>();

    public Safety(Results results) {
        this.results = results;
        for (Reading reading : results.readings()) {
            if (!reading.series().tag().equals(Series.BASELINE)) {
                statuses.computeIfAbsent(reading.series(), series -> new LinkedHashMap<>())
                        .merge(reading.at(), reading.status(), Status::worse);
            }
            if (reading.source() == Source.CHECKED) {
                checked.computeIfAbsent(reading.series(), series -> new HashSet<>())
                        .add(reading.at());
            }
        }
    }

    public boolean hasFaults() {
        return statuses.values().stream().anyMatch(points -> !allOk(points));
    }

    /** Empty when nothing failed and nothing was checked. */
    public Optional<String> summary() {
        List<Series> sound = statuses.keySet().stream()
                .filter(series -> allOk(points(series)))
                .toList();
        List<Series> proved = sound.stream().filter(this::isProved).toList();
        if (!hasFaults()) {
            return checked.isEmpty() ? Optional.empty() : Optional.of(allSound(proved));
        }
        List<String> clauses = statuses.keySet().stream()
                .filter(series -> !sound.contains(series))
                .map(this::faults)
                .toList();
        String faults = String.join("; ", clauses.subList(0, Math.min(clauses.size(), MOST_CLAUSES)))
                + (clauses.size() > MOST_CLAUSES ? "; " + (clauses.size() - MOST_CLAUSES) + " more arms fail" : "")
                + ".";
        if (statuses.size() == 1) {
            return Optional.of(Words.capitalised(faults));
        }
        if (sound.isEmpty()) {
            return Optional.of("No arm is " + (checked.isEmpty() ? "free of faults" : "proved safe") + ": " + faults);
        }
        String everywhere = results.dimensions().isEmpty() ? "" : " at every point";
        boolean one = (proved.isEmpty() ? sound : proved).size() == 1;
        String claim = proved.isEmpty()
                ? (one ? " runs" : " run") + " without fault"
                : (one ? " is" : " are") + " proved safe";
        return Optional.of("Only " + names(proved.isEmpty() ? sound : proved) + claim + everywhere + ": " + faults);
    }

    /** For each series that works at only some points, what it costs there. */
    public List<String> partialCosts() {
        List<Reading> working = results.leading().stream()
                .filter(reading -> reading.isTimed() && points(reading.series()).get(reading.at()) == Status.OK)
                .toList();
        List<String> sentences = new ArrayList<>();
        Map<Series, List<Reading>> bySeries = Results.group(working, Reading::series);
        if (bySeries.keySet().stream().allMatch(series -> allOk(points(series)))
                || bySeries.values().stream().anyMatch(own -> own.size() > 4)) {
            return sentences;
        }
        boolean doorbells = working.stream()
                        .map(reading -> Metric.DOORBELLS.of(reading.row()))
                        .distinct()
                        .count()
                > 1;
        bySeries.forEach((series, own) -> {
            List<String> costs = own.stream()
                    .map(reading -> Metric.TIME.format(reading.row())
                            + reading.row()
                                    .find(Columns.DOORBELLS)
                                    .filter(count -> doorbells)
                                    .map(count -> " with " + Words.count(count, "doorbell"))
                                    .orElse("")
                            + results.where(reading.at()))
                    .toList();
            sentences.add(Words.capitalised(results.subject(series)) + " takes " + String.join("; ", costs) + ".");
        });
        return sentences.subList(0, Math.min(sentences.size(), MOST_CLAUSES));
    }

    public static String verb(Status status) {
        return switch (status) {
            case OK -> "works";
            case UNKNOWN -> "is unproved (the checker hit its bound)";
            case OUT_OF_MEMORY -> "runs out of memory";
            case HANG -> "hangs";
            case RACE -> "races";
        };
    }

    private String allSound(List<Series> proved) {
        int points = checked.values().stream().mapToInt(Set::size).sum();
        String scope = points > 1 ? ", at any of the " + Words.count(points, "point") + " checked." : ".";
        String who = proved.isEmpty()
                ? "What was checked is"
                : Words.capitalised(names(proved)) + (proved.size() == 1 ? " is" : " are");
        return who + " proved safe: no order of events hangs or races" + scope;
    }

    private String names(List<Series> some) {
        return Words.list(some.stream().map(results::subject).toList(), "and", 4);
    }

    private Map<List<String>, Status> points(Series series) {
        return statuses.getOrDefault(series, Map.of());
    }

    private boolean isProved(Series series) {
        return checked.getOrDefault(series, Set.of()).containsAll(points(series).keySet());
    }

    private static boolean allOk(Map<List<String>, Status> points) {
        return points.values().stream().allMatch(status -> status == Status.OK);
    }

    private String faults(Series series) {
        List<String> clauses = points(series).values().stream()
                .filter(status -> status != Status.OK)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .map(status -> verb(status) + where(points(series), status))
                .toList();
        return results.subject(series) + " " + Words.list(clauses, "and", 4);
    }

    /** By the values of one dimension, if those alone decide it. */
    private String where(Map<List<String>, Status> points, Status status) {
        List<List<String>> failing =
                points.keySet().stream().filter(at -> points.get(at) == status).toList();
        if (failing.size() == points.size() && points.size() > 1) {
            return " everywhere";
        }
        for (Dimension dimension : results.dimensions()) {
            Set<String> cells =
                    failing.stream().map(at -> at.get(dimension.index())).collect(Collectors.toSet());
            long sharing = points.keySet().stream()
                    .filter(at -> cells.contains(at.get(dimension.index())))
                    .count();
            if (sharing == failing.size() && failing.size() > 1) {
                List<String> values = dimension.values().stream()
                        .filter(cells::contains)
                        .map(dimension::format)
                        .toList();
                return " at " + dimension.prefix() + Words.list(values, "or", 4);
            }
        }
        return failing.size() == 1
                ? results.where(failing.get(0))
                : " at " + Numbers.grouped(failing.size()) + " of " + Words.count(points.size(), "point");
    }
}
