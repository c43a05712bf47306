package io.fabrictwin.sim.telemetry;

/** Running totals of what took one way through the hardware. */
public final class Tally {
    public long payload;
    /** The payload with its packets' headers. */
    public long wire;

    public long wqes;
    public long doorbells;

    public Tally copy() {
        Tally copy = new Tally();
        copy.add(this, 1);
        return copy;
    }

    public void add(Tally other, long times) {
        payload += times * other.payload;
        wire += times * other.wire;
        wqes += times * other.wqes;
        doorbells += times * other.doorbells;
    }
}
