package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.Fault;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.LinkLoads;
import io.fabrictwin.sim.state.ClusterState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue pair in the {@link FluidNetwork}. Its messages stream one after another, and are acknowledged in order. */
final class FluidConnection implements NetworkConnection {
    /** What a message's timer waits for. */
    enum Leg {
        READY,
        LANDING,
        ACKNOWLEDGEMENT
    }

    final ClusterState state;
    final ConnectionEnds ends;

    final FluidNetwork network;
    private @Nullable NetworkPath paths;

    /** The first is streaming, or not ready yet. */
    private @Nullable NetworkMessage first;

    private @Nullable NetworkMessage last;
    private long lastLanding;
    private long lastAcknowledgement;

    /** In order, a get must not read before earlier puts have landed. */
    private long putsLand;

    private boolean held;

    /** When the first message would have left, had the connection not been held; -1 if that time has not come. */
    private long stoppedAt = -1;

    /** Once its NIC has given up, nothing more lands. */
    private boolean failed;

    FluidConnection(FluidNetwork network, ConnectionEnds ends) {
        this.network = network;
        this.ends = ends;
        state = network.state;
    }

    @Override
    public void start(NetworkMessage message, long ready) {
        message.connection = this;
        message.path = path(message);
        message.path.count(message, 1);
        // A get's request must reach the peer before its bytes can start.
        message.ready = message.get ? ready + acknowledgementLatency() : ready;
        message.criticalPath.reach(message.ready, Cause.LATENCY);
        if (held) {
            message.overtaken();
        }
        if (last != null) {
            last.behind = message;
            last = message;
        } else if (message.bytes == 0 && !message.get && !message.path.isExposed()) {
            // A credit or a signal holds up nothing behind it, and needs no event before its landing.
            fly(message, ready);
        } else {
            first = message;
            last = message;
            stream();
        }
    }

    @Override
    public void close() {
        for (; paths != null; paths = paths.next) {
            paths.report(network.usage, network.jobs);
        }
    }

    @Override
    public void hold() {
        held = true;
        for (NetworkMessage message = first; message != null; message = message.behind) {
            message.overtaken();
        }
    }

    @Override
    public void resume(CriticalPath skip) {
        held = false;
        if (stoppedAt >= 0) {
            for (NetworkMessage message = first; message != null; message = message.behind) {
                message.criticalPath.append(skip);
                message.ready += skip.end();
            }
            await(streaming(), Leg.READY, stoppedAt + skip.end());
            stoppedAt = -1;
        }
    }

    @Override
    public void load(NetworkMessage message, LinkLoads loads) {
        loads.add(path(message), (double) message.bytes * message.repeats);
    }

    @Override
    public void count(NetworkMessage message, long times) {
        path(message).count(message, times);
    }

    private NetworkPath path(NetworkMessage message) {
        NetworkPath path = paths;
        while (path != null && !path.fits(message)) {
            path = path.next;
        }
        if (path == null) {
            path = NetworkPath.of(this, message);
            path.next = paths;
            paths = path;
        }
        return path;
    }

    NetworkMessage streaming() {
        return Objects.requireNonNull(first);
    }

    /** Streams messages until one takes time. */
    private void stream() {
        for (NetworkMessage message = first; message != null; message = first) {
            if (message.get && putsLand > message.ready) {
                message.ready = putsLand;
                message.criticalPath.reach(putsLand, Cause.LATENCY);
            }
            if (message.ready <= state.clock.now() && message.path.isExposed()) {
                message.ready = getsThrough(message.path);
                if (failed) {
                    return;
                }
            }
            if (message.ready > state.clock.now()) {
                await(message, Leg.READY, message.ready);
                return;
            }
            if (held) {
                stoppedAt = state.clock.now();
                return;
            }
            message.leaving();
            if (message.path.carry(message)) {
                return;
            }
            depart();
        }
    }

    /** When what is sent now first gets through. */
    long getsThrough(NetworkPath path) {
        long time = failed ? Fault.FOREVER : network.faults.getsThrough(path, state.clock.now());
        failed = time == Fault.FOREVER;
        return time;
    }

    /** The first message's last byte has left. */
    void streamed() {
        depart();
        stream();
    }

    private void depart() {
        NetworkMessage message = streaming();
        first = message.behind;
        message.behind = null;
        if (first == null) {
            last = null;
        } else {
            first.criticalPath.follow(message.criticalPath);
        }
        message.sent();
        fly(message, state.clock.now());
    }

    private void fly(NetworkMessage message, long departure) {
        long landing = departure
                + state.jittered(message.path.latency + ends.transport().extraLatency())
                + message.path.lateness(message, departure);
        lastLanding = Math.max(lastLanding, landing);
        if (ends.transport().rules().inOrder()) {
            landing = lastLanding;
            putsLand = message.get ? putsLand : landing;
        }
        lastAcknowledgement = Math.max(lastAcknowledgement, landing + (message.get ? 0 : acknowledgementLatency()));
        message.acknowledgedAt = lastAcknowledgement;
        await(message, Leg.LANDING, landing);
    }

    private long acknowledgementLatency() {
        return state.jittered(state.plan.cluster().nic().ackLatency());
    }

    private void await(NetworkMessage message, Leg leg, long time) {
        message.leg = leg;
        message.criticalPath.reach(time, Cause.LATENCY);
        state.clock.at(time, message);
    }

    /** A message's timer has fired. */
    void advance(NetworkMessage message) {
        switch (message.leg) {
            case READY -> stream();
            case LANDING -> {
                message.landed();
                if (message.acknowledgedAt == state.clock.now()) {
                    message.acknowledged();
                } else {
                    await(message, Leg.ACKNOWLEDGEMENT, message.acknowledgedAt);
                }
            }
            case ACKNOWLEDGEMENT -> message.acknowledged();
        }
    }
}
