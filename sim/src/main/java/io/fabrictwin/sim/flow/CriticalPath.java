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
    private static final int FEW = 4;

    /** The times of its causes, in their order. A path has few, and a simulation has a path for each lane and WQE. */
    private long[] spent = new long[FEW];

    private long end;

    /** A bit for each cause that has time. */
    private int causes;

    /** Blames the time from the path's end until {@code time} on a cause. */
    public void reach(long time, Cause cause) {
        if (time > end) {
            int bit = 1 << cause.ordinal();
            if ((causes & bit) == 0) {
                insert(bit);
            }
            spent[place(bit)] += time - end;
            end = time;
        }
    }

    private int place(int bit) {
        return Integer.bitCount(causes & (bit - 1));
    }

    private void insert(int bit) {
        int count = Integer.bitCount(causes);
        if (count == spent.length) {
            spent = Arrays.copyOf(spent, 2 * count);
        }
        int place = place(bit);
        for (int i = count; i > place; i--) {
            spent[i] = spent[i - 1];
        }
        spent[place] = 0;
        causes |= bit;
    }

    /** Takes over the other path if that ends later. */
    public void follow(CriticalPath other) {
        if (other.end > end) {
            copy(other);
        }
    }

    public void copy(CriticalPath other) {
        int count = Integer.bitCount(other.causes);
        if (count > spent.length) {
            spent = new long[other.spent.length];
        }
        System.arraycopy(other.spent, 0, spent, 0, count);
        causes = other.causes;
        end = other.end;
    }

    /** Goes on with all that another path holds. */
    public void append(CriticalPath other) {
        for (Cause cause : CAUSES) {
            reach(end + other.spent(cause), cause);
        }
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
        int bit = 1 << cause.ordinal();
        return (causes & bit) == 0 ? 0 : spent[place(bit)];
    }

    public Stream<Telemetry.PathShare> shares(int job) {
        return Arrays.stream(CAUSES)
                .filter(cause -> spent(cause) > 0)
                .map(cause -> new Telemetry.PathShare(job, cause.toString(), (double) spent(cause) / end));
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
