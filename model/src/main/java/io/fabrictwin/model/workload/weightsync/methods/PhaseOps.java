package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The ops of one short phase of a rank's lane, written in order. */
final class PhaseOps {
    /** A call of the library, which comes after so many of the phase's ops. */
    record CallSite(int after, Call call, Address input, Address output) {}

    private final int rank;
    private final List<CallSite> calls = new ArrayList<>();
    private final List<Consumer<Op>> list = new ArrayList<>();

    PhaseOps(int rank) {
        this.rank = rank;
    }

    int rank() {
        return rank;
    }

    List<Consumer<Op>> list() {
        return list;
    }

    void add(Consumer<Op> op) {
        list.add(op);
    }

    List<CallSite> calls() {
        return calls;
    }

    /** Only for a phase that goes on a stream. */
    void call(Call call, Address input, Address output) {
        calls.add(new CallSite(list.size(), call, input, output));
    }

    void alloc(int buffer, long bytes) {
        add(op -> op.alloc(rank, buffer, bytes));
    }

    void free(int buffer) {
        add(op -> op.free(rank, buffer));
    }

    /** Adds 1 to one of this rank's own flags, for another of its lanes. */
    void raise(int flag) {
        add(op -> op.notify(rank, flag));
    }

    void await(int flag, long total) {
        if (total > 0) {
            add(op -> op.await(flag, total));
        }
    }

    void overhead(double picoseconds) {
        if (picoseconds >= 1) {
            add(op -> op.overhead((long) Math.min(picoseconds, Time.MAX)));
        }
    }

    void copy(Move move) {
        add(op -> move.applyTo(op.copy()));
    }
}
