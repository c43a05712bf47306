package io.fabrictwin.model.workload;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Memory;
import java.util.List;

/** Keys that most workloads share. */
@Api({"BYTES", "ROUNDS"})
public final class WorkloadKeys {
    public static final Key<Long> BYTES =
            Key.of("workload.bytes", Types.size(1), "The size, as each workload's page defines it.");
    public static final Key<Integer> ROUNDS =
            Key.of("workload.rounds", Types.integer(1, Limits.ROUNDS), "1", "Timed rounds.");
    public static final Key<Memory> MEMORY =
            Key.of("workload.memory", Types.choice(Memory.class), "gpu", "Where the buffers live.");
    public static final List<Key<?>> KEYS = List.of(BYTES, ROUNDS, MEMORY);

    private WorkloadKeys() {}
}
