package io.fabrictwin.sim.nic;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue of WQEs, linked through them. A WQE is in one at a time. */
final class WorkRequestList {
    private @Nullable WorkRequest first;
    private @Nullable WorkRequest last;

    boolean isEmpty() {
        return first == null;
    }

    void add(WorkRequest request) {
        if (last == null) {
            first = request;
        } else {
            last.next = request;
        }
        last = request;
    }

    WorkRequest peek() {
        return Objects.requireNonNull(first);
    }

    WorkRequest take() {
        WorkRequest request = peek();
        first = request.next;
        request.next = null;
        if (first == null) {
            last = null;
        }
        return request;
    }
}
