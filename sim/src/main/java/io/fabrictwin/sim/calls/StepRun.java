package io.fabrictwin.sim.calls;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.StepSpec;
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StepColumns;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.memory.Ledger;
import io.fabrictwin.sim.telemetry.Tracer;
import io.fabrictwin.sim.telemetry.Usage;
import io.fabrictwin.sim.timed.Timing;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The short cut {@value #NAME}, and the accounts of a step. Each kind of call is simulated once, op by op, and one rank
 * of each kind then plays its streams with those times ({@link StreamReplay}).
 *
 * <p>What is lost: a call always meets the traffic of all its other groups, its members start and end together, and calls
 * that overlap share kinds of link and not single ones.
 */
public final class StepRun {
    static final String NAME = "alike-calls";

    private static final double OPS_A_PEER = 200;
    private static final int USUAL_PEERS = 64;
    private static final int DRAWN_RANKS = 3;
    private static final int DRAWN_SLOTS = 150;

    /** The simulator proper. */
    @FunctionalInterface
    public interface OpEngine {
        OpTiming time(Plan plan);
    }

    /** @param standIn gives the simulated rank that a rank is like */
    public record OpTiming(Timing timing, Usage usage, IntUnaryOperator standIn, List<String> shortcuts) {}

    private final Plan plan;
    private final Job job;
    private final StepSpec spec;
    private final OpEngine engine;
    private final IdentityHashMap<LibraryCall, CallCost> costs = new IdentityHashMap<>();

    private final Map<LibraryCall, CallCost> measured = new LinkedHashMap<>();

    /** For each representative, how many ranks it stands for. */
    private final SortedMap<Integer, Integer> weights = new TreeMap<>();

    private final Plan calm;
    private final StreamReplay replay;
    private List<Finding> findings = List.of();

    /** Whether the plan is one step and nothing else. Beside another job, its calls do not have the fabric to themselves. */
    public static boolean appliesTo(Plan plan) {
        return plan.jobs().size() == 1 && plan.jobs().get(0).step().isPresent();
    }

    /** Roughly how many ops it takes to time the plan's calls. */
    public static double work(Plan plan) {
        return plan.programs().get(0).calls().stream()
                .mapToDouble(call -> OPS_A_PEER
                        * call.groups().size()
                        * Math.min(call.groups().size(), USUAL_PEERS))
                .sum();
    }

    public StepRun(Plan plan, OpEngine engine) {
        this.plan = plan;
        this.engine = engine;
        job = plan.jobs().get(0);
        spec = job.step().orElseThrow();
        IntStream.range(0, plan.ranks())
                .forEach(rank -> weights.merge(spec.representative().applyAsInt(rank), 1, Integer::sum));
        int[] representatives =
                weights.keySet().stream().mapToInt(Integer::intValue).toArray();
        TimedFaults faults = new TimedFaults(plan, engine);
        calm = faults.calm();
        replay = new StreamReplay(plan.programs().get(0), spec, representatives, this::cost, faults);
        try {
            replay.run().ifPresent(why -> findings = List.of(new Finding(Status.HANG, why, List.of())));
        } catch (CallCost.StuckCall stuck) {
            findings = stuck.findings;
        }
    }

    private CallCost cost(StreamOp.Issued issued) {
        return costs.computeIfAbsent(issued.call(), call -> measured.entrySet().stream()
                .filter(known -> differOnlyInSize(known.getKey(), call))
                .flatMap(known -> known
                        .getValue()
                        .scaled((double) call.bytes() / known.getKey().bytes())
                        .stream())
                .findFirst()
                .orElseGet(() -> measured.computeIfAbsent(call, any -> CallCost.measure(calm, call, engine))));
    }

    private boolean differOnlyInSize(LibraryCall one, LibraryCall other) {
        return one.communicator().equals(other.communicator())
                && CallFamily.of(one).equals(CallFamily.of(other))
                && Stream.of(one, other)
                        .allMatch(call ->
                                call.counts().isEmpty() && !spec.timedAs().containsKey(call));
    }

    /** Whether simulating the plan op by op would time the same calls. */
    public boolean isThePlan() {
        return spec.timedAs().isEmpty();
    }

    /** Tells a tracer all that the representatives did. */
    public void trace(Tracer tracer) {
        for (RankAccount rank : replay.accounts()) {
            for (RankAccount.Activity each : rank.activities) {
                if (tracer.wants(rank.rank, (long) each.end())) {
                    tracer.span(
                            rank.rank,
                            each.track(),
                            Op.NONE,
                            each.name(),
                            (long) each.start(),
                            (long) each.end(),
                            each.bytes());
                }
            }
        }
    }

    public Outcome outcome(String engineName) {
        Ledger ledger = new Ledger(plan, plan.ranks());
        List<Finding> all =
                Stream.concat(findings.stream(), ledger.shortage().stream()).toList();
        Row row = all.isEmpty()
                ? timedRow(engineName)
                : job.row(engineName, all.get(0).status());
        String fidelity = Stream.concat(
                        Stream.of(NAME),
                        costs.values().stream()
                                .flatMap(cost -> cost.shortcuts().stream())
                                .distinct()
                                .sorted())
                .collect(Collectors.joining(", "));
        return new Outcome(
                List.of(row.with(Columns.PEAK_MEMORY_BYTES, ledger.peak()).with(Columns.FIDELITY, fidelity)),
                all,
                List.of(),
                all.isEmpty()
                        ? new Telemetry(List.of(), timeline(), List.of(), List.of()).withCalls(calls())
                        : Telemetry.NONE,
                List.of());
    }

    /** Adds the accounts to the outcome of simulating every op. What its time leaves over counts as exposed. */
    public Outcome accountFor(Outcome everyOp) {
        Row row = everyOp.rows().get(0);
        if (!findings.isEmpty() || row.find(Columns.TIME_US).isEmpty()) {
            return everyOp;
        }

        double time = row.get(Columns.TIME_US) * Time.US * replay.steps();
        return new Outcome(
                List.of(withAccounts(row, time, Math.max(0, time - busiest().compute - busiest().bubble))),
                everyOp.findings(),
                everyOp.notes(),
                everyOp.telemetry().withCalls(calls()),
                everyOp.samples());
    }

    private Row timedRow(String engineName) {
        RankAccount busiest = busiest();
        Cause bottleneck = busiest.calls.values().stream()
                .max(Comparator.comparingDouble(totals -> totals.exposed))
                .filter(totals -> busiest.exposed() > busiest.compute)
                .map(totals -> totals.cost.bottleneck())
                .orElse(Cause.COMPUTE);
        Row row = job.row(engineName, Status.OK, replay.stepTime())
                .with(Columns.BOTTLENECK, bottleneck.toString())
                .with(Columns.DOORBELLS, total(CallCost::doorbells))
                .with(Columns.WIRE_BYTES, total(CallCost::wireBytes));
        return withAccounts(row, replay.stepTime() * replay.steps(), busiest.exposed());
    }

    private Row withAccounts(Row row, double time, double exposed) {
        Row split = row.with(StepColumns.COMPUTE_US, perStep(busiest().compute))
                .with(StepColumns.EXPOSED_US, perStep(exposed))
                .with(StepColumns.BUBBLE_US, perStep(busiest().bubble));
        return spec.tokens() > 0 ? split.with(StepColumns.TOKENS_PER_S, spec.tokens() * 1e6 / perStep(time)) : split;
    }

    /** In microseconds. */
    private double perStep(double picoseconds) {
        return Time.toMicros(picoseconds) / replay.steps();
    }

    private RankAccount busiest() {
        return Collections.max(replay.accounts(), Comparator.comparingDouble(rank -> rank.compute));
    }

    private long total(ToDoubleFunction<CallCost> ofOneCall) {
        double total = 0;
        for (RankAccount rank : replay.accounts()) {
            for (RankAccount.CallTotals totals : rank.calls.values()) {
                total += ofOneCall.applyAsDouble(totals.cost) * totals.count * weights.getOrDefault(rank.rank, 0);
            }
        }
        return Math.round(total / replay.steps());
    }

    /** The busiest rank's calls, and then the kinds that only other ranks make, none of which it waits for. */
    private List<Row> calls() {
        RankAccount busiest = busiest();
        Map<CallKind, Row> rows = new LinkedHashMap<>();
        Stream.concat(Stream.of(busiest), replay.accounts().stream())
                .forEach(rank -> rank.calls.forEach((kind, totals) -> {
                    if (totals.count > 0) {
                        RankAccount.CallTotals own = busiest.calls.get(kind);
                        rows.computeIfAbsent(kind, unused -> Row.EMPTY
                                .with(StepColumns.GROUP, kind.group())
                                .with(StepColumns.OP, kind.op().toString())
                                .with(Columns.RANKS, (long) kind.ranks())
                                .with(Columns.BYTES, kind.bytes())
                                .with(
                                        StepColumns.COUNT,
                                        Math.max(1, Math.round((double) totals.count / replay.steps())))
                                .with(Columns.TIME_US, perStep(totals.time))
                                .with(StepColumns.EXPOSED_US, perStep(own == null ? 0 : own.exposed))
                                .with(StepColumns.ALONE_US, Time.toMicros((double)
                                        totals.cost.times().getOrDefault(rank.rank, 0L))));
                    }
                }));
        return rows.values().stream()
                .sorted(Comparator.comparing(row -> row.get(StepColumns.GROUP)))
                .toList();
    }

    /** The first representative, the last, and one between. */
    private List<Telemetry.Span> timeline() {
        List<RankAccount> ranks = replay.accounts();
        return IntStream.range(0, DRAWN_RANKS)
                .map(i -> i * (ranks.size() - 1) / (DRAWN_RANKS - 1))
                .distinct()
                .boxed()
                .flatMap(i -> ranks.get(i).timeline(replay.end(), DRAWN_SLOTS).stream())
                .toList();
    }
}
