package io.fabrictwin.sim.check.unroll;

import java.util.function.IntPredicate;

public final class Bisection {
    private Bisection() {}

    /** The least number below {@code end} that passes a test which, once passed, stays passed; or else {@code end}. */
    public static int first(int end, IntPredicate test) {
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
