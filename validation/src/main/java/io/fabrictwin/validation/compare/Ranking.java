package io.fabrictwin.validation.compare;

import java.util.List;

/**
 * Whether the twin orders the arms as the measurements do.
 *
 * @param pairs pairs of arms measured at the same point
 * @param ties those among them that were measured too close together to have an order
 * @param reversals a sentence for each other pair that the twin does not order as measured
 */
public record Ranking(int pairs, int ties, List<String> reversals) {
    public static final Ranking NONE = new Ranking(0, 0, List.of());

    public String describe() {
        String tied = ties == 0 ? "" : " (" + ties + " more are too close to call)";
        int ordered = pairs - ties;
        if (ordered == 0) {
            return "The arms were measured too close together to have an order.";
        }
        return reversals.isEmpty()
                ? "The arms rank in the same order, in all " + ordered + " pairs" + tied + "."
                : "The arms rank differently in " + reversals.size() + " of " + ordered + " pairs" + tied + ".";
    }
}
