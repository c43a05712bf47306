package io.fabrictwin.reports.analysis;

import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Where some arms fail and several do not: which of those is the fastest, and what the others cost. */
final class FastestSafeArm {
    private static final int MOST_RIVALS = 3;

    private FastestSafeArm() {}

    /** Empty unless one of the safe series is nowhere slower than the others, and somewhere faster than each. */
    static Optional<String> sentence(Results results, Safety safety) {
        List<Series> safe = safety.safest();
        if (!safety.hasFaults() || safe.size() < 2 || safe.size() > MOST_RIVALS + 1) {
            return Optional.empty();
        }
        for (Series best : safe) {
            List<Contrast> rivals = safe.stream()
                    .filter(other -> !other.equals(best))
                    .map(other -> Contrast.between(results, other, best))
                    .toList();
            if (rivals.stream()
                    .allMatch(rival ->
                            !rival.matches().isEmpty() && rival.telling().loses())) {
                String costs = rivals.stream()
                        .map(rival -> rival.series().quoted() + " takes " + excess(rival) + "; ")
                        .collect(Collectors.joining());
                return Optional.of(best.quoted() + " is the fastest arm that " + safety.claim(true) + ": " + costs
                        + safety.faults());
            }
        }
        return Optional.empty();
    }

    private static String excess(Contrast rival) {
        if (rival.worst().speedup() <= 0.5) {
            return rival.span(match -> 1 / match.speedup(), Unit::number) + " times as long";
        }
        return rival.span(
                        match -> Math.max(
                                0, match.own().timeUs() - match.reference().timeUs()),
                        Unit.MICROSECONDS::format)
                + " (" + rival.span(match -> 100 * (1 / match.speedup() - 1), Words::percent) + ") longer";
    }
}
