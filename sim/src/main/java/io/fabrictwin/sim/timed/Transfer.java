package io.fabrictwin.sim.timed;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.protocol.Wqe;
import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.Trail;
import io.fabrictwin.sim.memory.Access;
import io.fabrictwin.sim.memory.Rotation;
import org.jspecify.annotations.Nullable;

/** One WQE, from its writing to its completion. */
@SuppressWarnings("NullAway.Init") // It is pooled, and fill() sets its fields before each use.
final class Transfer extends Timer {
    enum Phase {
        SPARE,
        QUEUED,
        FLYING,
        ACKNOWLEDGING
    }

    final Wqe wqe = new Wqe();
    final Trail trail = new Trail();
    final Access source = new Access();
    final Access target = new Access();

    /** The lane that posted it, and the index of the op. */
    LaneRun lane;

    long index;
    PeerStream stream;
    NetworkPath path;
    SendQueue queue;

    @Nullable
    SendQueue drains;

    @Nullable
    Transfer next;

    Phase phase = Phase.SPARE;
    /** Whether it ends its op. */
    boolean last;

    long ready;
    long completion;

    private final Machine machine;
    private long began;

    Transfer(Machine machine) {
        this.machine = machine;
    }

    /** Takes up the WQE that has just been written into {@link #wqe}. */
    void fill(PeerStream stream, NetworkPath path, boolean last, LaneRun writer) {
        lane = writer;
        index = writer.index;
        this.stream = stream;
        this.path = path;
        this.last = last;
        queue = stream.queue(wqe.queue());
        drains = wqe.drains() == Op.NONE ? null : stream.context.queue(wqe.drains());
        phase = Phase.QUEUED;
        trail.copy(writer.trail);
    }

    /** Starts the bytes once the pipeline is ready. Returns true if they have already left. */
    boolean stream() {
        if (path.get && stream.putsLand > ready) {
            ready = stream.putsLand;
            trail.reach(ready, Cause.LATENCY);
        }
        if (ready > machine.clock.now()) {
            machine.clock.at(ready, this);
            return false;
        }
        began = machine.time();
        if (path.get) {
            machine.races.open(source);
        }
        machine.races.open(target);
        return !path.carry(wqe.bytes());
    }

    void traceStreaming() {
        int rank = stream.context.rank.id;
        if (machine.tracer.wants(rank, machine.time())) {
            machine.tracer.span(
                    rank,
                    stream.context.name,
                    Math.floorMod(stream.peer - rank, machine.plan.ranks()),
                    path.get ? "get" : "put",
                    began,
                    machine.time(),
                    wqe.bytes());
        }
    }

    void fly(long landing, long completion) {
        this.completion = completion;
        if (path.get || !stream.context.transport.rules().holdsSources()) {
            source.close();
        }
        phase = Phase.FLYING;
        trail.reach(landing, Cause.LATENCY);
        machine.clock.at(landing, this);
    }

    @Override
    protected void fire() {
        if (phase == Phase.QUEUED) {
            stream.pump();
        } else if (phase == Phase.ACKNOWLEDGING || land()) {
            complete();
        }
    }

    /** Returns whether it completes at once. */
    private boolean land() {
        target.close();
        if (wqe.signal() != Op.NONE) {
            machine.flagsStored |= wqe.stores();
            stream.standIn.set(wqe.signal(), wqe.raised(stream.standIn.flags[wqe.signal()]), trail);
        }
        machine.jobs[stream.job].extend(machine.time(), trail);
        if (completion == machine.clock.now()) {
            return true;
        }
        phase = Phase.ACKNOWLEDGING;
        trail.reach(completion, Cause.LATENCY);
        machine.clock.at(completion, this);
        return false;
    }

    private void complete() {
        source.close();
        queue.completed++;
        queue.changed(trail);
        if (wqe.counter() != Op.NONE) {
            stream.context.rank.add(wqe.counter(), trail);
        }
        if (last && stream.ring != null) {
            stream.ring.free(trail);
        }
        phase = Phase.SPARE;
        machine.transfers.give(this);
    }

    /** Becomes the like WQE of an op so much later in its lane. */
    void advance(long ops, Rotation rotation) {
        index += ops;
        source.advance(ops, rotation);
        target.advance(ops, rotation);
    }
}
