package io.fabrictwin.exec.explore;

import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.text.Words;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a user can choose: an arm, with one value of each swept {@code policy} and {@code env} key. The rest of a sweep
 * is what can happen to that choice, so a policy is safe only if all its points are.
 *
 * @param points the best first
 */
record Policy(List<Candidate> points) {
    private static final int MOST_NAMED = 3;

    /** In the order of each one's first point. */
    static List<Policy> group(List<Candidate> candidates) {
        return candidates.stream()
                .collect(Collectors.groupingBy(Candidate::choice, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Policy::new)
                .toList();
    }

    /** That of its worst point. */
    Candidate.Standing standing() {
        return points.stream()
                .map(Candidate::standing)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** The points that keep it from winning, with their statuses; empty if there are none. */
    String failures() {
        return Words.list(
                points.stream()
                        .filter(point -> point.status() != Status.OK)
                        .sorted(Comparator.comparing(Candidate::status).reversed())
                        .map(point -> point.status() + " in "
                                + Words.quoted(point.simulated().label()))
                        .toList(),
                "and",
                MOST_NAMED);
    }
}
