package io.fabrictwin.sim.calls;

import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.LibraryCall;

/** Calls that differ only in size. */
record CallFamily(
        String communicator, CollectiveOp op, int root, boolean even, String algorithm, String protocol, int channels) {
    static CallFamily of(LibraryCall call) {
        return new CallFamily(
                call.communicator(),
                call.op(),
                call.root(),
                call.counts().isEmpty(),
                call.algorithm(),
                call.protocol(),
                call.channels());
    }
}
