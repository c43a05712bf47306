package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.CriticalPath;
import org.jspecify.annotations.Nullable;

/**
 * One WQE as the network sees it. The NIC fills in the protected fields, and then hears of its four moments in order. The
 * timer and the other fields are the network's.
 */
@SuppressWarnings("NullAway.Init") // It is pooled, and its fields are set before each use.
public abstract class NetworkMessage extends Timer {
    public final CriticalPath criticalPath = new CriticalPath();

    /** Whether the bytes come from the peer. */
    protected boolean get;

    protected Memory from;
    protected Memory to;
    protected long bytes;

    /** How many such messages in a row it stands for. */
    protected long repeats;

    /** The most bytes a second that its software moves. */
    protected double rate;

    /** Whether a doorbell ended with it, for the telemetry. */
    protected boolean rang;

    FluidConnection connection;
    FluidConnection.Leg leg;
    NetworkPath path;
    long ready;
    long acknowledgedAt;

    @Nullable
    NetworkMessage behind;

    /** Its first byte leaves. A message with no bytes may skip this and {@link #sent}. */
    protected abstract void leaving();

    /** Its last byte has left. */
    protected abstract void sent();

    /** Its bytes are in place. */
    protected abstract void landed();

    /** The poster's NIC knows that it has landed. The network does not touch it again. */
    protected abstract void acknowledged();

    /** Its lane jumps ahead while it waits, so it now stands for a later message, with other bytes. */
    protected abstract void overtaken();

    @Override
    protected final void fire() {
        connection.advance(this);
    }
}
