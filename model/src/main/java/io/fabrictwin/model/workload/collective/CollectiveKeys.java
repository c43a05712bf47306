package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.List;
import java.util.stream.Stream;

/** The keys of {@code workload.kind: collective}, beside the library's. */
public final class CollectiveKeys {
    public static final Key<CollectiveOp> OP =
            Key.of("workload.op", Types.choice(CollectiveOp.class), "all-reduce", "The collective.");
    public static final Key<Dtype> DTYPE =
            Key.of("workload.dtype", Types.choice(Dtype.class), "fp32", "The elements' type.");
    static final Key<Integer> ROOT = Key.of(
            "workload.root",
            Types.integer(0, Limits.RANKS),
            "0",
            "The root of a broadcast or reduce, within its group.");
    static final Key<Integer> GROUP_SIZE = Key.of(
            "workload.group.size",
            Types.integer(1, Limits.RANKS),
            "Ranks in each communicator. By default as many as the stride allows.");
    static final Key<Integer> GROUP_STRIDE = Key.of(
            "workload.group.stride", Types.integer(1, Limits.RANKS), "1", "How far apart a communicator's ranks lie.");
    static final Key<Integer> CALLS = Key.of(
            "workload.calls",
            Types.integer(1, 1000),
            "Calls launched back to back; `time_us` is their median interval. By default 3 for broadcast and reduce, otherwise 1.");
    public static final Key<Integer> GPUS_PER_THREAD = Key.of(
            "workload.gpus_per_thread",
            Types.integer(1, 128),
            "1",
            "GPUs that one host thread issues calls for: nccl-tests' `-g`.");
    private static final Key<Integer> MAX_SLICES = Key.retired(
            "workload.max_slices",
            Types.integer(1, 1 << 20),
            "The plan always has the library's own slices, and the column `fidelity` names any short cut that timed them.");

    private CollectiveKeys() {}

    static List<Key<?>> all() {
        List<Key<?>> own = List.of(OP, DTYPE, ROOT, GROUP_SIZE, GROUP_STRIDE, CALLS, GPUS_PER_THREAD, MAX_SLICES);
        return Stream.concat(own.stream(), Library.keys().stream()).toList();
    }
}
