package io.fabrictwin.sim.check;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.check.explain.Assumptions;
import io.fabrictwin.sim.check.explain.Counterexample;
import io.fabrictwin.sim.check.machine.Witness;
import io.fabrictwin.sim.check.unroll.Partition;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the parts of a plan have shown so far, kept without the parts themselves. */
final class Verdict {
    private final Plan plan;
    private final Assumptions assumptions;
    private final Map<Status, Finding> findings = new EnumMap<>(Status.class);
    private Status status = Status.OK;
    private @Nullable String bound;
    private long states;
    private long doorbells;
    private int rounds = 1;
    private boolean posts;
    private boolean sharesQueues;

    Verdict(Plan plan) {
        this.plan = plan;
        assumptions = new Assumptions(plan);
    }

    void add(UnrolledPlan code, Prover prover) {
        status = status.worse(prover.status());
        bound = bound == null ? prover.bound : bound;
        states += prover.states;
        doorbells += prover.ending.nics.doorbells();
        rounds = Math.max(rounds, code.rounds);
        posts |= !code.posts.isEmpty();
        sharesQueues |= code.sharesQueues();
        assumptions.add(code, prover.status() == Status.OK ? Counterexample.unrung(prover.ending) : List.of());
        explain(Status.RACE, code, prover.race);
        explain(Status.HANG, code, prover.hang);
    }

    private void explain(Status kind, UnrolledPlan code, @Nullable Witness witness) {
        if (witness != null) {
            findings.computeIfAbsent(kind, key -> Counterexample.of(code, witness));
        }
    }

    /** Some of the plan was not looked at, for this reason. */
    void stopped(String reason) {
        status = status.worse(Status.UNKNOWN);
        bound = reason;
    }

    Status status() {
        return status;
    }

    long states() {
        return states;
    }

    Row cells(List<Partition.Member> lanes) {
        Row cells = Row.EMPTY
                .with(Checker.METHOD, states > 0 ? "search" : "happens-before")
                .with(Checker.LANES, (long) lanes.size())
                .with(
                        Checker.OPS,
                        lanes.stream().mapToLong(Partition.Member::ops).sum());
        cells = states > 0 ? cells.with(Checker.STATES, states) : cells;
        // Where lanes share a queue, the number of rings depends on the order.
        return status == Status.OK && posts && !sharesQueues && plan.jobs().size() == 1
                ? cells.with(Columns.DOORBELLS, Math.round((double) doorbells / rounds))
                : cells;
    }

    List<Finding> findings() {
        return Stream.of(Status.RACE, Status.HANG)
                .flatMap(kind -> Stream.ofNullable(findings.get(kind)))
                .toList();
    }

    List<String> notes() {
        Stream<String> open = bound == null || status == Status.RACE
                ? Stream.empty()
                : Stream.of((status == Status.HANG ? "A race is not ruled out: " : "Not proved: ") + bound + ".");
        return Stream.concat(open, assumptions.sentences(rounds).stream()).toList();
    }
}
