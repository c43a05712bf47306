package io.fabrictwin.sim.check;

import java.util.function.IntPredicate;

final class Bisection {
    private Bisection() {}

    /** The least number below {@code end} that passes a test which, once passed, stays passed; or else {@code end}. */
    static int first(int end, IntPredicate test) {
        int low = 0;
        int high = end;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
