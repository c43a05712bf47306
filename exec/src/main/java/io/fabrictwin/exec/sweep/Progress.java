package io.fabrictwin.exec.sweep;

/** Hears how far a sweep is, from any of its threads but one at a time. */
@FunctionalInterface
public interface Progress {
    Progress SILENT = (done, total) -> {};

    void update(int done, int total);

    /**
     * As {@link #update}, several times a second and so also inside a point.
     *
     * @param share of this run's work that is done, with each point weighed by its own
     */
    default void update(int done, int total, double share) {
        update(done, total);
    }

    /** An earlier, interrupted run had finished this many points. */
    default void resumed(int done, int total) {
        update(done, total);
    }

    /** Makes way for other output. */
    default void erase() {}
}
