package io.fabrictwin.exec.benchmark;

/**
 * What one process took, from its start to its exit.
 *
 * @param cpuSeconds of all its threads; 0, like {@code peakBytes}, where the host has no /proc
 */
record Cost(double seconds, double cpuSeconds, long peakBytes) {}
