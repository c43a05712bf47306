package io.fabrictwin.sim.check.machine;

import io.fabrictwin.sim.check.machine.WqeStates.QueueCounter;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.UnrolledQueue;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** One order of the machine: everybody moves as far as they can, except where they are held back. */
public final class Execution {
    public final PlanState machine;

    private final List<Agent> moves = new ArrayList<>();
    private final WorkBudget budget;

    public Execution(UnrolledPlan code, WorkBudget budget) {
        this.budget = budget;
        machine = new PlanState(code);
        budget.spend(machine.cells.size());
    }

    /** Runs to the end, and returns the hang if that is one. */
    public Optional<Witness> finish() {
        runUntil(() -> false, agent -> false);
        return machine.hangs() ? Optional.of(witness()) : Optional.empty();
    }

    public List<Agent> moves() {
        return moves;
    }

    public Witness witness(MemoryAccess... accesses) {
        return new Witness(moves, List.of(accesses));
    }

    /** Whether the agent's next move would do the step. */
    public boolean starts(Agent agent, LaneStep step) {
        return agent == step.lane && machine.position(step.lane) == step.at;
    }

    /** Whether the agent's next move would end the access. */
    public boolean ends(Agent agent, MemoryAccess access) {
        if (access.step() instanceof PostedWqe post) {
            return agent == post && (!access.isPutSource() || machine.nics.reached(post, WqeStates.Phase.LANDED));
        }
        return agent == access.tag() || starts(agent, access.closer());
    }

    /** As {@link #ends}, but a put's write may land, and only ends as the peer's GPU gets to see it. */
    public boolean shows(Agent agent, MemoryAccess access) {
        if (!(access.step() instanceof PostedWqe put) || put.get || !access.writes()) {
            return ends(agent, access);
        }
        if (agent instanceof UnrolledLane lane) {
            return lane.rank == put.peer
                    && machine.lingers(access)
                    && machine.next(lane) instanceof LaneStep.Fence fence
                    && fence.flushesNic;
        }
        if (agent instanceof PostedWqe by) {
            return !machine.nics.reached(by, WqeStates.Phase.LANDED)
                    && (by.get || machine.raisedBy(by) != null)
                    && machine.pcie.pushes(by, put);
        }
        return ((Arrival) agent).step instanceof PostedWqe by && machine.pcie.pushes(by, put);
    }

    /** Makes those moves of another execution that can be made and are not held, and then runs on. */
    public boolean follow(List<Agent> model, BooleanSupplier goal, Predicate<Agent> held) {
        for (Agent agent : model) {
            budget.spend(5);
            if (goal.getAsBoolean()) {
                return true;
            }
            if (machine.canMove(agent) && !held.test(agent)) {
                machine.move(agent);
                moves.add(agent);
            }
        }
        return runUntil(goal, held);
    }

    /** Returns whether the goal was reached before nobody could move. */
    public boolean runUntil(BooleanSupplier goal, Predicate<Agent> held) {
        WqeStates nics = machine.nics;
        int before = -1;
        while (before < moves.size() && !goal.getAsBoolean()) {
            before = moves.size();
            for (UnrolledLane lane : machine.code.lanes) {
                machine.arrivals.inFlight(lane).forEach(arrival -> run(arrival, goal, held));
                run(lane, goal, held);
            }
            for (UnrolledQueue queue : machine.code.queues) {
                budget.spend(1);
                for (int slot = nics.get(queue, QueueCounter.RETIRED);
                        slot < nics.get(queue, QueueCounter.RUNG);
                        slot++) {
                    run(nics.at(queue, slot), goal, held);
                }
            }
        }
        return goal.getAsBoolean();
    }

    private void run(Agent agent, BooleanSupplier goal, Predicate<Agent> held) {
        budget.spend(2);
        while (machine.canMove(agent) && !held.test(agent) && !goal.getAsBoolean()) {
            budget.spend(5);
            LaneStep step = agent instanceof UnrolledLane lane ? machine.next(lane) : null;
            machine.move(agent);
            moves.add(agent);
            // A store that nothing holds back lands at once, which makes for the plainest counterexample.
            if (step instanceof LaneStep.Notify notify) {
                notify.arrivals.forEach(arrival -> run(arrival, goal, held));
            }
        }
    }
}
