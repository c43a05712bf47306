package io.fabrictwin.sim.check;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.sim.check.unroll.Partition;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.Unroller;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import io.fabrictwin.sim.memory.Ledger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tries every order of a plan, for hangs, races and use after free. {@code ok} is a proof; at a bound the status is {@code
 * unknown}. It keeps no state, so one instance serves any number of threads.
 */
@Api("new")
public final class Checker implements Engine {
    /** How the verdict was reached: {@code happens-before} or {@code search}. */
    public static final Column<String> METHOD = Column.text("method");

    public static final Column<Long> LANES = Column.count("lanes");

    /** Those checked, of all lanes together. */
    public static final Column<Long> OPS = Column.count("ops");

    /** Those that a search visited. */
    public static final Column<Long> STATES = Column.count("states");

    private static final String MEND = "; use fewer ranks, rounds or bytes, or raise --max-ops";
    private static final int WORK_PER_OP = 250;
    private static final int WORK_PER_STATE = 1000;

    /** The bound on ops holds for each independent part. All parts together may have so many times more. */
    private static final int MOST_PARTS_OPS = 8;

    /** Small bounds still allow the work that any small plan takes. */
    private static final long LEAST_WORK = 10_000_000;

    /** Of a plan past the bound, so many ops are still looked through for a finding. */
    private static final long OPENING_OPS = 200_000;

    private final Bounds bounds;

    public Checker() {
        this(Bounds.DEFAULT);
    }

    public Checker(Bounds bounds) {
        this.bounds = bounds;
    }

    @Override
    public String name() {
        return "check";
    }

    @Override
    public Outcome evaluate(Plan plan) {
        // Even listing the lanes of a whole training step would fill the memory.
        if (plan.programs().stream()
                                .mapToDouble(program -> (double) program.channelLaunches(0))
                                .sum()
                        * plan.ranks()
                > bounds.ops()) {
            return unknown(plan, "the plan has far more than " + Numbers.grouped(bounds.ops()) + " ops" + MEND);
        }
        try {
            OpCount size = size(plan);
            WorkBudget budget = budget(size.ops() <= MOST_PARTS_OPS * bounds.ops() ? size.ops() : 0);
            Optional<Partition> whole = size.ops() <= MOST_PARTS_OPS * bounds.ops() && size.lanes() <= bounds.ops()
                    ? Partition.of(plan, bounds.ops(), budget)
                    : Optional.empty();
            if (whole.isPresent()) {
                return check(whole.get(), budget, new Verdict(plan));
            }
            String tooLong = "the plan has more than " + Numbers.grouped(bounds.ops()) + " ops";
            long opsPerLane = Math.min(OPENING_OPS, bounds.ops()) / size.lanes();
            if (opsPerLane == 0) {
                return unknown(plan, tooLong + MEND);
            }
            Verdict verdict = new Verdict(plan);
            verdict.stopped(tooLong + ", so only the first " + Numbers.grouped(opsPerLane)
                    + " of each lane were checked" + MEND);
            return check(Partition.opening(plan, opsPerLane, budget), budget, verdict);
        } catch (WorkBudget.Spent e) {
            return unknown(plan, String.valueOf(e.getMessage()));
        }
    }

    /** Of all ranks together; counting stops once nothing could be checked. */
    private record OpCount(long lanes, long ops) {}

    private OpCount size(Plan plan) {
        WorkBudget budget = budget(0);
        long most = MOST_PARTS_OPS * bounds.ops();
        long lanes = 0;
        long ops = 0;
        for (int rank = 0;
                rank < plan.ranks() && lanes <= bounds.ops() && (ops <= most || lanes <= OPENING_OPS);
                rank++) {
            for (Lane lane : plan.lanes(rank)) {
                budget.spend(1);
                lanes++;
                ops = Math.min(most + 1, ops + Math.min(most + 1, lane.script().size()));
            }
        }
        return new OpCount(lanes, ops);
    }

    private WorkBudget budget(long ops) {
        return new WorkBudget(
                LEAST_WORK + WORK_PER_OP * Math.max(bounds.ops(), 2 * ops),
                "the proof passed the work that a bound of " + Numbers.grouped(bounds.ops()) + " ops allows" + MEND);
    }

    private Outcome check(Partition partition, WorkBudget budget, Verdict verdict) {
        Plan plan = partition.plan;
        WorkBudget searching = new WorkBudget(
                WORK_PER_STATE * bounds.states(),
                "the order of some ops matters, and the search of their orders passed its bound of "
                        + Numbers.grouped(bounds.states())
                        + " states; use fewer ranks, lanes or rounds, or raise --max-states");
        try {
            for (List<Partition.Member> part : partition.parts()) {
                if (verdict.status() != Status.RACE) {
                    UnrolledPlan code = Unroller.unroll(partition, part, budget);
                    verdict.add(code, new Prover(code, budget, searching, bounds.states() - verdict.states()));
                }
            }
        } catch (WorkBudget.Spent e) {
            verdict.stopped(String.valueOf(e.getMessage()));
        }
        return outcome(plan, verdict.status(), verdict.cells(partition.members()), verdict.findings(), verdict.notes());
    }

    private Outcome unknown(Plan plan, String reason) {
        return outcome(plan, Status.UNKNOWN, Row.EMPTY, List.of(), List.of("Not proved: " + reason + "."));
    }

    /** Jobs that run at once share one verdict. */
    private Outcome outcome(Plan plan, Status status, Row cells, List<Finding> findings, List<String> notes) {
        Optional<Finding> shortage = new Ledger(plan, plan.ranks()).shortage();
        Status worst = shortage.map(Finding::status).orElse(Status.OK).worse(status);
        return new Outcome(
                plan.jobs().stream()
                        .map(job -> job.row(name(), worst).with(cells))
                        .toList(),
                Stream.concat(findings.stream(), shortage.stream()).toList(),
                notes,
                Telemetry.NONE,
                List.of());
    }
}
