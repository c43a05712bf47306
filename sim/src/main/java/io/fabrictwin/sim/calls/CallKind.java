package io.fabrictwin.sim.calls;

import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.LibraryCall;

/** What a row of calls.csv stands for. */
record CallKind(String group, CollectiveOp op, int ranks, long bytes) {
    static CallKind of(LibraryCall call) {
        return new CallKind(call.communicator(), call.op(), call.groups().size(), call.bytes());
    }
}
