package io.fabrictwin.sim.shortcut;

import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;

/**
 * What one group's call asks of the hardware, where a single flow stands for all of it.
 *
 * @param time picoseconds, with the fabric to itself
 * @param cause what that time is mostly spent on
 * @param usage of a call like it, which {@code scale} turns into its own; as is {@code totals}
 */
public record CallLoad(
        int members, int channels, long bytes, double time, Cause cause, Usage usage, Tally totals, double scale) {}
