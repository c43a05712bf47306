package io.fabrictwin.model.plan;

/** Finds queue pairs on demand, since a full mesh of them is too large to store. */
@FunctionalInterface
public interface Wiring {
    QueuePair queuePair(int rank, int context, int peer);
}
