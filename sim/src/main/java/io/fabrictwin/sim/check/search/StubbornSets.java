package io.fabrictwin.sim.check.search;

import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.machine.WqeStates;
import io.fabrictwin.sim.check.machine.WqeStates.Phase;
import io.fabrictwin.sim.check.machine.WqeStates.QueueCounter;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledContext;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledQueue;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Partial-order reduction: picks moves that nobody else can interfere with before one of them is made. Trying only those
 * keeps every hang, and every race too, since ending an access counts as interfering with its rivals. Lanes only go
 * forward, so there is no cycle in which a move could be put off for ever.
 */
final class StubbornSets {
    private final PlanState machine;
    private final WqeStates nics;
    private final Hazards hazards;
    private final WorkBudget budget;

    /** By flag, the waits that a raise can disable. */
    private final Map<Flag, List<LaneStep>> fragile = new HashMap<>();

    private final Set<Agent> members = new HashSet<>();
    private final ArrayDeque<Agent> fresh = new ArrayDeque<>();

    StubbornSets(PlanState machine, Hazards hazards, WorkBudget budget) {
        this.machine = machine;
        this.hazards = hazards;
        this.budget = budget;
        nics = machine.nics;
        machine.code.waits().forEach(wait -> Arrays.stream(wait.flags)
                .filter(flag -> wait.exact || !flag.rises())
                .forEach(flag ->
                        fragile.computeIfAbsent(flag, key -> new ArrayList<>()).add(wait)));
    }

    /** The fewest of the movers that are enough. */
    List<Agent> choose(List<Agent> movers) {
        List<Agent> best = movers;
        // Whether a hoisted read or a lingering put is under way depends on moves that the rules below do not know of.
        if (hazards.size() > 0 && (machine.code.hoistsReads || machine.code.lingers())) {
            return best;
        }
        for (int seed = 0; seed < movers.size() && best.size() > 1; seed++) {
            List<Agent> set = grow(movers.get(seed), best.size());
            best = set.size() < best.size() ? set : best;
        }
        return best;
    }

    private List<Agent> grow(Agent seed, int tooMany) {
        members.clear();
        fresh.clear();
        add(seed);
        List<Agent> movers = new ArrayList<>();
        while (!fresh.isEmpty() && movers.size() < tooMany) {
            Agent agent = fresh.remove();
            boolean moves = machine.canMove(agent);
            if (moves) {
                movers.add(agent);
            }
            if (agent instanceof UnrolledLane lane) {
                expand(lane, moves);
            } else if (agent instanceof PostedWqe post) {
                expand(post, moves);
            } else {
                expand((Arrival) agent);
            }
        }
        return movers;
    }

    /** For a move that can be made, adds who may interfere with it; for one that cannot, who may enable it. */
    private void expand(UnrolledLane lane, boolean moves) {
        LaneStep step = machine.next(lane);
        if (step instanceof LaneStep.Notify notify) {
            addRivalsOfRaise(machine.raisedBy(notify.lane));
        } else if (step instanceof LaneStep.Fence && !moves) {
            machine.arrivals.inFlight(lane).forEach(this::add);
        } else if (step instanceof LaneStep.Wait wait) {
            Flag flag = wait.flags[machine.stage(lane)];
            if (!moves || wait.exact || !flag.rises()) {
                addRaisers(flag);
                wait.ownStores.forEach(this::add);
            }
        } else if (step instanceof PostedWqe post) {
            addUsers(post.queue.context, moves);
        } else if (step instanceof LaneStep.Flush flush) {
            addUsers(flush.context, moves);
        } else if (step != null) {
            addRivals(step, Phase.LANDED);
        }
    }

    private void expand(PostedWqe post, boolean moves) {
        if (!moves) {
            if (nics.passed(post, QueueCounter.RUNG)) {
                addInFlight(post.queue, nics.slot(post));
            } else {
                addUsers(post.queue.context, false);
            }
        } else if (nics.phase(post) == Phase.LANDED) {
            addRivals(post, Phase.COMPLETED);
            addRivalsOfRaise(post.counter);
        } else {
            addRivals(post, Phase.LANDED);
            addRivalsOfRaise(machine.raisedBy(post));
        }
    }

    private void expand(Arrival arrival) {
        if (machine.arrivals.hasLanded(arrival)) {
            return;
        }
        Agent obstacle = machine.arrivals.obstacle(arrival);
        if (obstacle != null) {
            add(obstacle);
            return;
        }
        addRivalsOfRaise(arrival.flag);
        if (arrival.step instanceof LaneStep.Notify) {
            addRivals(arrival.step, Phase.LANDED);
        }
    }

    /** Of the accesses that end as the step reaches the phase. A direct access lands. */
    private void addRivals(LaneStep closer, Phase phase) {
        for (Hazards.Pair pair : hazards.endedBy(closer)) {
            if (pair.own().lastsUntil() == phase) {
                addOwner(pair.rival().step(), pair.rival().lastsUntil());
            }
        }
    }

    private void addRivalsOfRaise(@Nullable Flag flag) {
        if (flag != null) {
            fragile.getOrDefault(flag, List.of()).forEach(this::addLane);
            if (!flag.rises()) {
                addRaisers(flag);
            }
        }
    }

    private void addRaisers(Flag flag) {
        for (Flag.Source source : flag.sources) {
            for (LaneStep raise : source.raises()) {
                if (raise instanceof LaneStep.Notify notify && !notify.arrivals.isEmpty()) {
                    add(notify.arrival(flag));
                } else if (raise instanceof PostedWqe post && post.heldSignal != null && post.signal == flag) {
                    add(post.heldSignal);
                }
                addOwner(
                        raise,
                        raise instanceof PostedWqe post && post.counter == flag ? Phase.COMPLETED : Phase.LANDED);
            }
        }
    }

    /** A completion never disables a lane, so the NIC matters only to one that waits. */
    private void addUsers(UnrolledContext context, boolean moves) {
        context.lastUse.values().forEach(this::addLane);
        if (!moves) {
            context.queues.forEach(queue -> addInFlight(queue, nics.get(queue, QueueCounter.RUNG)));
        }
    }

    private void addInFlight(UnrolledQueue queue, int end) {
        for (int slot = nics.get(queue, QueueCounter.RETIRED); slot < end; slot++) {
            addOwner(nics.at(queue, slot), Phase.COMPLETED);
        }
    }

    /** Adds whoever must move next for the step to be done, or for its WQE to reach the phase. */
    private void addOwner(LaneStep step, Phase phase) {
        if (!(step instanceof PostedWqe post) || nics.phase(post) == Phase.UNPOSTED) {
            addLane(step);
        } else if (!nics.reached(post, phase)) {
            add(post);
        }
        budget.spend(2);
    }

    private void addLane(LaneStep step) {
        if (!machine.isDone(step)) {
            add(step.lane);
        }
    }

    private void add(Agent agent) {
        budget.spend(2);
        if (members.add(agent)) {
            fresh.add(agent);
        }
    }
}
