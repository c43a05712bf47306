package io.fabrictwin.sim.calls;

import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Where one representative rank's time went. Times are picoseconds. */
final class RankAccount {
    static final String COMPUTE = "compute";

    /** What the rank spent on one kind of call. A send and its receive count once, at the sender. */
    static final class CallTotals {
        final CallCost cost;
        long count;
        double time;
        double exposed;

        CallTotals(CallCost cost) {
            this.cost = cost;
        }
    }

    record Activity(String track, String name, double start, double end, long bytes) {}

    final int rank;
    final Map<CallKind, CallTotals> calls = new LinkedHashMap<>();
    final List<Activity> activities = new ArrayList<>();
    double compute;
    double bubble;

    RankAccount(int rank) {
        this.rank = rank;
    }

    /** Forgets the totals of a step that only warmed up. */
    void restart() {
        calls.clear();
        compute = 0;
        bubble = 0;
    }

    CallTotals totals(LibraryCall call, CallCost cost) {
        return calls.computeIfAbsent(CallKind.of(call), kind -> new CallTotals(cost));
    }

    double exposed() {
        return calls.values().stream().mapToDouble(totals -> totals.exposed).sum();
    }

    /** The whole step in so many slots of time. In each, a track has one span, which says how idle it was there. */
    List<Telemetry.Span> timeline(double stepTime, int slots) {
        double slot = stepTime / slots;
        Map<String, double[]> busy = new LinkedHashMap<>();
        busy.put(COMPUTE, new double[slots]);
        for (Activity activity : activities) {
            double[] track = busy.computeIfAbsent(activity.track, unused -> new double[slots]);
            for (int i = (int) (activity.start / slot); i < slots && i * slot < activity.end; i++) {
                track[i] += Math.min(activity.end, (i + 1) * slot) - Math.max(activity.start, i * slot);
            }
        }
        List<Telemetry.Span> spans = new ArrayList<>();
        busy.forEach((track, times) -> IntStream.range(0, slots)
                .filter(i -> times[i] > 0)
                .forEach(i -> spans.add(new Telemetry.Span(
                        "rank " + rank + " " + track,
                        track,
                        Time.toMicros(Math.rint(i * slot)),
                        Time.toMicros(Math.rint((i + 1) * slot)),
                        Math.max(0, Math.rint(100 * (1 - times[i] / slot)) / 100),
                        0))));
        return spans;
    }
}
