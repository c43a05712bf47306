package io.fabrictwin.model.study;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Defaults for a study's {@code cluster} keys, with those of the profiles that it extends beneath.
 *
 * @param calibrations each file's {@code calibration} section, from the deepest base upward; the validation module reads them
 * @param base the profile that it extends
 */
public record Profile(
        String name,
        String description,
        List<Setting> settings,
        List<Node> calibrations,
        @Nullable Profile base) {
    /** The calibration sections of its own files. */
    public List<Node> ownCalibrations() {
        return calibrations.subList(base == null ? 0 : base.calibrations.size(), calibrations.size());
    }

    /** This profile laid over the one that it extends. */
    Profile extending(Profile below) {
        Profile both = below.under(this);
        return new Profile(name, both.description, both.settings, both.calibrations, below);
    }

    /** This profile with another's values laid over it. */
    Profile under(Profile top) {
        Map<String, Setting> both = new LinkedHashMap<>();
        Stream.concat(settings.stream(), top.settings.stream()).forEach(setting -> both.put(setting.key(), setting));
        return new Profile(
                top.name,
                top.description.isEmpty() ? description : top.description,
                List.copyOf(both.values()),
                Stream.concat(calibrations.stream(), top.calibrations.stream()).toList(),
                top.base == null ? base : top.base);
    }
}
