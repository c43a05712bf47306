package io.fabrictwin.validation.fit;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.collective.Collective;
import io.fabrictwin.validation.measured.LoggedChoice;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * Finds logs whose large sizes another algorithm explains, and the library's own choice does not. A fit to the wrong
 * algorithm would bend the links to make up for it, and then be wrong at every other scale.
 */
final class OtherAlgorithms {
    private static final List<String> NAMES = List.of("Ring", "Tree", "NVLS", "NVLSTree");
    /** Only a row that is further off than this is in doubt, and only an algorithm within half of this explains it. */
    private static final double MISS = 0.15;
    /** From here on a time shows the algorithm's bandwidth, whatever the latencies are. */
    private static final long BANDWIDTH_BOUND = 127 * Size.MIB;

    private static final String ALGO = "env.NCCL_ALGO";

    private final Function<List<MeasuredPoint>, double[]> residuals;
    private final List<String> warnings;

    /** @param residuals simulates rows as they stand */
    OtherAlgorithms(Function<List<MeasuredPoint>, double[]> residuals, List<String> warnings) {
        this.residuals = residuals;
        this.warnings = warnings;
    }

    /** For each sweep that needs another algorithm, its large rows with that one. */
    Map<MeasuredPoint, MeasuredPoint> find(Pairing pairing) {
        Map<MeasuredPoint, MeasuredPoint> changed = new HashMap<>();
        for (List<MeasuredPoint> sweep : pairing.sweeps()) {
            List<MeasuredPoint> large = sweep.stream()
                    .filter(row -> row.isCollective()
                            && row.bytes() >= BANDWIDTH_BOUND
                            && row.measurement()
                                    .row()
                                    .find(LoggedChoice.ALGORITHM)
                                    .isEmpty()
                            && row.point().settings().setting(ALGO).isEmpty())
                    .toList();
            // A twin that is too fast has a plainer explanation: a cluster that reaches less than its links allow.
            if (large.isEmpty() || new Median().evaluate(residuals.apply(large)) < MISS) {
                continue;
            }
            NAMES.stream()
                    .filter(name -> miss(large, name) < MISS / 2)
                    .findFirst()
                    .ifPresent(name -> {
                        large.forEach(row -> changed.put(row, forced(row, name)));
                        warnings.add(large.get(0).measurement().fileName() + ": its large sizes are faster than "
                                + large.get(0).facts().get(Collective.ALGORITHM)
                                + " can be, which the twin would choose, and fit "
                                + name + ". They are fitted as " + name
                                + "; to confirm it, log the run with NCCL_DEBUG_SUBSYS=TUNING");
                    });
        }
        return changed;
    }

    private double miss(List<MeasuredPoint> rows, String algorithm) {
        try {
            List<MeasuredPoint> forced =
                    rows.stream().map(row -> forced(row, algorithm)).toList();
            return Math.abs(new Median().evaluate(residuals.apply(forced)));
        } catch (BadInputException e) {
            return Double.POSITIVE_INFINITY; // this cluster or op has no such algorithm
        }
    }

    private static MeasuredPoint forced(MeasuredPoint row, String algorithm) {
        return row.with(row.point().with(ALGO, algorithm));
    }
}
