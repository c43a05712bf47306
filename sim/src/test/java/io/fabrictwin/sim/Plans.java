package io.fabrictwin.sim;

import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.timed.Simulation;
import io.fabrictwin.sim.timed.Timing;
import java.nio.file.Path;
import java.util.SplittableRandom;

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
        return new Simulation(plan, fabric, fold, new SplittableRandom(1), null)
                .run(Census.of(plan, fold, 1).lanes(), folding);
    }
}
