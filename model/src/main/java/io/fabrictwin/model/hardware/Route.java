package io.fabrictwin.model.hardware;

/**
 * The way that bytes take.
 *
 * @param resources ids in the {@link Fabric}; those that never limit are left out, except pipelines and ports
 * @param latency one way, in picoseconds
 */
public record Route(int[] resources, long latency) {}
