package io.fabrictwin.sim.check.proof;

import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.machine.WqeStates;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.Bisection;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Turns every wait into a wait for so many raises of its flag, which is all that happens-before understands.
 *
 * <p>For a flag that only rises, that number follows from the total. For one that is stored, cleared or wraps, it is read
 * off one execution. That is a guess until {@link HappensBefore#doubts} has shown that every order gives the flag the same
 * history, and that no wait can see a value left from an earlier use.
 */
public final class FlagHistory {
    private static final int NEVER = Integer.MAX_VALUE;

    /** One raise, in the order in which the execution applied them. {@code value} is what the flag then held. */
    record Update(LaneStep step, Flag flag, boolean onCompletion, boolean stores, long value) {}

    /**
     * @param raises the wait passes once the flag has had so many
     * @param fresh with fewer raises than this, the flag may hold a stale value that passes too
     */
    record Use(int raises, int fresh) {}

    private final Map<Flag, List<Update>> updates = new HashMap<>();
    private final Map<LaneStep.Wait, Use[]> uses = new HashMap<>();

    /** By flag, how many raises it had had when its value last fell. */
    private final Map<Flag, Integer> lastFalls = new HashMap<>();

    private final WorkBudget budget;

    /** @param moves an execution, to its end */
    FlagHistory(UnrolledPlan code, List<Agent> moves, WorkBudget budget) {
        this.budget = budget;
        if (!code.flags.stream().allMatch(Flag::rises)) {
            Map<LaneStep.Wait, int[]> seen = replay(code, moves);
            code.lanes.forEach(lane -> findUses(lane, seen));
        }
    }

    /** Returns how many raises each wait's flags had had as it passed. */
    private Map<LaneStep.Wait, int[]> replay(UnrolledPlan code, List<Agent> moves) {
        PlanState machine = new PlanState(code);
        Map<LaneStep.Wait, int[]> seen = new HashMap<>();
        for (Agent agent : moves) {
            budget.spend(8);
            if (agent instanceof UnrolledLane lane
                    && machine.next(lane) instanceof LaneStep.Wait wait
                    && isGuessed(wait)) {
                int leg = machine.stage(lane);
                seen.computeIfAbsent(wait, FlagHistory::unseen)[leg] =
                        updates(wait.flags[leg]).size();
            }
            Flag flag = machine.raisedBy(agent);
            boolean completes = agent instanceof PostedWqe post && machine.nics.reached(post, WqeStates.Phase.LANDED);
            long before = flag == null ? 0 : machine.value(flag);
            machine.move(agent);
            if (flag != null && !flag.rises()) {
                LaneStep step = agent instanceof Arrival arrival ? arrival.step : (PostedWqe) agent;
                boolean stores = step instanceof PostedWqe post
                        ? !completes && post.wqe.stores()
                        : ((LaneStep.Notify) step).stores;
                List<Update> history = updates.computeIfAbsent(flag, key -> new ArrayList<>(4));
                history.add(new Update(step, flag, completes, stores, machine.value(flag)));
                if (Long.compareUnsigned(machine.value(flag), before) < 0) {
                    lastFalls.put(flag, history.size());
                }
            }
        }
        return seen;
    }

    private static int[] unseen(LaneStep.Wait wait) {
        int[] counts = new int[wait.flags.length];
        Arrays.fill(counts, NEVER);
        return counts;
    }

    static boolean isGuessed(LaneStep.Wait wait) {
        for (Flag flag : wait.flags) {
            if (!flag.rises()) {
                return true;
            }
        }
        return false;
    }

    private void findUses(UnrolledLane lane, Map<LaneStep.Wait, int[]> seen) {
        Map<Flag, Integer> known = new HashMap<>();
        for (LaneStep step : lane.steps) {
            if (step instanceof LaneStep.Wait wait && isGuessed(wait)) {
                int[] counts = seen.computeIfAbsent(wait, FlagHistory::unseen);
                Use[] legs = new Use[counts.length];
                for (int leg = 0; leg < legs.length; leg++) {
                    Flag flag = wait.flags[leg];
                    legs[leg] = flag.rises()
                            ? new Use(flag.raisesFor(wait.total), 0)
                            : use(wait, flag, known.getOrDefault(flag, 0), counts[leg]);
                    known.put(flag, legs[leg].raises());
                }
                uses.put(wait, legs);
            }
        }
    }

    /** @param known the raises that the lane's earlier waits have seen already */
    private Use use(LaneStep.Wait wait, Flag flag, int known, int seen) {
        int last = updates(flag).size();
        int raises = seen;
        if (seen == NEVER) {
            raises = known;
            while (raises <= last && !passesAfter(wait, flag, raises)) {
                raises++;
            }
            return new Use(raises > last ? NEVER : raises, 0);
        }
        if (wait.mask == -1 && !wait.exact && known >= lastFalls.getOrDefault(flag, 0)) {
            return new Use(known + Bisection.first(seen - known, more -> passesAfter(wait, flag, known + more)), 0);
        }
        while (raises > known && passesAfter(wait, flag, raises - 1)) {
            raises--;
        }
        int fresh = raises;
        while (fresh > known && !passesAfter(wait, flag, fresh - 1)) {
            fresh--;
        }
        return new Use(raises, fresh == known ? 0 : fresh);
    }

    /** The raises of a flag that does not simply rise. */
    List<Update> updates(Flag flag) {
        return updates.getOrDefault(flag, List.of());
    }

    Use use(LaneStep.Wait wait, int leg) {
        return Objects.requireNonNull(uses.get(wait))[leg];
    }

    /** How many raises the flag of a wait's leg must have had. */
    int raises(LaneStep.Wait wait, int leg) {
        return wait.flags[leg].rises()
                ? wait.flags[leg].raisesFor(wait.total)
                : use(wait, leg).raises();
    }

    /** Whether the wait, once it could pass, still can after each further raise up to {@code most}. */
    boolean keepsPassing(LaneStep.Wait wait, int leg, int most) {
        Flag flag = wait.flags[leg];
        if (flag.rises()) {
            return !wait.exact || flag.valueAfter(most) <= wait.total;
        }
        int raises = raises(wait, leg);
        if (wait.mask == -1 && !wait.exact && raises >= lastFalls.getOrDefault(flag, 0)) {
            return true;
        }
        while (raises <= most && raises <= updates(flag).size() && passesAfter(wait, flag, raises)) {
            raises++;
        }
        return raises > most;
    }

    private boolean passesAfter(LaneStep.Wait wait, Flag flag, int raises) {
        budget.spend(2);
        return wait.passes(raises == 0 ? 0 : updates(flag).get(raises - 1).value());
    }
}
