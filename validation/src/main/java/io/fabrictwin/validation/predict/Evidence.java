package io.fabrictwin.validation.predict;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Profile;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.collective.CollectiveKeys;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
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
 * @param ops the collectives that were measured; empty for other workloads, and in the first release's files
 * @param arms the named arms whose rows were fitted
 * @param scatter the spread of log time about the fit, by the largest size that each figure holds for
 * @param shift how far the parameters' errors moved a fitted point's log time, at most
 * @param fingerprints of the rows that were fitted, with spaces between
 */
public record Evidence(
        List<String> sources,
        List<String> workloads,
        List<String> ops,
        List<String> arms,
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

    public static Evidence of(
            Pairing pairing,
            int degreesOfFreedom,
            NavigableMap<Long, Double> scatter,
            double shift,
            List<Estimate> parameters) {
        List<MeasuredPoint> rows = pairing.rows();
        return new Evidence(
                pairing.sources(),
                pairing.points().stream().map(Evidence::workloadOf).distinct().toList(),
                pairing.points().stream()
                        .flatMap(point -> opOf(point).stream())
                        .distinct()
                        .toList(),
                rows.stream()
                        .map(row -> row.keys().get(Columns.ARM))
                        .filter(arm -> !arm.equals(Measurement.DEFAULT_ARM))
                        .distinct()
                        .toList(),
                Span.of(rows.stream().mapToLong(MeasuredPoint::bytes)),
                Span.of(rows.stream().mapToLong(row -> row.facts().get(Columns.RANKS))),
                Span.of(rows.stream()
                        .mapToLong(row -> row.point().plan().cluster().nodes())),
                degreesOfFreedom,
                scatter,
                shift,
                parameters,
                rows.stream()
                        .map(row -> row.measurement().fingerprint())
                        .distinct()
                        .collect(Collectors.joining(" ")));
    }

    /** Empty unless the point is one of the library's collectives. */
    static Optional<String> opOf(Point point) {
        return workloadOf(point).equals("collective")
                ? Optional.of(Types.word(point.settings().get(CollectiveKeys.OP)))
                : Optional.empty();
    }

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

    /** Whether the fit had more than one row, and so shows some scatter. */
    boolean hasRowsToSpare() {
        return fingerprints.strip().contains(" ");
    }

    /** The ways in which a job lies outside what was measured. */
    List<String> extrapolations(Row job, int clusterNodes) {
        Optional<String> scale = job.find(Columns.RANKS)
                .flatMap(count -> ranks.excess("ranks", count, String::valueOf))
                .or(() -> nodes.excess("nodes", clusterNodes, String::valueOf));
        Optional<String> size = job.find(Columns.BYTES).flatMap(count -> bytes.excess("size", count, Size::format));
        return Stream.concat(size.stream(), scale.stream()).toList();
    }

    /** How many times larger a job is than the largest that was measured; at most 1 if it is no larger. */
    public double scaleOf(Row job, int clusterNodes) {
        return Math.max(
                (double) clusterNodes / Math.max(1, nodes.most()),
                (double) job.find(Columns.RANKS).orElse(0L) / Math.max(1, ranks.most()));
    }

    /** Whether a collective is bound by something that no measurement was: the network, the node alone, or the other end of the sizes. */
    boolean saysNothingOf(long size, int clusterNodes) {
        return (clusterNodes == 1 ? nodes.least() > 1 : nodes.most() == 1)
                || (size >= ModelError.LARGE
                        ? bytes.most() < ModelError.LARGE / 4
                        : bytes.least() > Math.max(4 * size, 4 * Size.KIB));
    }

    /**
     * How far a job's 95% interval reaches.
     *
     * @param parameterShift how far the parameters' errors move its log time
     * @param unmeasured whether it is as good as on another cluster
     */
    public ModelError.Spread spread(
            ModelError error,
            ModelError.Regime regime,
            Row job,
            int clusterNodes,
            double parameterShift,
            boolean unmeasured) {
        double deviation = Objects.requireNonNullElse(
                        scatter.ceilingEntry(job.find(Columns.BYTES).orElse(0L)), scatter.lastEntry())
                .getValue();
        double times = scaleOf(job, clusterNodes);
        // The error that was measured on larger jobs already holds the effect of the parameters' errors.
        double half = quantile(degreesOfFreedom) * Math.hypot(deviation, times > 1 ? 0 : parameterShift);
        return new ModelError.Spread(half, half)
                .atLeast(unmeasured ? error.onAnotherCluster(regime) : ModelError.Spread.NONE)
                .atLeast(error.atScale(regime, times));
    }

    /** How many standard errors a 95% interval reaches to each side. */
    public static double quantile(int degreesOfFreedom) {
        return new TDistribution(null, degreesOfFreedom).inverseCumulativeProbability(0.975);
    }
}
