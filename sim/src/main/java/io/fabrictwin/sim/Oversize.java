package io.fabrictwin.sim;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.memory.Ledger;
import java.util.List;
import java.util.Optional;

/** Answers for a plan whose buffers are far larger than a GPU. One that only just overflows is still timed. */
final class Oversize {
    private static final int MOST_CAPACITIES = 4;

    private Oversize() {}

    static Optional<Outcome> outcome(Plan plan, String engine) {
        // Every rank is alike in most plans, and the simulation finds a shortage on any other.
        Ledger ledger = new Ledger(plan, Math.min(plan.ranks(), plan.cluster().gpusPerNode()));
        if (ledger.peak() / MOST_CAPACITIES <= plan.cluster().gpu().memory()) {
            return Optional.empty();
        }
        return ledger.shortage()
                .map(shortage -> new Outcome(
                        plan.jobs().stream()
                                .map(job -> job.row(engine, Status.OUT_OF_MEMORY)
                                        .with(Columns.PEAK_MEMORY_BYTES, ledger.peak()))
                                .toList(),
                        List.of(shortage),
                        List.of("The buffers are more than " + MOST_CAPACITIES
                                + " times a GPU's memory, so nothing was timed."),
                        Telemetry.NONE,
                        List.of()));
    }
}
