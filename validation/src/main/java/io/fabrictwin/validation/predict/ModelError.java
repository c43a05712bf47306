package io.fabrictwin.validation.predict;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.units.Size;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/**
 * How far real collectives have been from predictions that never saw them. {@code twin refit --leave-out} measures it.
 *
 * @param cluster for a cluster that was left out of the fit
 * @param scales for a job that is larger than those of its cluster's calibration, the nearest first
 */
public record ModelError(Map<Regime, Spread> cluster, List<AtScale> scales) {
    /** From 256 MiB, which nccl-tests may round down, a collective is bound by bandwidth. */
    public static final long LARGE = 255 * Size.MIB;

    /** With less than this for each rank, a ring's steps are short and latency still counts. */
    private static final long LARGE_FOR_A_RANK = LARGE / 64;

    public static final String FILE = "model-error.json";

    private static final ObjectMapper JSON = new ObjectMapper();

    /** Collectives that the model misses by like amounts. */
    public enum Regime {
        SMALL,
        LARGE_REDUCTIONS_AND_GATHERS,
        LARGE_SENDS;

        public static Regime of(Point point, long bytes) {
            if (bytes < LARGE || bytes / point.plan().ranks() < LARGE_FOR_A_RANK) {
                return SMALL;
            }
            return Evidence.opOf(point)
                            .filter(List.of("all-to-all", "send-recv")::contains)
                            .isPresent()
                    ? LARGE_SENDS
                    : LARGE_REDUCTIONS_AND_GATHERS;
        }
    }

    /** How far, in log time, a measurement may lie to each side of its prediction. */
    public record Spread(double faster, double slower) {
        public static final Spread NONE = new Spread(0, 0);

        /** Of two errors that are independent. */
        public Spread plus(Spread other) {
            return new Spread(Math.hypot(faster, other.faster), Math.hypot(slower, other.slower));
        }

        public Spread atLeast(Spread other) {
            return new Spread(Math.max(faster, other.faster), Math.max(slower, other.slower));
        }

        /** @param residual log of simulated ÷ measured */
        public boolean holds(double residual) {
            return residual <= faster && -residual <= slower;
        }
    }

    /** @param beyond holds for jobs more than this many times the largest that was measured */
    public record AtScale(int beyond, Map<Regime, Spread> spreads) {}

    private static final class Measured {
        static final ModelError ERROR = read();

        private static ModelError read() {
            try (InputStream in = ModelError.class.getResourceAsStream(FILE)) {
                return JSON.readValue(in, ModelError.class);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static ModelError builtIn() {
        return Measured.ERROR;
    }

    public String json() throws IOException {
        return JSON.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n";
    }

    public Spread onAnotherCluster(Regime regime) {
        return cluster.getOrDefault(regime, Spread.NONE);
    }

    /**
     * Few clusters were measured at several scales, so a larger job is taken to be at least as far off as another cluster.
     * Each distance at which the regime was not measured adds that error again.
     */
    public Spread atScale(Regime regime, double times) {
        Spread spread = Spread.NONE;
        for (AtScale band : scales) {
            if (times > band.beyond) {
                Spread measured = band.spreads.get(regime);
                spread = measured == null
                        ? spread.plus(onAnotherCluster(regime))
                        : spread.atLeast(measured).atLeast(onAnotherCluster(regime));
            }
        }
        return spread;
    }
}
