package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Visits every state of the machine, with no reduction and no proof: the reference for both. */
final class Exhaustive {
    private static final int MOST_STATES = 10_000;

    final Set<List<MemoryAccess>> collisions = new HashSet<>();
    boolean dangles;
    boolean hangs;

    private final PlanState machine;
    private final List<MemoryAccess> accesses;
    private final List<List<MemoryAccess>> conflicts = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();

    Exhaustive(UnrolledPlan code) {
        machine = new PlanState(code);
        accesses = code.steps.stream()
                .flatMap(step -> MemoryAccess.of(step, new Op()).stream())
                .toList();
        for (int i = 0; i < accesses.size(); i++) {
            for (int j = 0; j < i; j++) {
                if (accesses.get(i).conflicts(accesses.get(j))) {
                    conflicts.add(List.of(accesses.get(j), accesses.get(i)));
                }
            }
        }
        visit();
    }

    boolean isComplete() {
        return seen.size() < MOST_STATES;
    }

    int states() {
        return seen.size();
    }

    Status status() {
        return dangles || !collisions.isEmpty() ? Status.RACE : hangs ? Status.HANG : Status.OK;
    }

    private void visit() {
        char[] state = new char[machine.cells.size()];
        for (int cell = 0; cell < state.length; cell++) {
            state[cell] = (char) machine.cells.get(cell);
        }
        if (!isComplete() || !seen.add(new String(state))) {
            return;
        }
        for (List<MemoryAccess> pair : conflicts) {
            if (machine.collide(pair.get(0), pair.get(1))) {
                collisions.add(pair);
            }
        }
        dangles = dangles || accesses.stream().anyMatch(machine::dangles);
        List<Agent> movers = machine.movers();
        hangs |= movers.isEmpty() && machine.hangs();
        int mark = machine.cells.mark();
        for (Agent agent : movers) {
            machine.move(agent);
            visit();
            machine.cells.rewind(mark);
        }
    }
}
