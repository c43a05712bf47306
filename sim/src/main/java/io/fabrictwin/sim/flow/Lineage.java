package io.fabrictwin.sim.flow;

import java.util.Arrays;
import java.util.List;

/**
 * Carries critical paths over periods that are skipped. In one period each trail takes over one of the trails that stood
 * at its start, and adds something to it; every later period does the same again.
 */
public final class Lineage {
    private final Trail[] marked;
    private final long time;

    /** Marks the trails that stand at the start of a period. */
    public Lineage(List<Trail> trails, long now) {
        time = now;
        marked = new Trail[trails.size()];
        for (int i = 0; i < marked.length; i++) {
            trails.get(i).origin = i;
            marked[i] = Trail.copyOf(trails.get(i));
        }
    }

    /** Whether each trail, listed in the same order, has either moved on with the clock or lain still. */
    public boolean recurs(List<Trail> trails, long now) {
        for (int i = 0; i < marked.length; i++) {
            Trail trail = trails.get(i);
            if (!isStill(trails, i) && (trail.end - marked[i].end != now - time || isStill(trails, trail.origin))) {
                return false;
            }
        }
        return true;
    }

    private boolean isStill(List<Trail> trails, int i) {
        return trails.get(i).origin == i && trails.get(i).end == marked[i].end;
    }

    /** Applies the period since the marking so many times more, by repeated squaring. The clock stays where it is. */
    public void repeat(List<Trail> trails, long times, long period) {
        int[] origins = trails.stream().mapToInt(trail -> trail.origin).toArray();
        long[][] spent = trails.stream().map(trail -> trail.spent).toArray(long[][]::new);
        long[][] gains = new long[origins.length][];
        for (int i = 0; i < origins.length; i++) {
            gains[i] = sum(spent[i], marked[origins[i]].spent, -1);
            trails.get(i).end -= isStill(trails, i) ? times * period : 0;
        }
        for (long left = times; left > 0; left /= 2) {
            spent = left % 2 == 1 ? follow(spent, origins, gains) : spent;
            gains = follow(gains, origins, gains);
            int[] once = origins;
            origins = Arrays.stream(once).map(origin -> once[origin]).toArray();
        }
        for (int i = 0; i < origins.length; i++) {
            trails.get(i).spend(spent[i]);
        }
    }

    private static long[][] follow(long[][] spent, int[] origins, long[][] gains) {
        long[][] after = new long[origins.length][];
        Arrays.setAll(after, i -> sum(spent[origins[i]], gains[i], 1));
        return after;
    }

    private static long[] sum(long[] first, long[] second, int sign) {
        long[] sum = new long[first.length];
        Arrays.setAll(sum, i -> first[i] + sign * second[i]);
        return sum;
    }
}
