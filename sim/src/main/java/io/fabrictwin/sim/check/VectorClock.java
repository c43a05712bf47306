package io.fabrictwin.sim.check;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * How many steps each lane has surely done. It is a dense base, which many clocks share, and a few entries above that: at
 * a barrier thousands of blocks learn nearly the same thing.
 */
final class VectorClock {
    private static final int[] EMPTY = {};
    private static final Base NO_BASE = new Base(0, EMPTY);

    static final VectorClock ZERO = new VectorClock(NO_BASE, EMPTY, EMPTY);

    private static final class Base {
        final int id;
        final int[] counts;

        Base(int id, int[] counts) {
            this.id = id;
            this.counts = counts;
        }

        int get(int track) {
            return counts.length == 0 ? 0 : counts[track];
        }
    }

    private final Base base;
    private final int[] tracks;
    private final int[] counts;

    private VectorClock(Base base, int[] tracks, int[] counts) {
        this.base = base;
        this.tracks = tracks;
        this.counts = counts;
    }

    int get(int track) {
        int found = Arrays.binarySearch(tracks, track);
        return found >= 0 ? counts[found] : base.get(track);
    }

    /** Takes the greatest of each entry over several clocks. */
    static final class Merger {
        /** The entries above the base may be this share of all, before they become a base themselves. */
        private static final int SPARSE_SHARE = 8;

        /** What keeping an entry counts as, in units of work, so that the budget bounds memory too. */
        private static final int ENTRY_WORK = 4;

        private final Budget budget;
        private final int[] highest;
        private final int[] touched;
        private final Map<Integer, Base> bases = new HashMap<>();
        private final Map<Set<Integer>, Base> merged = new HashMap<>();
        private int size;
        private int basesMade;

        Merger(int width, Budget budget) {
            this.budget = budget;
            highest = new int[width];
            touched = new int[width];
        }

        void add(VectorClock clock) {
            budget.spend(1L + clock.tracks.length);
            if (clock.base != NO_BASE) {
                bases.put(clock.base.id, clock.base);
            }
            for (int i = 0; i < clock.tracks.length; i++) {
                add(clock.tracks[i], clock.counts[i]);
            }
        }

        void add(int track, int count) {
            if (count > highest[track]) {
                if (highest[track] == 0) {
                    touched[size++] = track;
                }
                highest[track] = count;
            }
        }

        /** The merge of all that was added since the last call. */
        VectorClock take() {
            Base base = bases.size() > 1
                    ? merged.computeIfAbsent(Set.copyOf(bases.keySet()), ids -> mergeBases())
                    : bases.values().stream().findAny().orElse(NO_BASE);
            bases.clear();
            int above = 0;
            for (int i = 0; i < size; i++) {
                int track = touched[i];
                if (highest[track] > base.get(track)) {
                    touched[above++] = track;
                } else {
                    highest[track] = 0;
                }
            }
            size = 0;
            int[] tracks = Arrays.copyOf(touched, above);
            return above <= SPARSE_SHARE + highest.length / SPARSE_SHARE ? sparse(base, tracks) : dense(base, tracks);
        }

        private VectorClock sparse(Base base, int[] tracks) {
            budget.spend(2L * ENTRY_WORK * tracks.length);
            Arrays.sort(tracks);
            int[] counts = new int[tracks.length];
            for (int i = 0; i < tracks.length; i++) {
                counts[i] = highest[tracks[i]];
                highest[tracks[i]] = 0;
            }
            return new VectorClock(base, tracks, counts);
        }

        private VectorClock dense(Base base, int[] tracks) {
            int[] counts = Arrays.copyOf(base.counts, highest.length);
            for (int track : tracks) {
                counts[track] = highest[track];
                highest[track] = 0;
            }
            return new VectorClock(newBase(counts), EMPTY, EMPTY);
        }

        private Base mergeBases() {
            int[] dense = new int[highest.length];
            for (Base base : bases.values()) {
                budget.spend(dense.length / ENTRY_WORK);
                for (int track = 0; track < dense.length; track++) {
                    dense[track] = Math.max(dense[track], base.counts[track]);
                }
            }
            return bases.values().stream()
                    .filter(base -> Arrays.equals(base.counts, dense))
                    .findFirst()
                    .orElseGet(() -> newBase(dense));
        }

        private Base newBase(int[] dense) {
            budget.spend((long) ENTRY_WORK * dense.length);
            return new Base(++basesMade, dense);
        }
    }
}
