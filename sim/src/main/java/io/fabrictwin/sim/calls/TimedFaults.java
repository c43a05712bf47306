package io.fabrictwin.sim.calls;

import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.Fault;
import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What faults that come and go do to a step's calls. A call that meets one is simulated again, from its own start. */
final class TimedFaults {
    private record FaultyCall(LibraryCall call, List<Fault> faults) {}

    private final Plan step;
    private final StepRun.OpEngine engine;
    private final List<Fault> lasting;
    private final List<Fault> passing;
    private final Set<ResourceKind> afflicted = EnumSet.noneOf(ResourceKind.class);
    private final Map<FaultyCall, CallCost> measured = new HashMap<>();

    TimedFaults(Plan step, StepRun.OpEngine engine) {
        this.step = step;
        this.engine = engine;
        List<Fault> all = step.cluster().faults();
        lasting = all.stream().filter(Fault::isPermanent).toList();
        passing = all.stream().filter(fault -> !fault.isPermanent()).toList();
        if (!passing.isEmpty()) {
            Fabric fabric = step.fabric();
            for (int id : fabric.health().afflicted()) {
                afflicted.add(fabric.kind(id));
            }
        }
    }

    /** The step while none of them holds. */
    Plan calm() {
        return passing.isEmpty() ? step : with(List.of());
    }

    /** The cost of a call that starts at this time of the step, given its cost in {@link #calm}. */
    CallCost at(LibraryCall call, CallCost calm, long start) {
        if (afflicted.stream().allMatch(kind -> calm.loads().getOrDefault(kind, 0.0) == 0)) {
            return calm;
        }
        List<Fault> ahead = passing.stream()
                .filter(fault -> fault.until() > start)
                .map(fault -> fault.seenFrom(start))
                .toList();
        List<Fault> holding =
                passing.stream().filter(fault -> fault.holdsAt(start)).toList();
        if (holding.stream().noneMatch(Fault::down)) {
            // Calls that lie wholly between two changes are alike, and share one simulation.
            CallCost steady = holding.isEmpty()
                    ? calm
                    : measure(call, holding.stream().map(Fault::forever).toList());
            long end = start + Collections.max(steady.times().values());
            if (passing.stream()
                    .flatMap(fault -> Stream.of(fault.from(), fault.until()))
                    .noneMatch(change -> start < change && change < end)) {
                return steady;
            }
        }
        return measure(call, ahead);
    }

    private CallCost measure(LibraryCall call, List<Fault> faults) {
        return measured.computeIfAbsent(
                new FaultyCall(call, faults), unused -> CallCost.measure(with(faults), call, engine));
    }

    private Plan with(List<Fault> faults) {
        return step.withOnly(
                step.cluster()
                        .withFaults(
                                Stream.concat(lasting.stream(), faults.stream()).toList()),
                step.jobs().get(0),
                step.buffers(),
                step.programs().get(0));
    }
}
