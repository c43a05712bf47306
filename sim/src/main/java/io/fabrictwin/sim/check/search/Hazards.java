package io.fabrictwin.sim.check.search;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.proof.HappensBefore;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The accesses that a search must watch: pairs that may collide, and those whose buffer may be gone. */
public final class Hazards {
    public static final Hazards NONE = new Hazards();

    private final Map<LaneStep, List<Pair>> byCloser = new HashMap<>();
    private final List<Pair> pairs = new ArrayList<>();
    private final List<MemoryAccess> mortal = new ArrayList<>();

    /** @param own the access that the step ends, where pairs are filed by step */
    record Pair(MemoryAccess own, MemoryAccess rival) {}

    private Hazards() {}

    /** @param order rules out the pairs that it orders, if there is one */
    public Hazards(UnrolledPlan code, @Nullable HappensBefore order, WorkBudget budget) {
        Map<UnrolledPlan.Region, List<MemoryAccess>> byRegion = new HashMap<>();
        Op op = new Op();
        for (LaneStep step : order == null ? code.steps : order.schedule.order) {
            for (MemoryAccess access : MemoryAccess.of(step, op)) {
                List<MemoryAccess> earlier = byRegion.computeIfAbsent(access.region(), region -> new ArrayList<>());
                budget.spend(20 + 4L * earlier.size());
                for (MemoryAccess other : earlier) {
                    if (other.conflicts(access) && (order == null || !order.orders(other, access))) {
                        budget.spend(100);
                        pairs.add(file(other, access));
                        file(access, other);
                    }
                }
                earlier.add(access);
                if (code.lifetimes.containsKey(access.region())
                        || code.plan.buffers().get(access.buffer()).dynamic()) {
                    mortal.add(access);
                }
            }
        }
    }

    private Pair file(MemoryAccess own, MemoryAccess rival) {
        Pair pair = new Pair(own, rival);
        Arrival tag = own.tag();
        byCloser.computeIfAbsent(tag == null ? own.closer() : tag.step, step -> new ArrayList<>())
                .add(pair);
        return pair;
    }

    public int size() {
        return pairs.size() + mortal.size();
    }

    /** The pairs of which this step ends one access. */
    List<Pair> endedBy(LaneStep step) {
        return byCloser.getOrDefault(step, List.of());
    }

    /** The accesses at fault in the machine's state; none if all is well. */
    List<MemoryAccess> faults(PlanState machine) {
        for (Pair pair : pairs) {
            if (machine.collide(pair.own(), pair.rival())) {
                return List.of(pair.own(), pair.rival());
            }
        }
        return mortal.stream().filter(machine::dangles).limit(1).toList();
    }
}
