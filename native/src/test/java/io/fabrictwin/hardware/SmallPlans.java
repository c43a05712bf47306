package io.fabrictwin.hardware;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.study.Study;
import java.nio.file.Path;

/** Small plans for the GPU executor's tests. */
public final class SmallPlans {
    private SmallPlans() {}

    /** @param settings assignments, separated by spaces */
    public static Plan collective(String settings) {
        return Study.parse("""
                cluster: {profile: ideal, gpus_per_node: 4}
                workload: {kind: custom-collective, bytes: 4KiB, max_blocks: 3}
                """, Path.of("test.yaml"))
                .with(settings.split(" "))
                .points()
                .get(0)
                .plan();
    }

    public static Plan example(String name, String... settings) {
        return Study.load(Path.of(System.getProperty("twin.root"), "examples", name))
                .with(settings)
                .points()
                .get(0)
                .plan();
    }

    /** Four ranks, whose activations and gradients are summed in different types. */
    public static Plan step(String... settings) {
        Path model = Path.of(System.getProperty("twin.root"), "examples/models/tiny-llama.json");
        return Study.parse("""
                cluster: {profile: mi355x-pollara}
                env: {NCCL_MAX_NCHANNELS: 2}
                workload: {kind: step, layout: {tp: 2, dp: 2}, micro_batch: 1, global_batch: 2, sequence: 16}
                """, Path.of("test.yaml"))
                .with("workload.model=" + model)
                .with(settings)
                .points()
                .get(0)
                .plan();
    }

    public static Plan program(String lanes, String... settings) {
        return Study.parse("""
                cluster: {profile: ideal, gpus_per_node: 2}
                workload:
                  kind: program
                  buffers: {x: 1001}
                  lanes:
                """ + lanes.indent(4), Path.of("test.yaml"))
                .with(settings)
                .points()
                .get(0)
                .plan();
    }
}
