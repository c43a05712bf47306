package io.fabrictwin.sim;

import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.telemetry.ChromeTrace;
import io.fabrictwin.sim.timed.BrokenSymmetry;
import io.fabrictwin.sim.timed.Simulation;
import io.fabrictwin.sim.timed.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Times a plan. It keeps no state, so one instance serves any number of threads. */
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
        Fabric fabric = plan.fabric();
        if (!folding) {
            return outcome(plan, fabric, NodeFold.none(plan, "--no-folding was given"));
        }
        NodeFold fold = NodeFold.of(plan, fabric);
        try {
            Outcome outcome = outcome(plan, fabric, fold);
            // An explanation names real ranks and counts every stuck lane.
            boolean explained =
                    fold.copies() == 1 || outcome.status() == Status.OK || outcome.status() == Status.OUT_OF_MEMORY;
            return explained
                    ? outcome
                    : outcome(plan, fabric, NodeFold.none(plan, "a " + outcome.status() + " has to be explained"));
        } catch (BrokenSymmetry e) {
            return outcome(plan, fabric, NodeFold.none(plan, "the nodes do different work"));
        }
    }

    /** As {@link #evaluate}, and adds the first pass of every rank to the trace, under the label. */
    public Outcome trace(Plan plan, ChromeTrace trace, String label) {
        ChromeTrace.Point point = trace.point(label, plan.ranks());
        NodeFold fold = NodeFold.none(plan, "--trace follows every rank");
        new Simulation(
                        plan,
                        plan.fabric(),
                        fold,
                        new SplittableRandom(plan.noise().seed()).split(),
                        point)
                .run(lanes(plan, fold));
        return evaluate(plan).withNotes(point.note().stream().toList());
    }

    private Outcome outcome(Plan plan, Fabric fabric, NodeFold fold) {
        List<List<Lane>> lanes = lanes(plan, fold);
        // Without jitter every pass is the same as the first.
        int count = folding && plan.noise().jitter() == 0 ? 1 : plan.repeats();
        SplittableRandom random = new SplittableRandom(plan.noise().seed());
        List<Timing> passes = new ArrayList<>();
        List<Finding> findings = List.of();
        for (int i = 0; i < count; i++) {
            Timing pass = new Simulation(plan, fabric, fold, random.split(), null).run(lanes);
            findings = findings.isEmpty() ? pass.findings() : findings;
            passes.add(
                    i == 0 ? pass : new Timing(pass.jobs(), pass.peakMemory(), List.of(), Telemetry.NONE, List.of()));
        }
        return new Outcome(
                Rows.of(plan, name(), passes),
                findings,
                passes.get(0).notes(),
                passes.get(0).telemetry(),
                List.of());
    }

    private static List<List<Lane>> lanes(Plan plan, NodeFold fold) {
        return IntStream.range(0, fold.ranks()).mapToObj(plan::lanes).toList();
    }
}
