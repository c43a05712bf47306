package io.fabrictwin.model.workload.custom;

import java.util.ArrayDeque;
import java.util.Deque;

/** A framework's allocator for tensors of one size: a freed segment stays mapped, and is the next to be handed out. */
final class CachingAllocator {
    private final Deque<Integer> cached = new ArrayDeque<>();
    private int segments;

    int allocate() {
        return cached.isEmpty() ? segments++ : cached.pop();
    }

    void free(int segment) {
        cached.push(segment);
    }

    int segments() {
        return segments;
    }
}
