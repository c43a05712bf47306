package io.fabrictwin.sim.telemetry;

/** Running totals of what took one way through the hardware. */
public final class Tally {
    public long payload;
    /** The payload with its packets' headers. */
    public long wire;

    public long wqes;
    public long doorbells;

    /** Bytes sent again after a loss. */
    public long retransmitted;

    /** Of a link that leaves a switch, in picoseconds: the longest wait before it, and how long it paused its senders. */
    public long queueDelay;

    public long paused;

    public void add(Tally other, double factor) {
        payload += Math.round(factor * other.payload);
        wire += Math.round(factor * other.wire);
        wqes += Math.round(factor * other.wqes);
        doorbells += Math.round(factor * other.doorbells);
        retransmitted += Math.round(factor * other.retransmitted);
        paused += Math.round(factor * other.paused);
        queueDelay = Math.max(queueDelay, other.queueDelay);
    }
}
