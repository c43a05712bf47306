package io.fabrictwin.sim;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.fold.BrokenSymmetry;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.telemetry.ChromeTrace;
import io.fabrictwin.sim.timed.Simulation;
import io.fabrictwin.sim.timed.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Times a plan. It keeps no state, so one instance serves any number of threads. */
@Api("new")
public final class Simulator implements Engine {
    private final boolean folding;

    public Simulator() {
        this(true);
    }

    /** Folding changes no result, only the time that it takes to get. */
    public Simulator(boolean folding) {
        this.folding = folding;
    }

    @Override
    public String name() {
        return "sim";
    }

    @Override
    public Outcome evaluate(Plan plan) {
        Optional<Outcome> shortage = Oversize.outcome(plan, name());
        if (shortage.isPresent()) {
            return shortage.get();
        }
        Fabric fabric = plan.fabric();
        NodeFold fold = fold(plan, fabric);
        try {
            Outcome outcome = outcome(plan, fabric, census(plan, fold).orRefuse());
            if (fold.copies() == 1 || outcome.status() == Status.OK || outcome.status() == Status.OUT_OF_MEMORY) {
                return outcome;
            }
            // A hang's or a race's explanation should name the real ranks, and count every stuck lane.
            Census all = census(plan, NodeFold.none(plan, ""));
            return all.fits() ? outcome(plan, fabric, all) : outcome;
        } catch (BrokenSymmetry e) {
            return outcome(
                    plan,
                    fabric,
                    census(plan, NodeFold.none(plan, NodeFold.UNLIKE_WORK)).orRefuse());
        }
    }

    /** Simulates nothing. Refuses a plan that is past the limits, and gives the finding of one that memory cannot hold. */
    public Optional<Finding> admit(Plan plan) {
        Optional<Finding> shortage =
                Oversize.outcome(plan, name()).map(outcome -> outcome.findings().get(0));
        if (shortage.isEmpty()) {
            census(plan, fold(plan, plan.fabric())).orRefuse();
        }
        return shortage;
    }

    private NodeFold fold(Plan plan, Fabric fabric) {
        return folding ? NodeFold.of(plan, fabric) : NodeFold.none(plan, "--no-folding was given");
    }

    /** As {@link #evaluate}, and adds the first pass of every rank to the trace, under the label. */
    public Outcome trace(Plan plan, ChromeTrace trace, String label) {
        Census census = Census.of(plan, NodeFold.none(plan, "--trace follows every rank"), 1)
                .orRefuse();
        ChromeTrace.Point point = trace.point(label, plan.ranks());
        new Simulation(
                        plan,
                        plan.fabric(),
                        census.fold(),
                        new SplittableRandom(plan.noise().seed()).split(),
                        point)
                .run(census.lanes(), false);
        return evaluate(plan).withNotes(point.note().stream().toList());
    }

    /** Without jitter every pass is the same as the first. */
    private Census census(Plan plan, NodeFold fold) {
        return Census.of(plan, fold, folding && plan.noise().jitter() == 0 ? 1 : plan.repeats());
    }

    private Outcome outcome(Plan plan, Fabric fabric, Census census) {
        SplittableRandom random = new SplittableRandom(plan.noise().seed());
        List<Timing> passes = new ArrayList<>();
        List<Finding> findings = List.of();
        for (int i = 0; i < census.passes(); i++) {
            Timing pass =
                    new Simulation(plan, fabric, census.fold(), random.split(), null).run(census.lanes(), folding);
            findings = findings.isEmpty() ? pass.findings() : findings;
            passes.add(i == 0 ? pass : pass.timesOnly());
        }
        return new Outcome(
                Rows.of(plan, name(), passes),
                findings,
                passes.get(0).notes(),
                passes.get(0).telemetry(),
                List.of());
    }
}
