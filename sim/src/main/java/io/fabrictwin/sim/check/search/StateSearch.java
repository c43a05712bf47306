package io.fabrictwin.sim.check.search;

import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.machine.Witness;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Visits the machine's states depth first, one of each set that the two reductions show to be alike. */
public final class StateSearch {
    private record Fork(int mark, int depth, Iterator<Agent> untried) {}

    private final PlanState machine;
    private final Hazards hazards;
    private final long mostStates;
    private final WorkBudget budget;
    private final StubbornSets stubborn;
    private final StateKeys keys;
    private final Set<IntBuffer> seen = new HashSet<>();
    private final List<Agent> moves = new ArrayList<>();
    private final ArrayDeque<Fork> forks = new ArrayDeque<>();
    private @Nullable Witness race;
    private @Nullable Witness hang;
    private long states;

    public StateSearch(UnrolledPlan code, Hazards hazards, long mostStates, WorkBudget budget) {
        this.hazards = hazards;
        this.mostStates = mostStates;
        this.budget = budget;
        machine = new PlanState(code);
        stubborn = new StubbornSets(machine, hazards, budget);
        keys = new StateKeys(machine, budget);
    }

    /** Ends at the first race; at the first hang too, if there is no race to look for. */
    public void run() {
        descend();
        while (!forks.isEmpty() && race == null && (hang == null || hazards.size() > 0)) {
            Fork fork = forks.element();
            if (fork.untried().hasNext()) {
                machine.cells.rewind(fork.mark());
                moves.subList(fork.depth(), moves.size()).clear();
                move(fork.untried().next());
                descend();
            } else {
                forks.pop();
            }
        }
    }

    /** Follows forced moves to the next choice. Only states with a choice are stored. */
    private void descend() {
        while (true) {
            if (states == mostStates) {
                throw budget.spent();
            }
            states++;
            budget.spend((long) hazards.size() + machine.code.lanes.size() + machine.code.queues.size());
            List<MemoryAccess> faults = hazards.faults(machine);
            if (!faults.isEmpty()) {
                race = new Witness(List.copyOf(moves), faults);
                return;
            }
            List<Agent> movers = machine.movers();
            budget.spend(movers.size());
            List<Agent> choices = stubborn.choose(movers);
            if (choices.size() == 1) {
                move(choices.get(0));
            } else if (choices.isEmpty()) {
                hang = hang == null && machine.hangs() ? new Witness(List.copyOf(moves), List.of()) : hang;
                return;
            } else {
                if (seen.add(keys.key())) {
                    forks.push(new Fork(machine.cells.mark(), moves.size(), choices.iterator()));
                }
                return;
            }
        }
    }

    private void move(Agent agent) {
        machine.move(agent);
        moves.add(agent);
    }

    public Optional<Witness> race() {
        return Optional.ofNullable(race);
    }

    public Optional<Witness> hang() {
        return Optional.ofNullable(hang);
    }

    public long states() {
        return states;
    }
}
