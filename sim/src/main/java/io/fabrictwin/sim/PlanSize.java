package io.fabrictwin.sim;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.steady.SteadyStates;
import io.fabrictwin.sim.timed.Simulation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The lanes to simulate, counted first, so that a plan that would take hours or fill the memory is refused at once.
 *
 * @param lanes of each simulated rank; cut short once past a limit
 * @param ops that will be run, and {@code listedOps} that would be if no steady state were skipped
 * @param queuePairs an estimate, and 0 where there are too few ops for it to matter
 */
record PlanSize(
        NodeFold fold,
        int passes,
        List<List<Lane>> lanes,
        double ops,
        double listedOps,
        long laneCount,
        long queuePairs) {
    /** A few minutes' work. */
    static final long MOST_OPS = 1_000_000_000;

    /** Of lanes and of queue pairs, each of which takes about two kilobytes. */
    static final long MOST_PARTS = 1 << 21;

    /** Setting a lane up costs about as much as so many of its ops. */
    private static final int OPS_A_LANE = 32;

    private static final int SAMPLED_OPS = 251;
    private static final int SAMPLED_RANKS = 8;
    private static final int SAMPLED_FROM = 1024;
    private static final int OPENING_OPS = 1 << 17;

    /** The lanes of a plan that is far too large could fill the memory, so a few ranks are looked at first. */
    static PlanSize of(Plan plan, NodeFold fold, int passes, boolean skips) {
        for (int i = 0; fold.ranks() >= SAMPLED_FROM; i++) {
            List<Lane> sample = plan.lanes((fold.ranks() - 1) * i / (SAMPLED_RANKS - 1));
            PlanSize ifAllAlike = count(plan, fold, passes, skips, rank -> sample);
            if (ifAllAlike.fits()) {
                break;
            }
            if (i == SAMPLED_RANKS - 1) {
                return ifAllAlike;
            }
        }
        return count(plan, fold, passes, skips, plan::lanes);
    }

    @SuppressWarnings("ReferenceEquality") // A sample that stands for every rank is counted once.
    private static PlanSize count(
            Plan plan, NodeFold fold, int passes, boolean skips, IntFunction<List<Lane>> lanesByRank) {
        List<List<Lane>> lanes = new ArrayList<>();
        double ops = 0;
        double listed = 0;
        double ownOps = 0;
        double ownListed = 0;
        long count = 0;
        while (lanes.size() < fold.ranks() && ops <= MOST_OPS && count <= MOST_PARTS) {
            List<Lane> own = lanesByRank.apply(lanes.size());
            if (lanes.isEmpty() || own != lanes.get(lanes.size() - 1)) {
                ownOps = own.stream().mapToDouble(lane -> opsToRun(lane, skips)).sum();
                ownListed = own.stream()
                        .mapToDouble(lane -> (double) lane.script().size())
                        .sum();
            }
            lanes.add(own);
            count += own.size();
            ops += ownOps * passes;
            listed += ownListed * passes;
        }
        boolean many = ops > MOST_PARTS
                && (double) fold.ranks() * plan.ranks() * plan.contexts().size() > MOST_PARTS;
        return new PlanSize(fold, passes, lanes, ops, listed, count, many ? queuePairs(lanes) * fold.ranks() : 0);
    }

    /** About the {@link #work} of all simulated ranks, from a few of them. */
    static double sampledWork(Plan plan, NodeFold fold, int passes, boolean skips) {
        int ranks = Math.min(fold.ranks(), SAMPLED_RANKS);
        // The odd step meets every place in a node, and ranks of every role.
        List<List<Lane>> lanes = IntStream.range(0, ranks)
                .mapToObj(i -> plan.lanes(i * (fold.ranks() / ranks | 1) % fold.ranks()))
                .toList();
        double ops = lanes.stream()
                .flatMap(List::stream)
                .mapToDouble(lane -> opsToRun(lane, skips))
                .sum();
        return work(lanes, ops * passes) * fold.ranks() / ranks;
    }

    private static double opsToRun(Lane lane, boolean skips) {
        return (skips ? SteadyStates.opsToRun(lane.script()) : lane.script().size()) + (double) OPS_A_LANE;
    }

    /** The ops of one pass, with each put's WQE counted as {@link Simulation#OPS_A_WQE} more. */
    double work() {
        return work(lanes, ops / passes);
    }

    private static double work(List<List<Lane>> lanes, double ops) {
        double puts = shareOf(lanes, op -> op.kind() == OpKind.PUT || op.kind() == OpKind.GET);
        return ops * (1 + Simulation.OPS_A_WQE * puts);
    }

    /** The fewest that any of a few ranks uses in its lanes' opening ops. */
    private static long queuePairs(List<List<Lane>> lanes) {
        Op op = new Op();
        long fewest = Long.MAX_VALUE;
        for (int i = 0; i < SAMPLED_RANKS && (double) fewest * lanes.size() > MOST_PARTS; i++) {
            List<Lane> own = lanes.get((lanes.size() - 1) * i / (SAMPLED_RANKS - 1));
            Set<Long> used = new HashSet<>();
            for (Lane lane : own) {
                for (long index = 0; index < Math.min(lane.script().size(), OPENING_OPS / own.size()); index++) {
                    lane.script().op(index, op);
                    if (op.kind() == OpKind.PUT || op.kind() == OpKind.GET) {
                        used.add((long) op.context() * Limits.RANKS + op.peer());
                    }
                }
            }
            fewest = Math.min(fewest, used.size());
        }
        return fewest;
    }

    /** The count took every steady state as skipped, but one whose pace never settles is run whole. */
    static void requireWithinLimit(long opsRun) {
        if (opsRun > MOST_OPS) {
            throw new BadInputException("the plan reached no steady state within the simulator's limit of "
                    + millions(MOST_OPS) + " ops. Use fewer nodes, channels or bytes");
        }
    }

    boolean fits() {
        return ops <= MOST_OPS && laneCount <= MOST_PARTS && queuePairs <= MOST_PARTS;
    }

    PlanSize orRefuse() {
        if (fits()) {
            return this;
        }
        String folding = fold.copies() > 1
                ? ", even with its nodes folded"
                : fold.obstacle().isEmpty() ? "" : ". Its nodes were not folded because " + fold.obstacle();
        throw new BadInputException(
                "the plan has about " + excess() + folding + ". Use fewer nodes, channels, rounds or bytes"
                        + (fold.obstacle().isEmpty() ? "" : ", or let it fold"));
    }

    private String excess() {
        double scale = (double) fold.ranks() / lanes.size();
        String limit = ", past the simulator's limit of ";
        if (ops > MOST_OPS) {
            double transfers = listedOps
                    * shareOf(
                            lanes,
                            op -> op.kind() == OpKind.PUT
                                    || !op.source().isEmpty()
                                    || !op.target().isEmpty());
            return millions(transfers * scale) + " transfers among " + millions(Math.max(ops, listedOps) * scale)
                    + " ops" + limit + millions(MOST_OPS) + " ops";
        }
        return (laneCount > MOST_PARTS
                        ? millions(laneCount * scale) + " lanes"
                        : millions((double) queuePairs) + " queue pairs")
                + limit
                + Numbers.grouped(MOST_PARTS);
    }

    private static String millions(double count) {
        return (count < 1e8 ? Numbers.plain(count / 1e6, 2) : Numbers.grouped(Math.round(count / 1e7) * 10))
                + " million";
    }

    /** The share of the lanes' ops that pass a test, from a sample. */
    private static double shareOf(List<List<Lane>> lanes, Predicate<Op> test) {
        Op op = new Op();
        double passed = 0;
        double all = 0;
        SplittableRandom random = new SplittableRandom(0);
        for (int i = 0; i < SAMPLED_OPS; i++) {
            List<Lane> own = lanes.get(random.nextInt(lanes.size()));
            Script script = own.isEmpty()
                    ? Script.sequence()
                    : own.get(random.nextInt(own.size())).script();
            if (script.size() > 0) {
                script.op(random.nextLong(script.size()), op);
                double standsFor = (double) script.size() * own.size();
                all += standsFor;
                passed += test.test(op) ? standsFor : 0;
            }
        }
        return all == 0 ? 0 : passed / all;
    }
}
