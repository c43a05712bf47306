package io.fabrictwin.sim.calls;

import io.fabrictwin.model.plan.StreamOp;
import java.util.ArrayList;
import java.util.List;

/** One call in a {@link StreamReplay}, from its first launch until it ends. Times are picoseconds. */
final class RunningCall {
    static final int OUT = 1;
    static final int IN = 2;

    /** @param directions {@link #OUT}, {@link #IN} or both */
    record CallParty(StreamPlayer stream, int directions) {}

    final StreamOp.Issued issued;
    final List<CallParty> parties = new ArrayList<>(2);
    final CallCost cost;
    double start;
    double remaining;
    double rate;

    RunningCall(StreamOp.Issued issued, CallCost cost) {
        this.issued = issued;
        this.cost = cost;
    }
}
