package io.fabrictwin.sim.telemetry;

/** Hears what each rank spent its time on. Times are picoseconds. */
public interface Tracer {
    /** Whether it still wants this rank's spans that end now. */
    boolean wants(int rank, long now);

    /** @param peer how many ranks further on the other end is, wrapping round; {@code Op.NONE} for a lane's own work */
    void span(int rank, String track, int peer, String activity, long start, long end, long bytes);
}
