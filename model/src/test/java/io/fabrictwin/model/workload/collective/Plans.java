package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.study.Study;
import java.nio.file.Path;

final class Plans {
    private Plans() {}

    static Plan of(String profile, int nodes, int gpus, Object op, Object bytes, String... more) {
        return Study.parse("", Path.of("study.yaml"))
                .with(
                        "workload.kind=collective",
                        "cluster.profile=" + profile,
                        "cluster.nodes=" + nodes,
                        "cluster.gpus_per_node=" + gpus,
                        "workload.op=" + op,
                        "workload.bytes=" + bytes)
                .with(more)
                .points()
                .get(0)
                .plan();
    }
}
