package io.fabrictwin.validation.fit;

import io.fabrictwin.model.units.Size;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Picks the rows of collectives that a fit simulates, since neighbouring sizes say much the same and large ones are slow. */
final class Thinning {
    private static final int MOST_IN_A_SWEEP = 9;
    /** Below this all sizes take the same time. */
    private static final long SMALLEST = Size.KIB;
    /** Above this they all have the same bandwidth. */
    private static final long LARGEST = Size.GIB;

    private Thinning() {}

    static Pairing of(Pairing pairing) {
        Set<MeasuredPoint> kept = new HashSet<>();
        pairing.sweeps().forEach(sweep -> kept.addAll(thinned(sweep)));
        return pairing.withRows(pairing.rows().stream().filter(kept::contains).toList());
    }

    private static List<MeasuredPoint> thinned(List<MeasuredPoint> sweep) {
        if (sweep.size() <= MOST_IN_A_SWEEP + 1 || !sweep.get(0).isCollective()) {
            return sweep;
        }
        List<Long> all =
                sweep.stream().map(MeasuredPoint::bytes).distinct().sorted().toList();
        List<Long> telling = all.stream()
                .filter(bytes -> bytes >= SMALLEST && bytes <= LARGEST)
                .toList();
        List<Long> sizes = telling.size() < MOST_IN_A_SWEEP / 2 ? all : telling;
        // Closer together at the top, where algorithms change and the plateau is reached.
        Set<Long> kept = IntStream.range(0, MOST_IN_A_SWEEP)
                .mapToObj(i -> sizes.get(
                        (int) Math.round((sizes.size() - 1) * (1 - Math.pow(i / (MOST_IN_A_SWEEP - 1.0), 1.25)))))
                .collect(Collectors.toSet());
        return sweep.stream().filter(row -> kept.contains(row.bytes())).toList();
    }
}
