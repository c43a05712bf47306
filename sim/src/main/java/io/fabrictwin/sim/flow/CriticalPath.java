package io.fabrictwin.sim.flow;

import io.fabrictwin.model.result.Telemetry;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * The critical path that led to a lane or a transfer, as time by cause. When a wait ends, the waiter's path is replaced
 * by that of the event that it waited for, so the path of a job's last event adds up to the job's time.
 */
public final class CriticalPath {
    private static final Cause[] CAUSES = Cause.values();

    final long[] spent = new long[CAUSES.length];
    long end;

    /** A bit for each cause that may have time. A path has few, so a copy looks at no others. */
    private int causes;

    /** Blames the time from the path's end until {@code time} on a cause. */
    public void reach(long time, Cause cause) {
        if (time > end) {
            spent[cause.ordinal()] += time - end;
            causes |= 1 << cause.ordinal();
            end = time;
        }
    }

    /** Takes over the other path if that ends later. */
    public void follow(CriticalPath other) {
        if (other.end > end) {
            copy(other);
        }
    }

    public void copy(CriticalPath other) {
        for (int left = causes | other.causes; left != 0; left &= left - 1) {
            int cause = Integer.numberOfTrailingZeros(left);
            spent[cause] = other.spent[cause];
        }
        causes = other.causes;
        end = other.end;
    }

    /** Goes on with all that another path holds. */
    public void append(CriticalPath other) {
        for (int cause = 0; cause < spent.length; cause++) {
            spent[cause] += other.spent[cause];
        }
        causes |= other.causes;
        end += other.end;
    }

    /** A path of this length, whose causes have the shares that they have had in this one since it was {@code earlier}. */
    public CriticalPath scaledSince(CriticalPath earlier, long length) {
        double[] gains = Arrays.stream(CAUSES)
                .mapToDouble(cause -> Math.max(0, spent(cause) - earlier.spent(cause)))
                .toArray();
        double total = Arrays.stream(gains).sum();
        CriticalPath scaled = new CriticalPath();
        for (int i = 0; i < gains.length && total > 0; i++) {
            scaled.reach(Math.min(length, scaled.end + (long) (gains[i] / total * length)), CAUSES[i]);
        }
        scaled.reach(length, scaled.largest());
        return scaled;
    }

    public long end() {
        return end;
    }

    public long spent(Cause cause) {
        return spent[cause.ordinal()];
    }

    public Stream<Telemetry.PathShare> shares(int job) {
        double total = (double) Arrays.stream(spent).sum();
        return Arrays.stream(CAUSES)
                .filter(cause -> spent(cause) > 0)
                .map(cause -> new Telemetry.PathShare(job, cause.toString(), spent(cause) / total));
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
