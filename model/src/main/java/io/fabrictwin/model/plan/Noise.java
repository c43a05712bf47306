package io.fabrictwin.model.plan;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Seeded disturbances, off by default.
 *
 * @param jitter each latency is stretched by a random share up to this
 * @param stragglerRank the rank whose lanes pause as they start and after each wait; -1 for none
 * @param stragglerDelay that pause, in picoseconds
 * @param replications on how many seeds, from {@code seed} up, the simulator runs the point
 */
public record Noise(long seed, double jitter, int stragglerRank, long stragglerDelay, int replications) {
    public static final Key<Long> SEED =
            Key.of("seed", Types.longInteger(), "1", "Seeds jitter, the straggler and the switches' hash.");
    public static final Key<Integer> REPLICATIONS =
            Key.of("replications", Types.integer(1, 1000), "1", "Simulates each point on this many consecutive seeds.");
    public static final Key<Double> JITTER =
            Key.of("workload.jitter", Types.share(0, 100), "0", "Stretches each latency by a random share up to this.");
    public static final Key<Long> STRAGGLER_DELAY = Key.of(
            "workload.straggler.delay", Types.TIME, "0", "One rank pauses this long as it starts and after each wait.");
    public static final Key<Integer> STRAGGLER_RANK = Key.of(
            "workload.straggler.rank",
            Types.integer(0, Limits.RANKS),
            "The rank that straggles. By default the seed picks it.");
    public static final List<Key<?>> KEYS = List.of(SEED, REPLICATIONS, JITTER, STRAGGLER_DELAY, STRAGGLER_RANK);

    public static Noise from(Settings settings, int ranks) {
        long seed = settings.get(SEED);
        long delay = settings.get(STRAGGLER_DELAY);
        int rank = delay == 0
                ? -1
                : settings.find(STRAGGLER_RANK).orElseGet(() -> new SplittableRandom(seed).nextInt(ranks));
        if (rank >= ranks) {
            throw settings.error(STRAGGLER_RANK, "there is no rank " + rank + "; pick one from 0 to " + (ranks - 1));
        }
        return new Noise(seed, settings.get(JITTER), rank, delay, settings.get(REPLICATIONS));
    }
}
