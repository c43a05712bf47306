package io.fabrictwin.model;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.study.Study;
import java.nio.file.Path;

/** Small studies for tests. */
public final class Studies {
    public static final String GIN = """
            cluster:
              profile: mi355x-pollara
              nodes: 2
            workload:
              kind: gin-put
              bytes: 4MiB
            """;

    private Studies() {}

    public static Study of(String yaml) {
        return Study.parse(yaml, Path.of("s.yaml"));
    }

    public static Plan gin(String... assignments) {
        return of(GIN).with(assignments).points().get(0).plan();
    }
}
