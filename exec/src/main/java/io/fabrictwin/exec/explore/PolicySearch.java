package io.fabrictwin.exec.explore;

import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Point;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Ranks simulated points, and has the best ones checked. Each task's candidates are checked from the best down until
 * one is proved safe, so which are checked does not depend on the number of threads.
 */
public final class PolicySearch {
    /** @param winner empty if nothing was proved safe */
    public record Ranked(List<PointResult> points, Optional<Point> winner) {}

    private final Objective objective;
    private final Function<List<Point>, List<PointResult>> checker;
    private final int mostChecks;

    /** @param mostChecks a sweep with no more points than this is checked whole */
    public PolicySearch(Objective objective, Function<List<Point>, List<PointResult>> checker, int mostChecks) {
        this.objective = objective;
        this.checker = checker;
        this.mostChecks = mostChecks;
    }

    public Ranked rank(List<Point> points, List<PointResult> simulated) {
        List<Candidate> candidates = IntStream.range(0, points.size())
                .mapToObj(i -> new Candidate(points.get(i), simulated.get(i), null))
                .sorted(Comparator.comparing(Candidate::simulated, objective.order()))
                .collect(Collectors.toCollection(ArrayList::new));
        int checks = 0;
        for (List<Integer> next = next(candidates, checks); !next.isEmpty(); next = next(candidates, checks)) {
            Iterator<PointResult> verdicts = checker.apply(
                            next.stream().map(i -> candidates.get(i).point()).toList())
                    .iterator();
            for (int i : next) {
                Candidate old = candidates.get(i);
                candidates.set(
                        i,
                        new Candidate(
                                old.point(), old.simulated(), verdicts.next().outcome()));
            }
            checks += next.size();
        }
        candidates.sort(Comparator.comparing(Candidate::standing));
        return new Ranked(
                IntStream.range(0, candidates.size())
                        .mapToObj(i -> candidates.get(i).ranked(i + 1L))
                        .toList(),
                candidates.stream()
                        .filter(each -> each.standing() == Candidate.Standing.SAFE)
                        .findFirst()
                        .map(Candidate::point));
    }

    /** The places of the candidates to check next. */
    private List<Integer> next(List<Candidate> candidates, int checks) {
        boolean whole = candidates.size() <= mostChecks;
        boolean anySafe = candidates.stream().anyMatch(each -> each.standing() == Candidate.Standing.SAFE);
        Set<List<Object>> served = new HashSet<>();
        List<Integer> next = new ArrayList<>();
        for (int i = 0; i < candidates.size() && checks + next.size() < mostChecks; i++) {
            Candidate.Standing standing = candidates.get(i).standing();
            if (standing == Candidate.Standing.SAFE) {
                served.add(candidates.get(i).task());
            } else if (standing == Candidate.Standing.UNCHECKED
                    && (whole || served.add(candidates.get(i).task()))) {
                next.add(i);
                // The overall winner comes first, lest many tasks use up the checks before there is one.
                if (!whole && !anySafe) {
                    break;
                }
            }
        }
        return next;
    }
}
