package io.fabrictwin.exec.tuner;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.study.Point;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The calls that some lines of a tuner file are for.
 *
 * @param nodes as the library counts them, with hosts that share NVLink as one; -1 matches any
 */
record TunerScope(String collective, int nodes, long ranks) {
    private static final Set<String> TUNED =
            Set.of("all-reduce", "all-gather", "reduce-scatter", "broadcast", "reduce");

    static TunerScope of(Point point) {
        Settings settings = point.settings();
        String op = cell(point, "workload.op").orElse("");
        if (!cell(point, "workload.kind").equals(Optional.of("collective"))
                || point.plan().jobs().size() != 1
                || !TUNED.contains(op)) {
            throw new BadInputException(
                    "--tuner-file needs one workload of kind collective, with one of the ops that a tuner is asked about: "
                            + String.join(", ", new TreeSet<>(TUNED)));
        }
        Cluster cluster = point.plan().cluster();
        long ranks = settings.setting("workload.group.size")
                .flatMap(size -> cell(point, size.key()))
                .map(Long::valueOf)
                .orElse((long) cluster.ranks());
        return new TunerScope(op.replace("-", ""), ranks == cluster.ranks() ? cluster.domains() : -1, ranks);
    }

    private static Optional<String> cell(Point point, String name) {
        return point.key(name).flatMap(key -> point.settings()
                .setting(name)
                .map(setting -> key.cell(setting.value()))
                .or(() -> Optional.ofNullable(key.fallback())));
    }

    @Override
    public String toString() {
        return collective + " on " + ranks + " ranks";
    }
}
