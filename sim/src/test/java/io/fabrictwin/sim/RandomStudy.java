package io.fabrictwin.sim;

import io.fabrictwin.model.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A small study of any workload on any hardware, drawn from a seed. */
final class RandomStudy {
    private final SplittableRandom random;
    private final List<String> settings = new ArrayList<>();

    RandomStudy(long seed) {
        random = new SplittableRandom(seed);
        switch (random.nextInt(8)) {
            case 0 -> ginPut();
            case 1 -> putStream();
            case 2 -> stream();
            case 3 -> customCollective();
            case 4 -> program();
            default -> collective();
        }
    }

    Plan plan(String... more) {
        return Plans.of(toString(), more);
    }

    @Override
    public String toString() {
        return String.join("\n", settings);
    }

    private String set(String key, Object... choices) {
        String value = choices[random.nextInt(choices.length)].toString();
        settings.add(key + ": " + value);
        return value;
    }

    private void hardware() {
        set("cluster.profile", "ideal", "mi355x-pollara", "p5-efa", "h100-ib");
        set("cluster.nodes", 2, 3, 4, 8, 12);
        set("cluster.gpus_per_node", 1, 1, 2, 4);
        set("cluster.nic.send_queue_depth", 2, 16, 512);
        if (!set("cluster.network.topology", "flat", "flat", "rail", "fat-tree").equals("flat")) {
            set("cluster.network.nodes_per_leaf", 1, 2, 4);
            set("cluster.network.oversubscription", 1, 3);
            set("cluster.network.routing", "spray", "spray", "spray", "hash");
            set("cluster.network.hop_latency", "0", "300ns");
        }
    }

    private void ginPut() {
        hardware();
        set("workload.kind", "gin-put");
        set("workload.pattern", "rail-peer", "ring", "incast", "all-pairs");
        set("workload.bytes", "64KiB", "3MiB", 1_000_003);
        set("workload.contexts", 1, 2, 3);
        set("workload.puts", 1, 4, 16);
        set("workload.completion", "flush", "counter");
        set("workload.rounds", 1, 3);
    }

    private void putStream() {
        set("cluster.profile", "p5en-efa");
        set("cluster.nodes", 2, 4);
        set("cluster.gpus_per_node", 1, 2);
        set("policy.posting", "gpu-direct");
        set("policy.empty_put", "post", "post", "drop");
        set("policy.flush_rings", true, false);
        set("workload.kind", "put-stream");
        set("workload.bytes", "64", "4KiB", "1MiB");
        set("workload.puts", 3, 8, 40);
        set("workload.posting_lanes", 1, 2, 3);
        set("workload.ending", "empty-put", "two-empty-puts", "flush");
        set("workload.rounds", 2, 61, 150);
    }

    private void stream() {
        set("cluster.profile", "ideal", "mi355x-pollara", "p5-efa");
        set("cluster.nodes", 2);
        set("workload.bytes", "8", "4KiB", "1MiB");
        set("workload.rounds", 5, 200);
        if (set("workload.kind", "stream", "stream", "ping-pong").equals("stream")) {
            set("workload.queue_pairs", 1, 2, 3);
            set("workload.in_flight", 1, 4, 16);
            set("workload.direction", "one-way", "both-ways");
        }
    }

    private void customCollective() {
        set("cluster.profile", "mi355x-pollara");
        set("cluster.gpus_per_node", 2, 4);
        set("policy.input_guard", "none", "end-sync", "hold-inputs");
        set("workload.kind", "custom-collective");
        set("workload.op", "all-gather", "reduce-scatter", "all-reduce");
        set("workload.bytes", "28KiB", "1MiB");
        set("workload.max_blocks", 1, 3);
        set("workload.input_reuse", "allocator", "in-place");
        set("workload.rounds", 3, 70);
    }

    private void collective() {
        hardware();
        if (random.nextBoolean()) {
            set("env.NCCL_ALGO", "Ring");
            settings.set(1, "cluster.nodes: " + 8 * random.nextInt(2, 6));
            set("workload.op", "all-reduce", "all-reduce", "all-gather", "reduce-scatter");
        } else {
            set("workload.op", "all-reduce", "broadcast", "reduce", "all-to-all", "send-recv");
        }
        set("env.NCCL_MAX_NCHANNELS", 1, 2, 4);
        set("workload.kind", "collective");
        set("workload.bytes", "96KiB", "6MiB", "60MiB", 5_000_004);
    }

    /** Producers and consumers with credits, at odd paces, so that the lanes drift and collide. */
    private void program() {
        set("cluster.profile", "ideal", "mi355x-pollara", "p5en-efa");
        set("cluster.nodes", 2, 3);
        set("cluster.gpus_per_node", 1);
        set("workload.kind", "program");
        set("workload.buffers", "{a: 64KiB, b: 64KiB, c: 1MiB, d: 1MiB}");
        int times = random.nextInt(60, 400);
        String pause = "{compute: " + 250 * random.nextInt(1, 20) + "ns}";
        String credit = random.nextInt(4) == 0 ? "" : ", {wait: {signal: credit}}";
        set("workload.lanes", """
                [{rank: all, ops: [{repeat: {times: %d, ops: [{put: {to: next, from: a, into: b, signal: full}}, %s%s]}}]},
                 {rank: all, ops: [{repeat: {times: %d, ops: [{wait: {signal: full}}, {read: b}, {put: {to: prev, signal: credit}}]}}]},
                 {rank: 0, ops: [{wait: {signal: full, count: %d}}, {get: {at: next, from: c, into: d, counter: got, context: 1}}, {wait: {counter: got}}]}]""".formatted(times, pause, credit, times, random.nextInt(1, times + 10)));
    }
}
