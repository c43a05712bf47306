package io.fabrictwin.model.engine;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;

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
}
