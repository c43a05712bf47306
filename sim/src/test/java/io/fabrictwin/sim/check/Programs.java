package io.fabrictwin.sim.check;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.check.unroll.Partition;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.Unroller;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.nio.file.Path;
import java.util.Arrays;

/** Programs for the checker's tests. A lane is written "RANK | op; op; ...". */
final class Programs {
    static final String NODE = "cluster: {profile: mi355x-pollara, nodes: 1, gpus_per_node: 2}\n";
    static final String EFA =
            "cluster: {profile: p5en-efa, nodes: 2, gpus_per_node: 1}\npolicy: {posting: gpu-direct}\n";
    static final String RC =
            "cluster: {profile: mi355x-pollara, nodes: 2, gpus_per_node: 1}\npolicy: {posting: gpu-direct}\n";

    private Programs() {}

    static Study study(String cluster, String... lanes) {
        StringBuilder yaml = new StringBuilder(cluster)
                .append(
                        "workload:\n  kind: program\n  buffers: {x: 4KiB, y: 4KiB, b: 4KiB, c: 4KiB, temp: 4KiB}\n  lanes:\n");
        for (String lane : lanes) {
            String[] parts = lane.split("\\|");
            yaml.append("    - rank: ").append(parts[0]).append("\n      ops:\n");
            Arrays.stream(parts[1].split(";"))
                    .filter(op -> !op.isBlank())
                    .forEach(op -> yaml.append("        - ").append(op.strip()).append('\n'));
        }
        return Study.parse(yaml.toString(), Path.of("program.yaml"));
    }

    static Study example(String name) {
        return Study.load(Path.of(System.getProperty("twin.root"), "examples", name));
    }

    static Plan plan(Study study) {
        return study.points().get(0).plan();
    }

    static Outcome check(Study study) {
        return new Checker().evaluate(plan(study));
    }

    static Status verdict(Study study) {
        return check(study).status();
    }

    static String summary(Study study) {
        return check(study).findings().get(0).summary();
    }

    /** The whole plan as one part. */
    static UnrolledPlan unrolled(Plan plan) {
        Partition whole = Partition.opening(plan, Long.MAX_VALUE, plenty());
        return Unroller.unroll(whole, whole.members(), plenty());
    }

    static WorkBudget plenty() {
        return new WorkBudget(Long.MAX_VALUE, "");
    }
}
