package io.fabrictwin.validation.predict;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Profile;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.validation.measured.Measurement;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * What one fit rests on and how well it did: an entry of a profile's {@code calibration} section.
 *
 * @param workloads as {@link #workloadOf} names them
 * @param scatter the spread of log time about the fit, by the largest size that each figure holds for
 * @param shift how far the parameters' errors moved a fitted point's log time, at most
 * @param fingerprints of the rows that were fitted, with spaces between
 */
public record Evidence(
        List<String> sources,
        List<String> workloads,
        Span bytes,
        Span ranks,
        Span nodes,
        int degreesOfFreedom,
        NavigableMap<Long, Double> scatter,
        double shift,
        List<Estimate> parameters,
        String fingerprints) {
    /**
     * A fitted parameter. Values are text with their units.
     *
     * @param slower the value moved by one standard error, the way that makes times longer
     */
    public record Estimate(String key, String value, String low, String high, String slower) {}

    /** The workload's kind, and whose software ran it. */
    public static String workloadOf(Point point) {
        Settings settings = point.settings();
        String kind = settings.setting(Measurement.KIND.name())
                .flatMap(setting -> point.key(setting.key()).map(key -> key.cell(setting.value())))
                .orElse("several");
        return settings.get(Transports.POSTER) == Transports.Poster.EXECUTOR ? kind + " by the executor" : kind;
    }

    /** The rows that any of a profile's fits used. */
    public static Set<String> fingerprintsOf(Profile profile) {
        return profile.calibrations().stream()
                .flatMap(section -> EvidenceYaml.read(section).stream())
                .flatMap(evidence -> Arrays.stream(evidence.fingerprints.split("\\s+")))
                .collect(Collectors.toSet());
    }

    /** The ways in which a job lies outside what was measured. */
    List<String> extrapolations(Row job, int clusterNodes) {
        Optional<String> scale = job.find(Columns.RANKS)
                .flatMap(count -> ranks.excess("ranks", count, String::valueOf))
                .or(() -> nodes.excess("nodes", clusterNodes, String::valueOf));
        Optional<String> size = job.find(Columns.BYTES).flatMap(count -> bytes.excess("size", count, Size::format));
        return Stream.concat(size.stream(), scale.stream()).toList();
    }

    /** Half the width of a 95% interval of log time, given how far the parameters' errors move it. */
    double halfWidth(long size, double parameterShift) {
        double spread = Objects.requireNonNullElse(scatter.ceilingEntry(size), scatter.lastEntry())
                .getValue();
        return quantile(degreesOfFreedom) * Math.hypot(spread, parameterShift);
    }

    /** How many standard errors a 95% interval reaches to each side. */
    public static double quantile(int degreesOfFreedom) {
        return new TDistribution(null, degreesOfFreedom).inverseCumulativeProbability(0.975);
    }
}
