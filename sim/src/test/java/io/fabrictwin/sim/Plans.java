package io.fabrictwin.sim;

import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.shortcut.ShortPlan;
import io.fabrictwin.sim.timed.Approximation;
import io.fabrictwin.sim.timed.Simulation;
import io.fabrictwin.sim.timed.Timing;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/** Plans and results for the simulator's tests. */
final class Plans {
    private Plans() {}

    static Plan of(String yaml, String... assignments) {
        return Study.parse(yaml, Path.of("s.yaml"))
                .with(assignments)
                .points()
                .get(0)
                .plan();
    }

    static Plan ideal(String workload, String... assignments) {
        return of("cluster: {profile: ideal, nodes: 2}\nworkload: {" + workload + "}", assignments);
    }

    /** A program on two ideal nodes, with two buffers that each take 1 us on the wire. */
    static Plan program(String lanes, String... assignments) {
        return ideal("kind: program, buffers: {a: 50kB, b: 50kB}, lanes: [" + lanes + "]", assignments);
    }

    static Plan withLanes(Plan plan, IntFunction<List<Lane>> lanes) {
        return with(plan, plan.jobs(), lanes);
    }

    static Plan with(Plan plan, List<Job> jobs, IntFunction<List<Lane>> lanes) {
        return new Plan(
                plan.cluster(),
                jobs,
                plan.buffers(),
                plan.flags(),
                plan.contexts(),
                plan.wiring(),
                lanes,
                List.of(),
                plan.repeats(),
                plan.noise(),
                plan.byExecutor(),
                plan.notes(),
                plan.attachments());
    }

    static Outcome simulate(Plan plan) {
        return new Simulator().evaluate(plan);
    }

    static Row row(Plan plan) {
        return simulate(plan).rows().get(0);
    }

    static double micros(Plan plan) {
        return row(plan).get(Columns.TIME_US);
    }

    static Timing pass(Plan plan, boolean folding) {
        Fabric fabric = plan.fabric();
        NodeFold fold = folding ? NodeFold.of(plan, fabric) : NodeFold.none(plan, "");
        return new Simulation(
                        ShortPlan.exact(plan),
                        fabric,
                        fold,
                        folding ? Set.of(Approximation.STEADY_STATE) : Set.of(),
                        new SplittableRandom(1),
                        null)
                .run(PlanSize.of(plan, fold, 1, folding).lanes(), (ops, work) -> {});
    }
}
