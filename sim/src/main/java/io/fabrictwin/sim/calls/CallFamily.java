package io.fabrictwin.sim.calls;

import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.LibraryCall;

/** Calls that differ only in size, if their groups are alike. */
record CallFamily(CollectiveOp op, int root, String algorithm, String protocol, int channels) {
    static CallFamily of(LibraryCall call) {
        return new CallFamily(call.op(), call.root(), call.algorithm(), call.protocol(), call.channels());
    }
}
