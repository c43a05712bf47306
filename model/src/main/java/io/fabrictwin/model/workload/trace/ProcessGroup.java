package io.fabrictwin.model.workload.trace;

import java.util.List;
import java.util.stream.IntStream;

/** @param description what PyTorch calls it, such as "mesh_dp" */
public record ProcessGroup(String description, List<Integer> ranks) {
    static final String WORLD = "default_pg";

    static ProcessGroup world(int size) {
        return new ProcessGroup(WORLD, IntStream.range(0, size).boxed().toList());
    }

    /** The distance between its ranks, if the world divides into groups like it; otherwise 0. */
    int stride(int world) {
        int size = ranks.size();
        int stride = size == 1 ? 1 : ranks.get(1) - ranks.get(0);
        boolean even = stride > 0 && IntStream.range(0, size).allMatch(i -> ranks.get(i) == ranks.get(0) + i * stride);
        return even && world % ((long) size * stride) == 0 && ranks.get(0) % (size * stride) < stride ? stride : 0;
    }
}
