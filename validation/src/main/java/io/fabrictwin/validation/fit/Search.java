package io.fabrictwin.validation.fit;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides which parameters the rows determine, and brings them near their best costs.
 *
 * <p>It frees those that move the times in ways of their own, and descends. Then it tries the others one at a time,
 * slowing a hidden one until it binds, and keeps any that makes the fit clearly better. At the end each parameter that
 * the rows turn out not to determine goes back to its start.
 */
final class Search {
    /** With 2% of noise, this much novelty determines a parameter to a fifth. */
    private static final double LEAST_NOVELTY = 0.1;

    private static final double LEAST_NOISE = 0.01;
    private static final double MOST_RELATIVE_ERROR = 0.4;

    /** Below this share of its own length, what a parameter adds to the others is rounding. */
    private static final double ALIKE = 0.01;

    /** A hidden parameter binds once it lengthens some time by this share. */
    private static final double BINDS = 0.05;

    private static final int MOST_DOUBLINGS = 14;
    private static final int MOST_TRIES = 3;
    private static final int BISECTIONS = 10;

    /** Gains this close to the best count as equal. */
    private static final double TIE = 0.85;

    private final Trials trials;
    private final Descent descent;
    private final boolean chosenByUser;
    private final int mostFree;
    private final Set<Integer> free = new LinkedHashSet<>();
    private final Set<Integer> bounded = new LinkedHashSet<>();
    private final Map<Integer, Double> lastHidden = new HashMap<>();
    private final Map<Integer, Integer> rivals = new HashMap<>();
    private double[] costs;

    /**
     * @param free the parameters that the rows determine
     * @param bounded those that had to move, but of which the rows say only that they are no slower than this
     * @param rivals for a parameter that would have done as well as a free one, that one
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Found(double[] costs, List<Integer> free, List<Integer> bounded, Map<Integer, Integer> rivals) {}

    /** A parameter to free, the cost to descend from, and what a linear model expects of that. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Attempt(int parameter, double from, double[] effect, double gain, double distance) {}

    /** @param chosenByUser whether every parameter is to be fitted if it can be at all */
    Search(Trials trials, Descent descent, boolean chosenByUser) {
        this.trials = trials;
        this.descent = descent;
        this.chosenByUser = chosenByUser;
        costs = trials.start();
        mostFree = chosenByUser ? costs.length : 2 * trials.rows.size() / 3;
    }

    Found run() {
        for (int round = 0; round <= 2 * costs.length; round++) {
            if (freeDetermined()) {
                costs = descent.from(costs, free, trials.loss);
            } else if (!tryOthers()) {
                break;
            }
        }
        Set<Integer> needed = new HashSet<>();
        for (Optional<Integer> weak = weakest(needed); weak.isPresent(); weak = weakest(needed)) {
            if (!release(weak.get())) {
                needed.add(weak.get());
            }
        }
        return new Found(costs, List.copyOf(free), List.copyOf(bounded), rivals);
    }

    private List<Integer> indices(IntPredicate wanted) {
        return IntStream.range(0, costs.length).filter(wanted).boxed().toList();
    }

    private boolean isHeld(int index) {
        return !chosenByUser && !trials.parameters.get(index).held().isEmpty();
    }

    /** Frees the most novel parameter until none is novel enough. Returns whether there was any. */
    private boolean freeDetermined() {
        Map<Integer, double[]> others = trials.sensitivities(costs, indices(i -> !free.contains(i) && !isHeld(i)));
        Directions directions = new Directions(trials.sensitivities(costs, free).values());
        int before = free.size();
        while (!others.isEmpty() && free.size() < mostFree) {
            Map.Entry<Integer, double[]> best = Collections.max(
                    others.entrySet(), Comparator.comparingDouble(each -> directions.novelty(each.getValue())));
            double least = chosenByUser ? ALIKE * Directions.length(best.getValue()) : LEAST_NOVELTY;
            if (directions.novelty(best.getValue()) >= Math.max(least, Directions.FLAT)) {
                free.add(best.getKey());
                directions.add(best.getValue());
            }
            others.remove(best.getKey());
        }
        return free.size() > before;
    }

    /** Returns whether a parameter that was hidden, weak or held made the fit clearly better. */
    private boolean tryOthers() {
        double now = trials.loss.of(trials.residuals(costs));
        if (!isClearGain(now, 0, false)) {
            return false;
        }
        Map<Integer, double[]> moving = trials.sensitivities(costs, free);
        List<Attempt> attempts = indices(i -> free.contains(i)
                        ? Directions.isFlat(trials.sensitivity(costs, i))
                        : free.size() < Math.min(mostFree + 1, trials.rows.size() - 1))
                .stream()
                .flatMap(index -> attempt(index, moving).stream())
                // A model that is linear in a hidden cost is rough, so half the gain earns a try.
                .filter(each ->
                        chosenByUser || isClearGain(now, Math.max(0, now - 2 * each.gain), isHeld(each.parameter)))
                .toList();
        double best = attempts.stream().mapToDouble(Attempt::gain).max().orElse(0);
        List<Attempt> ranked = attempts.stream()
                .sorted(Comparator.<Attempt>comparingDouble(each -> -Math.min(each.gain, TIE * best))
                        .thenComparing(each -> isHeld(each.parameter))
                        .thenComparingInt(
                                each -> trials.parameters.get(each.parameter).breadth())
                        .thenComparingDouble(Attempt::distance))
                .limit(chosenByUser ? costs.length : MOST_TRIES)
                .toList();
        for (Attempt attempt : ranked) {
            Set<Integer> more = new LinkedHashSet<>(free);
            more.add(attempt.parameter);
            double[] found = descent.from(Trials.with(costs, attempt.parameter, attempt.from), more, trials.loss);
            if (isClearGain(now, trials.loss.of(trials.residuals(found)), isHeld(attempt.parameter))) {
                costs = found;
                free.add(attempt.parameter);
                attempts.stream()
                        .filter(other -> other.gain >= TIE * attempt.gain
                                && Directions.likeness(other.effect, attempt.effect) > Directions.SAME)
                        .forEach(other -> rivals.put(other.parameter, attempt.parameter));
                return true;
            }
        }
        return false;
    }

    private Optional<Attempt> attempt(int index, Map<Integer, double[]> moving) {
        Parameter parameter = trials.parameters.get(index);
        double[] sensitivity = trials.sensitivity(costs, index);
        double from = costs[index];
        if (Directions.isFlat(sensitivity)) {
            OptionalDouble binding = binding(index);
            if (binding.isEmpty()) {
                return Optional.empty();
            }
            from = binding.getAsDouble();
            sensitivity = trials.secant(costs, index, from);
        }
        Map<Integer, double[]> more = new LinkedHashMap<>(moving);
        more.put(index, sensitivity);
        double[] residuals = trials.residuals(costs);
        LinearModel model = new LinearModel(trials.parameters, costs, residuals, more);
        double[] best = model.minimise(trials.loss, 0);
        // Making a hidden cost smaller changes nothing, whatever its secant says.
        double gain = from != costs[index] && best[index] <= costs[index]
                ? 0
                : trials.loss.of(residuals) - trials.loss.of(model.residualsAt(best));
        return Optional.of(new Attempt(
                index,
                from,
                sensitivity,
                gain,
                Math.abs(parameter.step(parameter.start(), Math.max(from, best[index])))));
    }

    /** Doubles a hidden cost until it binds. */
    private OptionalDouble binding(int index) {
        Parameter parameter = trials.parameters.get(index);
        double[] residuals = trials.residuals(costs);
        List<Integer> probes = tooFast(index, residuals);
        double cost = Math.max(costs[index], lastHidden.getOrDefault(index, 0.0));
        for (int i = 0; i < MOST_DOUBLINGS && !probes.isEmpty() && cost < parameter.most(); i++) {
            lastHidden.put(index, cost);
            cost = parameter.moved(cost, Math.log(2));
            double[] slowed = Trials.with(costs, index, cost);
            double[] after = trials.residuals(
                    probes.stream().map(row -> new Trials.Ask(row, slowed)).toList());
            if (IntStream.range(0, after.length).anyMatch(at -> after[at] - residuals[probes.get(at)] > BINDS)) {
                return OptionalDouble.of(cost);
            }
        }
        return OptionalDouble.empty();
    }

    /** A slower cost helps only rows that the twin has too fast: the worst among the smaller sizes, and among the larger. */
    private List<Integer> tooFast(int index, double[] residuals) {
        List<Integer> rows = IntStream.range(0, residuals.length)
                .filter(row ->
                        residuals[row] < -LEAST_NOISE && trials.readBy(row).contains(index))
                .boxed()
                .sorted(Comparator.comparingLong(row -> trials.rows.get(row).bytes()))
                .toList();
        return Stream.of(rows.subList(0, rows.size() / 2), rows.subList(rows.size() / 2, rows.size()))
                .flatMap(half -> half.stream().min(Comparator.comparingDouble(row -> residuals[row])).stream())
                .toList();
    }

    private double largestChange(int index, double cost) {
        double[] before = trials.residuals(costs);
        double[] after = trials.residuals(Trials.with(costs, index, cost));
        return IntStream.range(0, before.length)
                .mapToDouble(row -> Math.abs(after[row] - before[row]))
                .max()
                .orElse(0);
    }

    /** Whether the loss fell by more than chance, rounding, or any spare parameter would give. */
    private boolean isClearGain(double before, double after, boolean held) {
        int rows = trials.rows.size();
        double chance = (chosenByUser ? 1 : 10) * after / Math.max(1, rows - free.size() - 1);
        double rounding = rows * Math.pow(chosenByUser ? 0.0005 : 0.003, 2);
        double share = chosenByUser ? 0 : held ? 0.5 : 0.15;
        return before - after > Math.max(Math.max(chance, rounding), share * before);
    }

    /** The free parameter that the rows determine least, if that is too little. */
    private Optional<Integer> weakest(Set<Integer> needed) {
        Map<Integer, double[]> moving = trials.sensitivities(costs, free);
        double noise = Math.max(LEAST_NOISE, Residuals.deviation(trials.residuals(costs), free.size()));
        Optional<Integer> weakest = Optional.empty();
        double least = Double.MAX_VALUE;
        for (Map.Entry<Integer, double[]> each : moving.entrySet()) {
            Map<Integer, double[]> others = new LinkedHashMap<>(moving);
            others.remove(each.getKey());
            double novelty = new Directions(others.values()).novelty(each.getValue());
            double enough = chosenByUser ? ALIKE * Directions.length(each.getValue()) : noise / MOST_RELATIVE_ERROR;
            if (!needed.contains(each.getKey()) && novelty < Math.max(enough, Directions.FLAT) && novelty <= least) {
                weakest = Optional.of(each.getKey());
                least = novelty;
            }
        }
        return weakest;
    }

    /** Returns whether the parameter could leave the free ones: back to its start, or else to where it stops binding. */
    private boolean release(int index) {
        Parameter parameter = trials.parameters.get(index);
        List<Integer> rest = free.stream().filter(other -> other != index).toList();
        double[] without = descent.from(Trials.with(costs, index, parameter.start()), rest, trials.loss);
        if (!isClearGain(trials.loss.of(trials.residuals(without)), trials.loss.of(trials.residuals(costs)), false)) {
            costs = without;
        } else if (Directions.isFlat(trials.sensitivity(costs, index)) || parameter.isAtLeast(costs[index])) {
            costs = Trials.with(costs, index, edge(index));
            bounded.add(index);
        } else {
            return false;
        }
        free.remove(index);
        return true;
    }

    /** The cost nearest to its start at which a hidden parameter is still hidden. */
    private double edge(int index) {
        Parameter parameter = trials.parameters.get(index);
        double hidden = costs[index];
        double binding = parameter.start();
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = parameter.moved(hidden, parameter.step(hidden, binding) / 2);
            if (largestChange(index, middle) < Directions.FLAT) {
                hidden = middle;
            } else {
                binding = middle;
            }
        }
        return hidden;
    }
}
