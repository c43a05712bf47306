package io.fabrictwin.hardware.program;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Numbers;

/** Refuses a plan that is too long to hand to the executor, which holds every op in memory. */
public final class Budget {
    public static final long OPS = 50_000_000;
    /** Instructions, separate runs of bytes in the reference, and its patterns, weighed by their memory. */
    private static final long STEPS = 50_000_000;

    private static final long OPS_OF_A_RANK = 10_000_000;

    private static final int RANKS = 4096;

    private long spent;

    public static void checkRanks(Plan plan) {
        if (plan.ranks() > RANKS) {
            throw new BadInputException(Numbers.grouped(plan.ranks()) + " ranks are past the limit of "
                    + Numbers.grouped(RANKS) + " for `run`; lower cluster.nodes");
        }
    }

    /** Quick, however large the plan. */
    static void check(Plan plan, LeadingRounds rounds) {
        checkRanks(plan);
        double ops = 0;
        for (int rank = 0; rank < plan.ranks(); rank++) {
            double own = plan.lanes(rank).stream()
                    .mapToDouble(lane -> rounds.cut(lane).script().size())
                    .sum();
            ops += own;
            if (ops > OPS || own > OPS_OF_A_RANK) {
                throw tooLong();
            }
        }
    }

    static void checkLane(long ops) {
        if (ops > 2 * OPS) {
            throw tooLong();
        }
    }

    /** Immediate data has this many bits for a route, beside a sequence number. */
    static void checkRoutes(int routes) {
        if (routes >= 1 << 21) {
            throw tooLong();
        }
    }

    static void checkTransfers(long wqes) {
        if (wqes > OPS) {
            throw tooLong();
        }
    }

    void spend(long steps) {
        spent += steps;
        if (spent > STEPS) {
            throw tooLong();
        }
    }

    private static BadInputException tooLong() {
        return new BadInputException("this point is past the limit for `run` of " + Numbers.grouped(OPS) + " ops, or "
                + Numbers.grouped(OPS_OF_A_RANK) + " on one rank; use fewer rounds, ranks or bytes");
    }
}
