package io.fabrictwin.exec.explore;

import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Point;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Ranks simulated points, and has the best policies checked. Under each of the sweep's conditions they are checked from
 * the best down until one is proved safe at all its points, so which are checked does not depend on the number of threads.
 */
public final class PolicySearch {
    /** @param winner empty if nothing was proved safe */
    public record Ranked(List<PointResult> points, Optional<Point> winner) {}

    private final Objective objective;
    private final Function<List<Point>, List<PointResult>> checker;
    private final int mostChecks;

    /** @param mostChecks counts policies; a sweep with no more points than this is checked whole */
    public PolicySearch(Objective objective, Function<List<Point>, List<PointResult>> checker, int mostChecks) {
        this.objective = objective;
        this.checker = checker;
        this.mostChecks = mostChecks;
    }

    public Ranked rank(List<Point> points, List<PointResult> simulated) {
        List<Candidate> candidates = IntStream.range(0, points.size())
                .mapToObj(i -> new Candidate(points.get(i), simulated.get(i), null))
                .sorted(Comparator.comparing(Candidate::simulated, objective.order()))
                .toList();
        int checks = 0;
        for (List<Policy> next = next(candidates, checks); !next.isEmpty(); next = next(candidates, checks)) {
            candidates = checked(candidates, next);
            checks += next.size();
        }
        return ranking(candidates);
    }

    private List<Candidate> checked(List<Candidate> candidates, List<Policy> policies) {
        List<Point> points = policies.stream()
                .flatMap(policy -> policy.points().stream())
                .filter(candidate -> !candidate.isStep())
                .map(Candidate::point)
                .toList();
        Map<Point, Outcome> outcomes = new HashMap<>();
        Iterator<PointResult> results = checker.apply(points).iterator();
        points.forEach(point -> outcomes.put(point, results.next().outcome()));
        return candidates.stream()
                .map(old ->
                        new Candidate(old.point(), old.simulated(), outcomes.getOrDefault(old.point(), old.checked())))
                .toList();
    }

    private List<Policy> next(List<Candidate> candidates, int checks) {
        List<Policy> policies = Policy.group(candidates);
        if (candidates.size() <= mostChecks) {
            return checks == 0 ? policies : List.of();
        }
        Map<Point, Judged> judged = judge(policies);
        boolean anySafe = judged.values().stream().anyMatch(each -> each.standing() == Candidate.Standing.SAFE);
        Set<Map<String, String>> served = new HashSet<>();
        Set<Map<String, String>> chosen = new HashSet<>();
        List<Policy> next = new ArrayList<>();
        // The overall winner comes first, lest many conditions use up the checks before there is one.
        int room = Math.min(mostChecks - checks, anySafe ? mostChecks : 1);
        for (Candidate candidate : candidates) {
            Judged own = Objects.requireNonNull(judged.get(candidate.point()));
            if (own.standing() == Candidate.Standing.SAFE) {
                served.add(candidate.conditions());
            } else if (own.standing() == Candidate.Standing.UNCHECKED
                    && next.size() < room
                    && served.add(candidate.conditions())
                    && chosen.add(candidate.choice())) {
                next.add(own.policy());
            }
        }
        return next;
    }

    private static Ranked ranking(List<Candidate> candidates) {
        Map<Point, Judged> judged = judge(Policy.group(candidates));
        Function<Candidate, Judged> of = candidate -> Objects.requireNonNull(judged.get(candidate.point()));
        List<Candidate> order = candidates.stream()
                .sorted(Comparator.comparing((Candidate each) -> of.apply(each).standing())
                        .thenComparing(each -> each.standing() == Candidate.Standing.UNSAFE))
                .toList();
        List<PointResult> points = new ArrayList<>();
        order.forEach(each -> points.add(each.ranked(
                points.size() + 1L, of.apply(each).standing(), of.apply(each).failures())));
        return new Ranked(
                points,
                order.stream()
                        .filter(each -> of.apply(each).standing() == Candidate.Standing.SAFE)
                        .findFirst()
                        .map(Candidate::point));
    }

    /** A policy, with what is worked out once for all its points. */
    private record Judged(Policy policy, Candidate.Standing standing, String failures) {}

    private static Map<Point, Judged> judge(List<Policy> policies) {
        Map<Point, Judged> byPoint = new HashMap<>();
        for (Policy policy : policies) {
            Judged judged = new Judged(policy, policy.standing(), policy.failures());
            policy.points().forEach(each -> byPoint.put(each.point(), judged));
        }
        return byPoint;
    }
}
