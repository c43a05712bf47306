package io.fabrictwin.validation.diagnosis;

import java.util.List;

/**
 * A cause, and what it makes of the later run.
 *
 * @param effects by how much it lengthens each point, as the logarithm of a ratio
 * @param error the root mean square of what it leaves unexplained, in the same measure
 * @param severity 0 for a cause that has none
 */
record CauseFit(Suspect suspect, FaultSetting cause, double severity, List<Double> effects, double error) {}
