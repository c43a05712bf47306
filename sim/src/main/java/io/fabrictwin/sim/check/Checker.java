package io.fabrictwin.sim.check;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.sim.memory.Ledger;
import java.util.List;
import java.util.Objects;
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

    private static final int WORK_PER_OP = 250;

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
        String mend = "; use fewer ranks, rounds or bytes, or raise --max-ops";
        Budget budget = new Budget(
                LEAST_WORK + WORK_PER_OP * bounds.ops(),
                "the proof passed the work that a bound of " + Numbers.grouped(bounds.ops()) + " ops allows" + mend);
        String tooLong = "the plan has more than " + Numbers.grouped(bounds.ops()) + " ops";
        try {
            long opsPerLane = opsPerLane(plan, budget);
            if (opsPerLane == 0) {
                return unknown(plan, tooLong + mend);
            }
            Unrolled code = Unroller.unroll(plan, opsPerLane, budget);
            if (code.hasStandIn) {
                return unknown(
                        plan,
                        "this plan moves stand-in bytes in place of its data, so it is not the one that run executes;"
                                + " set policy.poster=executor to check that one, or use fewer ranks or bytes");
            }
            Inquiry inquiry = new Inquiry(code, bounds, budget);
            if (code.isCut() && inquiry.race == null) {
                inquiry.bound = tooLong + ", so only the first " + Numbers.grouped(opsPerLane)
                        + " of each lane were checked" + mend;
            }
            return outcome(code, inquiry);
        } catch (Budget.Spent e) {
            return unknown(plan, String.valueOf(e.getMessage()));
        }
    }

    /** Where to cut the lanes, if the plan is past the bound. */
    private long opsPerLane(Plan plan, Budget budget) {
        long opening = Math.min(OPENING_OPS, bounds.ops());
        long lanes = 0;
        long ops = 0;
        for (int rank = 0; rank < plan.ranks() && (ops <= bounds.ops() || lanes <= opening); rank++) {
            for (Lane lane : plan.lanes(rank)) {
                budget.spend(1);
                lanes++;
                ops += Math.min(bounds.ops() + 1, Math.max(1, lane.script().size()));
            }
        }
        return ops <= bounds.ops() ? Long.MAX_VALUE : opening / lanes;
    }

    private Outcome unknown(Plan plan, String reason) {
        return outcome(plan, Status.UNKNOWN, Row.EMPTY, List.of(), List.of("Not proved: " + reason + "."));
    }

    private Outcome outcome(Unrolled code, Inquiry inquiry) {
        Status status = inquiry.status();
        Row cells = Row.EMPTY
                .with(METHOD, inquiry.states > 0 ? "search" : "happens-before")
                .with(LANES, (long) code.tracks.size())
                .with(OPS, code.tracks.stream().mapToLong(track -> track.ops).sum());
        if (inquiry.states > 0) {
            cells = cells.with(STATES, inquiry.states);
        }
        // Where lanes share a queue, the number of rings depends on the order.
        if (status == Status.OK
                && !code.posts.isEmpty()
                && !code.sharesQueues()
                && code.plan.jobs().size() == 1) {
            cells = cells.with(
                    Columns.DOORBELLS, Math.round((double) inquiry.ending.nics.doorbells() / Math.max(1, code.rounds)));
        }
        List<Finding> findings = Stream.of(inquiry.race, inquiry.hang)
                .filter(Objects::nonNull)
                .map(witness -> Counterexample.of(code, witness))
                .toList();
        return outcome(code.plan, status, cells, findings, Caveats.of(code, inquiry));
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
