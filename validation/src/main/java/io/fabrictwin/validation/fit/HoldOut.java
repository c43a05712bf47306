package io.fabrictwin.validation.fit;

import io.fabrictwin.validation.pairing.MeasuredPoint;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Predicts whole groups of rows from a fit to the others.
 *
 * <p>The fit without a group is solved on the linear model around the whole fit, and a parameter that only the group
 * determined goes back to its start. The group is then simulated.
 *
 * @param residuals of each row, under the costs that were fitted without its group
 */
@SuppressWarnings("ArrayRecordComponent")
record HoldOut(List<Set<Integer>> groups, double[] residuals) {
    static HoldOut of(
            Trials trials, double[] costs, List<Integer> free, Loss loss, Function<MeasuredPoint, Object> group) {
        Map<Object, double[]> refits = refits(trials, costs, free, loss, group);
        return new HoldOut(
                List.copyOf(groups(trials, group).values()),
                trials.residuals(IntStream.range(0, trials.rows.size())
                        .mapToObj(row ->
                                new Trials.Ask(row, refits.getOrDefault(group.apply(trials.rows.get(row)), costs)))
                        .toList()));
    }

    /** The costs as fitted without each group. */
    static Map<Object, double[]> refits(
            Trials trials, double[] costs, List<Integer> free, Loss loss, Function<MeasuredPoint, Object> group) {
        LinearModel model = trials.linearised(costs, free);
        double pull = model.pull(loss);
        Map<Object, double[]> refits = new HashMap<>();
        groups(trials, group).forEach((name, rows) -> refits.put(name, model.minimise(loss.without(rows), pull)));
        return refits;
    }

    private static Map<Object, Set<Integer>> groups(Trials trials, Function<MeasuredPoint, Object> group) {
        Map<Object, Set<Integer>> groups = new LinkedHashMap<>();
        for (int row = 0; row < trials.rows.size(); row++) {
            groups.computeIfAbsent(group.apply(trials.rows.get(row)), name -> new TreeSet<>())
                    .add(row);
        }
        return groups;
    }
}
