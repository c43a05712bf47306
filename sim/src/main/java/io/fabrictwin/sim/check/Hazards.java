package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The accesses that a search must watch: pairs that may collide, and those whose buffer may be gone. */
final class Hazards {
    static final Hazards NONE = new Hazards();

    private final Map<Step, List<Pair>> byCloser = new HashMap<>();
    private final List<Pair> pairs = new ArrayList<>();
    private final List<Access> mortal = new ArrayList<>();

    /** @param own the access that the step ends, where pairs are filed by step */
    record Pair(Access own, Access rival) {}

    private Hazards() {}

    /** @param order rules out the pairs that it orders, if there is one */
    Hazards(Unrolled code, @Nullable HappensBefore order, Budget budget) {
        Map<Unrolled.Region, List<Access>> byRegion = new HashMap<>();
        Op op = new Op();
        for (Step step : order == null ? code.steps : order.schedule.order) {
            for (Access access : Access.of(step, op)) {
                List<Access> earlier = byRegion.computeIfAbsent(access.region(), region -> new ArrayList<>());
                budget.spend(20 + 4L * earlier.size());
                for (Access other : earlier) {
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

    private Pair file(Access own, Access rival) {
        Pair pair = new Pair(own, rival);
        Arrival tag = own.tag();
        byCloser.computeIfAbsent(tag == null ? own.closer() : tag.step, step -> new ArrayList<>())
                .add(pair);
        return pair;
    }

    int size() {
        return pairs.size() + mortal.size();
    }

    /** The pairs of which this step ends one access. */
    List<Pair> endedBy(Step step) {
        return byCloser.getOrDefault(step, List.of());
    }

    /** The accesses at fault in the machine's state; none if all is well. */
    List<Access> faults(Machine machine) {
        for (Pair pair : pairs) {
            if (machine.collide(pair.own(), pair.rival())) {
                return List.of(pair.own(), pair.rival());
            }
        }
        return mortal.stream().filter(machine::dangles).limit(1).toList();
    }
}
