package io.fabrictwin.sim.flow;

/**
 * The critical path that led to a lane or a transfer, as time by cause. Whoever had to wait takes over the trail of what
 * released it, so the trail of a job's last event adds up to the job's time.
 */
public final class Trail {
    private static final Cause[] CAUSES = Cause.values();

    final long[] spent = new long[CAUSES.length];
    long end;

    /** A bit for each cause that may have time. A path has few, so a copy looks at no others. */
    private int causes;

    /** Which of the trails that a {@link Lineage} marked this one continues. */
    int origin;

    public static Trail copyOf(Trail other) {
        Trail trail = new Trail();
        trail.copy(other);
        return trail;
    }

    /** Blames the time from the trail's end until {@code time} on a cause. */
    public void reach(long time, Cause cause) {
        if (time > end) {
            spent[cause.ordinal()] += time - end;
            causes |= 1 << cause.ordinal();
            end = time;
        }
    }

    /** Takes over the other trail if that ends later. */
    public void follow(Trail other) {
        if (other.end > end) {
            copy(other);
        }
    }

    public void copy(Trail other) {
        for (int left = causes | other.causes; left != 0; left &= left - 1) {
            int cause = Integer.numberOfTrailingZeros(left);
            spent[cause] = other.spent[cause];
        }
        causes = other.causes;
        end = other.end;
        origin = other.origin;
    }

    /** Takes these times, one for each cause. */
    void spend(long[] times) {
        for (int cause = 0; cause < spent.length; cause++) {
            spent[cause] = times[cause];
            causes |= times[cause] == 0 ? 0 : 1 << cause;
        }
    }

    public long end() {
        return end;
    }

    public long spent(Cause cause) {
        return spent[cause.ordinal()];
    }

    public Cause largest() {
        Cause largest = Cause.LATENCY;
        for (Cause cause : CAUSES) {
            if (spent(cause) > spent(largest)) {
                largest = cause;
            }
        }
        return largest;
    }
}
