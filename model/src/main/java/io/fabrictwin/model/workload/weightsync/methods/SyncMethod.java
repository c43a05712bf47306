package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.List;

/** One way to get the weights across. Making it adds its buffers, flags and connections to the plan. */
public interface SyncMethod {
    /** The columns of the milestones that lanes pass: when the last trainer, and the last worker, can go on. */
    List<Column<Double>> STALLS = List.of(Column.number("trainer_stall_us"), Column.number("worker_stall_us"));

    String backend();

    /** What all workers receive. */
    long deliveredBytes();

    HardwareBound bound();

    /** Whether it calls the library, and no rank gains by starting or ending a call before the others. */
    default boolean callsInLockStep(Settings settings) {
        return false;
    }

    /** Adds its lanes and streams to the plan. */
    void start(PlanBuilder plan, int job);
}
