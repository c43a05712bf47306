package io.fabrictwin.sim.timed;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue of transfers, linked through them. A transfer is in one at a time. */
final class TransferList {
    @Nullable
    Transfer first;

    private @Nullable Transfer last;

    void add(Transfer transfer) {
        if (last == null) {
            first = transfer;
        } else {
            last.next = transfer;
        }
        last = transfer;
    }

    Transfer peek() {
        return Objects.requireNonNull(first);
    }

    Transfer take() {
        Transfer transfer = peek();
        first = transfer.next;
        transfer.next = null;
        if (first == null) {
            last = null;
        }
        return transfer;
    }
}
