package io.fabrictwin.validation.measured;

import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.collective.CollectiveKeys;
import io.fabrictwin.model.workload.trace.RankTrace;
import io.fabrictwin.model.workload.trace.RankTrace.TraceTask;
import io.fabrictwin.model.workload.trace.RecordedCall;
import io.fabrictwin.model.workload.trace.Recording;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The times of a recorded job's collectives. A kernel's time includes its wait for the other ranks, so each call counts
 * with its shortest copy, that of the last rank to arrive. Only even calls over all ranks are used.
 */
final class TraceTimes {
    private TraceTimes() {}

    static void read(Path path, Sink sink) {
        Recording recording = Recording.read(path, 1);
        if (!recording.hasEveryRank() || recording.world() == 1) {
            throw sink.at(0)
                    .error("one rank's trace cannot tell waiting from transfer; give a folder with every rank's trace");
        }
        List<List<TraceTask>> ranks = recording.ranks().stream()
                .map(trace -> overAllRanks(trace, recording.world()))
                .toList();
        Map<Row, List<Long>> times = new LinkedHashMap<>();
        for (int i = 0; i < ranks.stream().mapToInt(List::size).min().orElseThrow(); i++) {
            int index = i;
            RecordedCall call = ranks.get(0).get(i).calls().get(0);
            if (call.bytes() > 0
                    && call.splits().isEmpty()
                    && ranks.stream()
                            .allMatch(tasks -> tasks.get(index).calls().get(0).equals(call))) {
                times.computeIfAbsent(
                                PairRows.cell(CollectiveKeys.OP, call.op()).with(Columns.BYTES, call.bytes()),
                                any -> new ArrayList<>())
                        .add(ranks.stream()
                                .mapToLong(tasks -> tasks.get(index).busy())
                                .min()
                                .orElseThrow());
            }
        }
        times.forEach((call, shortest) -> {
            long median = shortest.stream().sorted().toList().get((shortest.size() - 1) / 2);
            if (median > 0) {
                sink.add(new Measurement(
                        call.with(Measurement.KIND, "collective")
                                .with(Measurement.MEASURED_BY, "torch.profiler")
                                .with(Columns.RANKS, (long) recording.world())
                                .with(Columns.TIME_US, Time.toMicros((double) median)),
                        sink.at(0)));
            }
        });
        sink.note(
                "each size has the median of its calls' shortest copies; they ran beside compute, which can slow them");
    }

    private static List<TraceTask> overAllRanks(RankTrace trace, int world) {
        return trace.tasks().stream()
                .filter(task -> task.calls().size() == 1)
                .filter(task -> task.calls().get(0).op() != CollectiveOp.SEND_RECV
                        && !task.calls().get(0).op().isRooted())
                .filter(task ->
                        trace.group(task.calls().get(0).group(), world).ranks().size() == world)
                .toList();
    }
}
