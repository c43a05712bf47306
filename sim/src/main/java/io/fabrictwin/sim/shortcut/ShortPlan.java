package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.plan.Plan;
import java.util.List;

/**
 * A plan as the simulator times it, after the passes that shrink it. No other engine sees one.
 *
 * @param shortcuts the names of the passes that may have moved a figure, for the column {@code fidelity}
 */
public record ShortPlan(Plan plan, Weights weights, List<String> shortcuts) {
    public static ShortPlan exact(Plan plan) {
        return new ShortPlan(plan, Weights.NONE, List.of());
    }
}
