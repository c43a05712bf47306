package io.fabrictwin.benchmark;

/**
 * What one process took, from its start to its exit.
 *
 * @param cpuSeconds of all its threads; 0, like {@code peakBytes}, where the host has no /proc
 */
record ProcessCost(double seconds, double cpuSeconds, long peakBytes) {}
