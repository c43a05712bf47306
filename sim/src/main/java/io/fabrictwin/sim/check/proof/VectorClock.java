package io.fabrictwin.sim.check.proof;

import io.fabrictwin.sim.check.unroll.WorkBudget;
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

        int get(int lane) {
            return counts.length == 0 ? 0 : counts[lane];
        }
    }

    private final Base base;
    private final int[] lanes;
    private final int[] counts;

    private VectorClock(Base base, int[] lanes, int[] counts) {
        this.base = base;
        this.lanes = lanes;
        this.counts = counts;
    }

    int get(int lane) {
        int found = Arrays.binarySearch(lanes, lane);
        return found >= 0 ? counts[found] : base.get(lane);
    }

    /** Takes the greatest of each entry over several clocks. */
    static final class Merger {
        /** The entries above the base may be this share of all, before they become a base themselves. */
        private static final int SPARSE_SHARE = 8;

        /** What keeping an entry counts as, in units of work, so that the budget bounds memory too. */
        private static final int ENTRY_WORK = 4;

        private final WorkBudget budget;
        private final int[] highest;
        private final int[] touched;
        private final Map<Integer, Base> bases = new HashMap<>();
        private final Map<Set<Integer>, Base> merged = new HashMap<>();
        private int size;
        private int basesMade;

        Merger(int width, WorkBudget budget) {
            this.budget = budget;
            highest = new int[width];
            touched = new int[width];
        }

        void add(VectorClock clock) {
            budget.spend(1L + clock.lanes.length);
            if (clock.base != NO_BASE) {
                bases.put(clock.base.id, clock.base);
            }
            for (int i = 0; i < clock.lanes.length; i++) {
                add(clock.lanes[i], clock.counts[i]);
            }
        }

        void add(int lane, int count) {
            if (count > highest[lane]) {
                if (highest[lane] == 0) {
                    touched[size++] = lane;
                }
                highest[lane] = count;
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
                int lane = touched[i];
                if (highest[lane] > base.get(lane)) {
                    touched[above++] = lane;
                } else {
                    highest[lane] = 0;
                }
            }
            size = 0;
            int[] lanes = Arrays.copyOf(touched, above);
            return above <= SPARSE_SHARE + highest.length / SPARSE_SHARE ? sparse(base, lanes) : dense(base, lanes);
        }

        private VectorClock sparse(Base base, int[] lanes) {
            budget.spend(2L * ENTRY_WORK * lanes.length);
            Arrays.sort(lanes);
            int[] counts = new int[lanes.length];
            for (int i = 0; i < lanes.length; i++) {
                counts[i] = highest[lanes[i]];
                highest[lanes[i]] = 0;
            }
            return new VectorClock(base, lanes, counts);
        }

        private VectorClock dense(Base base, int[] lanes) {
            int[] counts = Arrays.copyOf(base.counts, highest.length);
            for (int lane : lanes) {
                counts[lane] = highest[lane];
                highest[lane] = 0;
            }
            return new VectorClock(newBase(counts), EMPTY, EMPTY);
        }

        private Base mergeBases() {
            int[] dense = new int[highest.length];
            for (Base base : bases.values()) {
                budget.spend(dense.length / ENTRY_WORK);
                for (int lane = 0; lane < dense.length; lane++) {
                    dense[lane] = Math.max(dense[lane], base.counts[lane]);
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
