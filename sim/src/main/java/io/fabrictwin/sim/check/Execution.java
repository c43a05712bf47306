package io.fabrictwin.sim.check;

import io.fabrictwin.sim.check.Nics.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** One order of the machine: everybody moves as far as they can, except where they are held back. */
final class Execution {
    final Machine machine;

    private final List<Agent> moves = new ArrayList<>();
    private final Budget budget;

    Execution(Unrolled code, Budget budget) {
        this.budget = budget;
        machine = new Machine(code);
        budget.spend(machine.cells.size());
    }

    /** Runs to the end, and returns the hang if that is one. */
    Optional<Witness> finish() {
        runUntil(() -> false, agent -> false);
        return machine.hangs() ? Optional.of(witness()) : Optional.empty();
    }

    List<Agent> moves() {
        return moves;
    }

    Witness witness(Access... accesses) {
        return new Witness(moves, List.of(accesses));
    }

    /** Whether the agent's next move would do the step. */
    boolean starts(Agent agent, Step step) {
        return agent == step.track && machine.position(step.track) == step.at;
    }

    /** Whether the agent's next move would end the access. */
    boolean ends(Agent agent, Access access) {
        if (access.step() instanceof Post post) {
            return agent == post && (!access.outlastsLanding() || machine.nics.reached(post, Nics.Phase.LANDED));
        }
        return agent == access.tag() || starts(agent, access.closer());
    }

    /** As {@link #ends}, but a put's write may land, and only ends as the peer's GPU gets to see it. */
    boolean shows(Agent agent, Access access) {
        if (!(access.step() instanceof Post put) || put.get || !access.writes()) {
            return ends(agent, access);
        }
        if (agent instanceof Track track) {
            return track.rank == put.peer
                    && machine.lingers(access)
                    && machine.next(track) instanceof Step.Fence fence
                    && fence.flushesNic;
        }
        if (agent instanceof Post by) {
            return !machine.nics.reached(by, Nics.Phase.LANDED)
                    && (by.get || machine.raisedBy(by) != null)
                    && machine.pcie.pushes(by, put);
        }
        return ((Arrival) agent).step instanceof Post by && machine.pcie.pushes(by, put);
    }

    /** Makes those moves of another execution that can be made and are not held, and then runs on. */
    boolean follow(List<Agent> model, BooleanSupplier goal, Predicate<Agent> held) {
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
    boolean runUntil(BooleanSupplier goal, Predicate<Agent> held) {
        Nics nics = machine.nics;
        int before = -1;
        while (before < moves.size() && !goal.getAsBoolean()) {
            before = moves.size();
            for (Track track : machine.code.tracks) {
                for (int made = -1; made < moves.size(); ) {
                    made = moves.size();
                    run(track, goal, held);
                    machine.arrivals.inFlight(track).forEach(arrival -> run(arrival, goal, held));
                }
            }
            for (Queue queue : machine.code.queues) {
                budget.spend(1);
                for (int slot = nics.get(queue, Cursor.RETIRED); slot < nics.get(queue, Cursor.RUNG); slot++) {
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
            machine.move(agent);
            moves.add(agent);
        }
    }
}
