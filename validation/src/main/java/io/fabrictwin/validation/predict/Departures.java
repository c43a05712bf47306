package io.fabrictwin.validation.predict;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.YamlReader;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Profile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds where a point's cluster is not the one that a calibration measured. */
final class Departures {
    private static final int MOST_NAMED = 2;

    private Departures() {}

    /**
     * A few words on the difference; empty if there is none.
     *
     * @param measured the point's profile, or the one among those that it extends which holds the fits
     */
    static Optional<String> of(Point point, Profile measured, List<Evidence> fits) {
        if (!measured.name().equals(point.profile().name())) {
            return Optional.of(Predictions.OTHER_CLUSTER);
        }
        Map<String, Node> then = new HashMap<>();
        measured.settings().forEach(setting -> then.put(setting.key(), setting.value()));
        // A fitted value may have been edited in the profile's own file since.
        Origin record = Origin.of("calibration");
        for (Evidence fit : fits) {
            fit.parameters().forEach(each -> then.put(each.key(), new Node.Scalar(each.value(), record)));
        }
        Settings now = point.settings();
        List<String> changed = point.keysUsed().stream()
                .filter(key -> Catalog.describesCluster(key.name()))
                .filter(key -> now.setting(key.name())
                        .filter(own -> differs(key, own.value(), then.get(key.name())))
                        .isPresent())
                .map(key -> key.name().substring("cluster.".length()))
                .sorted()
                .toList();
        if (changed.isEmpty()) {
            return Optional.empty();
        }
        int more = changed.size() - MOST_NAMED;
        return Optional.of(String.join(", ", changed.subList(0, Math.min(MOST_NAMED, changed.size())))
                + (more > 0 ? " and " + more + " more" : "") + " changed");
    }

    private static boolean differs(Key<?> key, Node now, @Nullable Node then) {
        if (then != null) {
            return !now.text().equals(then.text()) && !key.parse(now).equals(key.parse(then));
        }
        return key.fallback() == null
                || !key.parse(now).equals(key.parse(YamlReader.argument(key.fallback(), "default")));
    }
}
