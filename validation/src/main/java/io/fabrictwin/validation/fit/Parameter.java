package io.fabrictwin.validation.fit;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Time;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A key that can be fitted, seen as a cost: a time, or the inverse of a rate or an efficiency. A simulated time is then
 * linear in the costs for as long as the same resources bind it.
 *
 * @param start the cost before the fit
 * @param given the cost that the points have as they stand, which is the start unless a recipe names another
 * @param floor the cost of a link at the rate that it cannot pass; 0 for anything else
 * @param owner the file whose value it replaces; empty for every point's
 * @param grain a cost too small to matter, which gives a cost of 0 a scale
 * @param held why it is fitted only if the measurements demand it; empty for one that is fitted wherever it can be
 */
record Parameter(
        String key, Scale scale, double start, double given, double floor, String owner, double grain, String held) {
    /** How far a fit may raise a cost. */
    private static final double REACH = 1e5;

    enum Scale {
        /** In picoseconds. */
        TIME(0, Time.SECOND),
        /** In seconds a byte. */
        RATE(0, 1e-4),
        EFFICIENCY(1, 100),
        /** A factor, such as oversubscription. */
        FACTOR(1, 1000);

        private final double least;
        private final double most;

        Scale(double least, double most) {
            this.least = least;
            this.most = most;
        }

        static Optional<Scale> of(Key<?> key) {
            return Optional.ofNullable(
                    switch (key.type().shape()) {
                        case TIME -> TIME;
                        case RATE -> RATE;
                        case NUMBER -> ofNumber(key.type().bounds());
                        default -> null;
                    });
        }

        private static @Nullable Scale ofNumber(ValueType.@Nullable Bounds bounds) {
            if (Objects.equals(bounds, Types.EFFICIENCY.bounds())) {
                return EFFICIENCY;
            }
            return bounds != null && bounds.least() == 1 ? FACTOR : null;
        }

        boolean isInverse() {
            return this == RATE || this == EFFICIENCY;
        }

        double cost(Number value) {
            return isInverse() ? 1 / value.doubleValue() : value.doubleValue();
        }
    }

    /**
     * How much else depends on it. Of two parameters that explain the rows equally well, the narrower does less harm if it
     * is the wrong one: a slow MPI must not become slow host memory.
     */
    int breadth() {
        if (key.matches("cluster\\.(gpu|host)\\.\\w+_rate")) {
            return 2;
        }
        return key.matches("cluster\\.(nic|network|interconnect)\\..*") ? 1 : 0;
    }

    double least() {
        return Math.min(start, Math.max(floor, scale.least));
    }

    /** How many of its usual distances a cost lies from the start. A start of nothing says nothing. */
    double stray(double cost) {
        return step(start, cost) * firmness();
    }

    /** Times often differ twofold between clusters, and rates by a quarter. */
    double firmness() {
        if (start == 0) {
            return 0;
        }
        return 1 / Math.log(scale == Scale.TIME ? 2 : 1.25);
    }

    boolean appliesTo(Settings settings) {
        return owner.isEmpty()
                || settings.setting(key)
                        .filter(setting -> setting.value().origin().source().equals(owner))
                        .isPresent();
    }

    double most() {
        return Math.max(start, Math.min(scale.most, size(start) * REACH));
    }

    double clamp(double cost) {
        return Math.max(least(), Math.min(most(), cost));
    }

    /** What a change of the cost is measured against. */
    double size(double cost) {
        return cost + grain;
    }

    /** The cost with its size multiplied by e to the power of {@code step}. */
    double moved(double cost, double step) {
        return step == 0 ? cost : clamp(size(cost) * Math.exp(step) - grain);
    }

    double step(double from, double to) {
        return Math.log(size(to) / size(from));
    }

    boolean isAtLeast(double cost) {
        return cost - least() < 1e-6 * size(cost);
    }

    /** The value as a profile writes it. */
    String text(double cost, int digits) {
        return switch (scale) {
            case TIME ->
                cost < Time.US
                        ? Numbers.plain(Math.rint(cost) / Time.NS, digits) + "ns"
                        : Numbers.plain(cost / Time.US, digits) + "us";
            case RATE -> cost < 1e-17 ? "unlimited" : Numbers.plain(1e-9 / cost, digits) + "GB/s";
            case EFFICIENCY -> Numbers.plain(1 / cost, digits);
            case FACTOR -> Numbers.plain(cost, digits);
        };
    }
}
