package io.fabrictwin.sim.check;

/**
 * Where the checker gives up and says {@code unknown}. Bounds count work, not time, so a verdict is the same on every
 * machine.
 *
 * @param ops the most ops in one independent part of a plan; it also scales the work that a proof may take
 * @param states the most states that a search visits; it also scales the work that the search may take
 */
public record Bounds(long ops, long states) {
    public static final Bounds DEFAULT = new Bounds(4_000_000, 1_000_000);

    /** The largest value of either bound. */
    public static final long MOST = 1_000_000_000;

    public Bounds {
        if (ops < 1 || ops > MOST || states < 1 || states > MOST) {
            throw new IllegalArgumentException("bounds must be from 1 to " + MOST);
        }
    }
}
