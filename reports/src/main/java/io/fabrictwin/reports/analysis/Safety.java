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
            if (!reading.series().isBaseline()) {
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
        if (!hasFaults()) {
            return checked.isEmpty() ? Optional.empty() : Optional.of(allSound(proved()));
        }
        if (statuses.size() == 1) {
            return Optional.of(Words.capitalised(faults()));
        }
        List<Series> safest = safest();
        if (safest.isEmpty()) {
            return Optional.of("No arm is " + (checked.isEmpty() ? "free of faults" : "proved safe") + ": " + faults());
        }
        String everywhere = results.dimensions().isEmpty() ? "" : " at every point";
        return Optional.of("Only " + names(safest) + " " + claim(safest.size() == 1) + everywhere + ": " + faults());
    }

    /** The series that are proved safe or, if none is, those that never failed. */
    List<Series> safest() {
        return proved().isEmpty() ? sound() : proved();
    }

    /** What can be said of {@link #safest}. */
    String claim(boolean singular) {
        return proved().isEmpty()
                ? (singular ? "runs" : "run") + " without fault"
                : (singular ? "is" : "are") + " proved safe";
    }

    /** A clause for each series that fails, and a full stop. */
    String faults() {
        List<Series> failing = statuses.keySet().stream()
                .filter(series -> !allOk(points(series)))
                .toList();
        int more = failing.size() - MOST_CLAUSES;
        return failing.stream().limit(MOST_CLAUSES).map(this::faults).collect(Collectors.joining("; "))
                + (more > 0 ? "; " + Words.count(more, "other arm") + (more == 1 ? " fails" : " fail") + " too" : "")
                + ".";
    }

    /** Where some series works at only some of a few points: what each point costs those that work there. */
    public List<String> partialCosts() {
        List<Reading> working = results.leading().stream()
                .filter(reading -> reading.isTimed() && points(reading.series()).get(reading.at()) == Status.OK)
                .toList();
        Map<List<String>, List<Reading>> places = Results.group(working, Reading::at);
        if (working.stream().allMatch(reading -> allOk(points(reading.series())))
                || places.size() > MOST_CLAUSES
                || statuses.size() > MOST_CLAUSES) {
            return List.of();
        }
        boolean doorbells = working.stream()
                        .map(reading -> Metric.DOORBELLS.of(reading.row()))
                        .distinct()
                        .count()
                > 1;
        List<String> sentences = new ArrayList<>();
        places.forEach((at, rivals) -> {
            List<String> clauses = new ArrayList<>();
            Results.group(
                            rivals,
                            reading -> Metric.TIME.format(reading.row())
                                    + reading.row()
                                            .find(Columns.DOORBELLS)
                                            .filter(count -> doorbells)
                                            .map(count -> " and " + Words.count(count, "doorbell"))
                                            .orElse(""))
                    .forEach((cost, alike) -> clauses.add(
                            names(alike.stream().map(Reading::series).toList())
                                    + (alike.size() == 1 ? " takes " : " take ")
                                    + cost));
            sentences.add(
                    Words.capitalised(Words.join(", ", results.where(at).strip(), String.join("; ", clauses))) + ".");
        });
        return sentences;
    }

    List<Series> sound() {
        return statuses.keySet().stream()
                .filter(series -> allOk(points(series)))
                .toList();
    }

    private List<Series> proved() {
        return sound().stream().filter(this::isProved).toList();
    }

    private static String verb(Status status) {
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
