package io.fabrictwin.sim;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.calls.CallFlows;
import io.fabrictwin.sim.calls.StepRun;
import io.fabrictwin.sim.fold.BrokenSymmetry;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.fold.Rails;
import io.fabrictwin.sim.shortcut.OneRail;
import io.fabrictwin.sim.shortcut.ShortPlan;
import io.fabrictwin.sim.shortcut.Shortcuts;
import io.fabrictwin.sim.telemetry.ChromeTrace;
import io.fabrictwin.sim.timed.Approximation;
import io.fabrictwin.sim.timed.Simulation;
import io.fabrictwin.sim.timed.Timing;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Times a plan. It keeps no state, so one instance serves any number of threads. */
@Api("new")
public final class Simulator implements Engine {
    /** A plan with fewer ops than this takes a moment anyway, and no steady state is skipped in it. */
    private static final long QUICK_OPS = 200_000;

    /** Luck averages out in a plan of more ops. It may run on a sample of its nodes, and no round begins after so many. */
    private static final long OPS_TO_SAMPLE = 1_000_000;

    private static final int RANKS_FOR_ONE_RAIL = 128;

    private final boolean folding;
    private final boolean exact;

    public Simulator() {
        this(true);
    }

    /** Without folding, every round, step, channel and node is simulated. Crowded links may still share solves. */
    public Simulator(boolean folding) {
        this(folding, false);
    }

    private Simulator(boolean folding, boolean exact) {
        this.folding = folding;
        this.exact = exact;
    }

    /** One that takes no short cut at all: the reference for the others. */
    public static Simulator exact() {
        return new Simulator(false, true);
    }

    @Override
    public String name() {
        return "sim";
    }

    @Override
    public Outcome evaluate(Plan plan) {
        return Oversize.outcome(plan, name())
                .orElseGet(() -> StepRun.appliesTo(plan) ? step(plan) : evaluate(shortest(plan)));
    }

    private Outcome step(Plan plan) {
        StepRun calls = new StepRun(plan, this::timeOnce);
        return folding || !calls.isThePlan()
                ? calls.outcome(name())
                : calls.accountFor(evaluate(ShortPlan.exact(plan)));
    }

    /** One pass through a plan of one call. */
    private StepRun.OpTiming timeOnce(Plan plan) {
        ShortPlan timed = shortest(plan);
        Fabric fabric = plan.fabric();
        Function<NodeFold, StepRun.OpTiming> pass = nodes -> {
            PlanSize size = size(timed.plan(), nodes).orRefuse();
            Set<Approximation> allowed = allowed(size.listedOps() > QUICK_OPS);
            Simulation simulation = new Simulation(
                    timed,
                    fabric,
                    nodes,
                    allowed,
                    new SplittableRandom(plan.noise().seed()),
                    null);
            Timing timing = simulation.run(size.lanes(), (run, done) -> PlanSize.requireWithinLimit(run));
            return new StepRun.OpTiming(
                    timing, simulation.usage(), nodes::standIn, shortcuts(timed, timing.approximations()));
        };
        NodeFold fold = fold(timed, fabric);
        try {
            return pass.apply(fold);
        } catch (BrokenSymmetry e) {
            return pass.apply(NodeFold.none(plan, NodeFold.UNLIKE_WORK).on(fold.rails()));
        }
    }

    private static List<String> shortcuts(ShortPlan timed, Set<Approximation> used) {
        return Stream.concat(timed.shortcuts().stream(), used.stream().map(Approximation::toString))
                .toList();
    }

    @Override
    public Outcome replicate(Plan plan, LongFunction<Plan> withSeed) {
        return Replications.of(plan, withSeed, this);
    }

    /** The one place where the passes over a plan are applied. */
    private ShortPlan shortened(Plan plan, Rails rails) {
        if (!folding) {
            return ShortPlan.exact(plan);
        }
        return (CallFlows.appliesTo(plan) ? CallFlows.shorten(plan, this::timeOnce) : Optional.<ShortPlan>empty())
                .orElseGet(() -> Shortcuts.apply(plan, rails));
    }

    /** Only a trace needs every rail. */
    private ShortPlan shortest(Plan plan) {
        return shortened(plan, folding && plan.ranks() >= RANKS_FOR_ONE_RAIL ? OneRail.of(plan) : Rails.ALL);
    }

    Outcome evaluate(ShortPlan timed) {
        Plan plan = timed.plan();
        Fabric fabric = plan.fabric();
        NodeFold fold = fold(timed, fabric);
        try {
            Outcome outcome = outcome(timed, fabric, size(plan, fold).orRefuse());
            if (fold.copies() == 1 || outcome.status() == Status.OK || outcome.status() == Status.OUT_OF_MEMORY) {
                return outcome;
            }
            // A hang's or a race's explanation should name the real ranks, and count every stuck lane.
            PlanSize all = size(plan, NodeFold.none(plan, "").on(fold.rails()));
            return all.fits() ? outcome(timed, fabric, all) : outcome;
        } catch (BrokenSymmetry e) {
            return outcome(
                    timed,
                    fabric,
                    size(plan, NodeFold.none(plan, NodeFold.UNLIKE_WORK).on(fold.rails()))
                            .orRefuse());
        }
    }

    /** Simulates nothing. Refuses a plan that is past the limits, and says what any other will take. */
    public WorkForecast admit(Plan plan) {
        Optional<Outcome> shortage = Oversize.outcome(plan, name());
        if (shortage.isPresent()) {
            return WorkForecast.ofShortage(shortage.get().findings().get(0));
        }
        if (folding && (StepRun.appliesTo(plan) || CallFlows.appliesTo(plan))) {
            return WorkForecast.of(plan, NodeFold.none(plan, ""), StepRun.work(plan));
        }
        ShortPlan timed = shortest(plan);
        NodeFold fold = fold(timed, plan.fabric());
        double work = PlanSize.sampledWork(timed.plan(), fold, folding ? 1 : plan.repeats(), folding);
        if (work > PlanSize.MOST_PARTS) {
            size(timed.plan(), fold).orRefuse();
        }
        return WorkForecast.of(plan, fold, work);
    }

    private NodeFold fold(ShortPlan timed, Fabric fabric) {
        Plan plan = timed.plan();
        if (!folding) {
            return NodeFold.none(plan, "--no-folding was given");
        }
        Rails rails = timed.weights().rails();
        NodeFold exact = NodeFold.of(plan, fabric).on(rails);
        boolean ofHashes = timed.weights().hashesAverageOut();
        if (exact.copies() > 1
                || (plan.noise().jitter() == 0 && !ofHashes)
                || PlanSize.sampledWork(plan, exact, 1, true) < OPS_TO_SAMPLE) {
            return exact;
        }
        NodeFold sample = NodeFold.sampling(plan, fabric, ofHashes, rails).on(rails);
        return sample.copies() > 1 ? sample : exact;
    }

    /** As {@link #evaluate}, and adds the first pass of every rank to the trace, under the label. */
    public Outcome trace(Plan plan, ChromeTrace trace, String label) {
        if (folding && StepRun.appliesTo(plan)) {
            StepRun calls = new StepRun(plan, this::timeOnce);
            ChromeTrace.Point point = trace.point(label, plan.ranks());
            calls.trace(point);
            return calls.outcome(name()).withNotes(point.note().stream().toList());
        }
        ShortPlan timed = shortened(plan, Rails.ALL);
        PlanSize size = PlanSize.of(timed.plan(), NodeFold.none(plan, "--trace follows every rank"), 1, false)
                .orRefuse();
        ChromeTrace.Point point = trace.point(label, plan.ranks());
        SplittableRandom random = new SplittableRandom(plan.noise().seed()).split();
        new Simulation(timed, plan.fabric(), size.fold(), allowed(false), random, point)
                .run(size.lanes(), (ops, work) -> {});
        return evaluate(plan).withNotes(point.note().stream().toList());
    }

    /** With folding, one pass is certain to run: without jitter the others are the same, and with it they may be left out. */
    private PlanSize size(Plan plan, NodeFold fold) {
        return PlanSize.of(plan, fold, folding ? 1 : plan.repeats(), folding);
    }

    private Set<Approximation> allowed(boolean large) {
        Set<Approximation> allowed = EnumSet.noneOf(Approximation.class);
        if (large && folding) {
            allowed.add(Approximation.STEADY_STATE);
        }
        if (large && !exact) {
            allowed.add(Approximation.REUSED_TURNS);
        }
        if (!exact) {
            allowed.add(Approximation.SHARED_SOLVES);
        }
        return allowed;
    }

    private Outcome outcome(ShortPlan timed, Fabric fabric, PlanSize size) {
        Plan plan = timed.plan();
        Set<Approximation> allowed = allowed(size.listedOps() > QUICK_OPS);
        SplittableRandom random = new SplittableRandom(plan.noise().seed());
        int wanted = folding && plan.noise().jitter() == 0 ? 1 : plan.repeats();
        double work = size.listedOps() > QUICK_OPS ? size.work() : Double.POSITIVE_INFINITY;
        List<Timing> passes = new ArrayList<>();
        List<Finding> findings = List.of();
        Set<Approximation> used = EnumSet.noneOf(Approximation.class);
        for (long ops = 0; passes.size() < wanted && !(folding && ops > OPS_TO_SAMPLE); ) {
            Simulation simulation = new Simulation(timed, fabric, size.fold(), allowed, random.split(), null);
            Timing pass = WorkMeter.part(
                    passes.size(),
                    size.passes(),
                    () -> simulation.run(size.lanes(), (run, done) -> {
                        PlanSize.requireWithinLimit(run);
                        WorkMeter.report(done / work);
                    }));
            findings = findings.isEmpty() ? pass.findings() : findings;
            passes.add(passes.isEmpty() ? pass : pass.timesOnly());
            used.addAll(pass.approximations());
            ops += pass.opsRun();
        }
        if (passes.size() < wanted) {
            used.add(Approximation.FEWER_ROUNDS);
        }
        return new Outcome(
                JobRows.of(plan, name(), passes, shortcuts(timed, used)),
                findings,
                passes.get(0).notes(),
                passes.get(0).telemetry(),
                List.of());
    }
}
