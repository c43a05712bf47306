package io.fabrictwin.model.engine;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;
import java.util.function.LongFunction;

/** Evaluates plans. An engine knows ops and hardware, never a workload. */
@Api("name")
public interface Engine {
    /** As the {@code engine} column shows it. */
    String name();

    /**
     * Gives a row for each of the plan's jobs. The simulator and the checker may be called from several threads at once,
     * and answer an interrupt with a {@link java.util.concurrent.CancellationException}.
     */
    Outcome evaluate(Plan plan);

    /** As {@link #evaluate}, over the plan's replications. An engine that no seed can move runs the plan once. */
    default Outcome replicate(Plan plan, LongFunction<Plan> withSeed) {
        return evaluate(plan);
    }
}
