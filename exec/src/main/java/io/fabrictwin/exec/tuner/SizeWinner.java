package io.fabrictwin.exec.tuner;

/**
 * The best tuning at one size, beside the library's own.
 *
 * @param uncertaintyPercent how far the twin may be wrong about a time at this size
 * @param remark what else the user must do or know for the gain to be real; may be empty
 */
record SizeWinner(
        long bytes, Tuning own, double ownUs, Tuning best, double bestUs, double uncertaintyPercent, String remark) {
    /** The share of the time that the best saves. */
    double gainPercent() {
        return 100 * (1 - bestUs / ownUs);
    }

    boolean isWorthIt() {
        return !best.equals(own) && gainPercent() > uncertaintyPercent;
    }
}
