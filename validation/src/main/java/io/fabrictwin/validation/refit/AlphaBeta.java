package io.fabrictwin.validation.refit;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.predict.ModelError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.NelderMeadSimplex;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.SimplexOptimizer;

/**
 * The textbook model, as a baseline: α for each doubling of the ranks, and the bus bytes over a share of the narrowest
 * link. That share and α are its two parameters. It has one pair inside an NVLink or xGMI domain, and one across domains.
 */
final class AlphaBeta {
    private static final double[] START = {Math.log(10), 0};

    private final Map<Boolean, double[]> byWhetherAcross = new HashMap<>();

    /** Fits by least absolute log error, as the twin is fitted. */
    AlphaBeta(List<MeasuredPoint> rows) {
        rows.stream()
                .collect(Collectors.groupingBy(AlphaBeta::isAcross, Collectors.mapping(Terms::of, Collectors.toList())))
                .forEach((across, terms) -> byWhetherAcross.put(across, fit(terms)));
    }

    private record Terms(double doublings, double microsAtFullRate, double measured) {
        static Terms of(MeasuredPoint row) {
            Plan plan = row.point().plan();
            Cluster cluster = plan.cluster();
            double inside = cluster.gpusPerDomain() == 1
                    ? Double.POSITIVE_INFINITY
                    : cluster.interconnect().rate()
                            * (cluster.interconnect().kind().isPairwise() ? cluster.gpusPerDomain() - 1 : 1);
            double ofOneGpu = cluster.nic().portRate() * cluster.nicsPerNode() / cluster.gpusPerNode();
            // A ring leaves a domain by all of its NICs, and a send by its own.
            boolean sends = ModelError.Regime.of(row.point(), Long.MAX_VALUE) == ModelError.Regime.LARGE_SENDS;
            double rate = isAcross(row) ? Math.min(inside, ofOneGpu * (sends ? 1 : cluster.gpusPerDomain())) : inside;
            return new Terms(
                    Math.log(cluster.ranks()) / Math.log(2),
                    1e6 * row.bytes() * plan.jobs().get(0).busFactor() / rate,
                    row.timeUs().orElseThrow());
        }

        double residual(double[] logs) {
            return Math.log((Math.exp(logs[0]) * doublings + Math.exp(logs[1]) * microsAtFullRate) / measured);
        }
    }

    private static boolean isAcross(MeasuredPoint row) {
        return row.point().plan().cluster().domains() > 1;
    }

    private static double[] fit(List<Terms> rows) {
        return new SimplexOptimizer(1e-8, 1e-10)
                .optimize(
                        MaxEval.unlimited(),
                        new ObjectiveFunction(logs -> rows.stream()
                                .mapToDouble(row -> Math.abs(row.residual(logs)))
                                .sum()),
                        GoalType.MINIMIZE,
                        new InitialGuess(START),
                        new NelderMeadSimplex(START.length, 0.5))
                .getPoint();
    }

    /** Log of predicted ÷ measured. */
    double residual(MeasuredPoint row) {
        return Terms.of(row).residual(byWhetherAcross.getOrDefault(isAcross(row), START));
    }
}
