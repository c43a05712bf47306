package io.fabrictwin.validation.fit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How each row's time moves with each cost, found with few simulations.
 *
 * <p>A time is linear in the costs while the same resources bind it, so a row keeps its slopes for as long as they
 * foretell its time. And no time falls when a cost rises, so one simulation clears many costs that had no effect before.
 */
final class Slopes {
    /** Large enough to see through a clock of picoseconds, and small enough to stay under the same bottleneck. */
    private static final double NUDGE = 0.02;
    /** A collective's time is rough on a small scale, since its many transfers change their order. */
    private static final double COLLECTIVE_NUDGE = 0.1;

    private static final double NO_EFFECT = 1e-6;
    /** Slopes are kept if they foretell a time within this share of a nudge, and the next share of its change. */
    private static final double DRIFT = 0.1;

    private static final double CURVATURE = 0.15;

    private final Trials trials;
    private final List<Tangent> tangents = new ArrayList<>();

    /** One row's time at some costs, as a share of the measured time, and its growth for each unit of a cost. */
    private static final class Tangent {
        final Map<Integer, Double> slopes = new HashMap<>();
        final Set<Integer> wereFlat = new HashSet<>();
        double[] costs = {};
        double time;
        final double nudge;

        Tangent(double nudge) {
            this.nudge = nudge;
        }
    }

    private record Probe(int row, List<Integer> parameters) {}

    Slopes(Trials trials) {
        this.trials = trials;
        trials.rows.forEach(row -> tangents.add(new Tangent(row.isCollective() ? COLLECTIVE_NUDGE : NUDGE)));
    }

    /** For each parameter, by what share each row's time grows when the cost grows by its own size. */
    Map<Integer, double[]> at(double[] costs, Collection<Integer> wanted) {
        double[] residuals = trials.residuals(costs);
        List<Probe> probes = new ArrayList<>();
        for (int row = 0; row < residuals.length; row++) {
            moveTo(row, costs, Math.exp(residuals[row]));
            probes.addAll(probes(row, wanted));
        }
        while (!probes.isEmpty()) {
            probes = run(probes, costs);
        }
        Map<Integer, double[]> all = new LinkedHashMap<>();
        for (int index : wanted) {
            double size = trials.parameters.get(index).size(costs[index]);
            all.put(
                    index,
                    tangents.stream()
                            .mapToDouble(tangent -> tangent.slopes.getOrDefault(index, 0.0) * size / tangent.time)
                            .map(slope -> Double.isFinite(slope) ? slope : 0)
                            .toArray());
        }
        return all;
    }

    private void moveTo(int row, double[] costs, double time) {
        Tangent tangent = tangents.get(row);
        double foretold = tangent.time;
        double change = 0;
        for (int index : trials.readBy(row)) {
            if (!tangent.slopes.isEmpty() && costs[index] != tangent.costs[index]) {
                double part = tangent.slopes.getOrDefault(index, Double.NaN) * (costs[index] - tangent.costs[index]);
                foretold += part;
                change += Math.abs(part);
            }
        }
        if (!(Math.abs(foretold - time) <= DRIFT * tangent.nudge * time + CURVATURE * change)) {
            tangent.slopes.clear();
        }
        tangent.costs = costs;
        tangent.time = time;
    }

    private List<Probe> probes(int row, Collection<Integer> wanted) {
        Tangent tangent = tangents.get(row);
        Map<Boolean, List<Integer>> unknown = trials.readBy(row).stream()
                .filter(index -> wanted.contains(index) && !tangent.slopes.containsKey(index))
                .collect(Collectors.partitioningBy(tangent.wereFlat::contains));
        List<Probe> probes = new ArrayList<>();
        unknown.getOrDefault(false, List.of()).forEach(index -> probes.add(new Probe(row, List.of(index))));
        List<Integer> flat = unknown.getOrDefault(true, List.of());
        if (!flat.isEmpty()) {
            probes.add(new Probe(row, flat));
        }
        return probes;
    }

    /** Returns the halves of each group in which some cost had an effect. */
    private List<Probe> run(List<Probe> probes, double[] costs) {
        List<Trials.Ask> asks = probes.stream()
                .map(probe -> new Trials.Ask(probe.row, nudged(probe, costs)))
                .toList();
        double[] after = trials.residuals(asks);
        List<Probe> halves = new ArrayList<>();
        for (int i = 0; i < after.length; i++) {
            Probe probe = probes.get(i);
            Tangent tangent = tangents.get(probe.row);
            double growth = Math.exp(after[i]) - tangent.time;
            int count = probe.parameters.size();
            if (!(Math.abs(growth) > NO_EFFECT * tangent.time)) {
                probe.parameters.forEach(index -> tangent.slopes.put(index, 0.0));
                tangent.wereFlat.addAll(probe.parameters);
            } else if (count == 1) {
                int index = probe.parameters.get(0);
                tangent.slopes.put(index, growth / (asks.get(i).costs()[index] - costs[index]));
                tangent.wereFlat.remove(index);
            } else {
                halves.add(new Probe(probe.row, probe.parameters.subList(0, count / 2)));
                halves.add(new Probe(probe.row, probe.parameters.subList(count / 2, count)));
            }
        }
        return halves;
    }

    private double[] nudged(Probe probe, double[] costs) {
        double share = tangents.get(probe.row).nudge;
        double[] nudged = costs.clone();
        for (int index : probe.parameters) {
            Parameter parameter = trials.parameters.get(index);
            double nudge = share * Math.max(costs[index], 10 * parameter.grain());
            nudged[index] += costs[index] + nudge <= parameter.most() ? nudge : -nudge;
        }
        return nudged;
    }
}
