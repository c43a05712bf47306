package io.fabrictwin.sim.check;

import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.check.machine.Execution;
import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.machine.Witness;
import io.fabrictwin.sim.check.proof.HappensBefore;
import io.fabrictwin.sim.check.proof.LaneSchedule;
import io.fabrictwin.sim.check.proof.RaceScan;
import io.fabrictwin.sim.check.search.Hazards;
import io.fabrictwin.sim.check.search.StateSearch;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settles whether one part of a plan can race and whether it can hang, by the cheapest means that is complete. */
final class Prover {
    /** The waits that are each held back once, before the search takes over. */
    private static final int MOST_HELD_WAITS = 32;

    /** The raises that are, each of which costs a proof's work. */
    private static final int MOST_HELD_RAISES = 6;

    /** After a hang, a blind search for a race gets so small a part of the states. */
    private static final int HANG_SHARE = 10;

    private final UnrolledPlan code;
    private final WorkBudget budget;

    /** The end of one order, in which nobody is held back. */
    final PlanState ending;

    @Nullable
    Witness race;

    @Nullable
    Witness hang;

    /** Why a question is still open; null if none is. */
    @Nullable
    String bound;

    /** How many a search visited; 0 if none was needed. */
    long states;

    private boolean raceFree;
    private boolean hangFree;

    /** @param searching the budget for a search, which may visit so many states */
    Prover(UnrolledPlan code, WorkBudget budget, WorkBudget searching, long mostStates) {
        this.code = code;
        this.budget = budget;
        Execution first = new Execution(code, budget);
        ending = first.machine;
        try {
            hang = first.finish().orElse(null);
            HappensBefore order = prove(first.moves());
            if (race == null && !(raceFree && (hangFree || hang != null))) {
                // With no order to prune it, a search seldom ends, and a hang is a verdict already.
                search(order, searching, order == null && hang != null ? mostStates / HANG_SHARE : mostStates);
            }
        } catch (WorkBudget.Spent e) {
            bound = e.getMessage();
        }
    }

    /** Returns the order, if it holds for every access. */
    private @Nullable HappensBefore prove(List<Agent> moves) {
        HappensBefore order = new HappensBefore(code, moves, budget);
        List<LaneStep> doubts = order.doubts();
        List<LaneStep.Wait> overtakable = order.overtakable();
        // A hoisted read can be under way although its lane never gets to it.
        boolean holds = doubts.isEmpty() && (!code.hoistsReads || order.schedule.finishes());
        boolean confluent = holds && overtakable.isEmpty() && !code.sharesQueues();
        RaceScan scan = new RaceScan(code, order, moves, confluent && windowsOnlyGrow(), budget);
        race = scan.race().orElse(null);
        raceFree = holds && scan.provesNoRace();
        doubts.stream()
                .distinct()
                .limit(MOST_HELD_RAISES)
                .takeWhile(raise -> race == null)
                .forEach(this::delay);
        for (int i = 0; race == null && hang == null && i < Math.min(MOST_HELD_WAITS, overtakable.size()); i++) {
            LaneStep wait = overtakable.get(i);
            Execution run = new Execution(code, budget);
            run.runUntil(() -> false, agent -> run.starts(agent, wait));
            hang = run.finish().orElse(null);
        }
        hangFree = hang == null
                && (confluent
                        || (holds
                                && overtakable.isEmpty()
                                && code.queues.stream().noneMatch(queue -> queue.mayJam(budget))
                                && LaneSchedule.wary(code, order.history, order.clocks, budget)
                                        .finishes()));
        return holds ? order : null;
    }

    /** Whether letting others run can never keep an access that is held open from being under way. */
    private boolean windowsOnlyGrow() {
        return !code.lingers() && (!code.hoistsReads || code.flags.stream().noneMatch(Flag::showsDelay));
    }

    /** Lands a raise as late as it can, and looks for races in the history that the flags then have. */
    private void delay(LaneStep raise) {
        Execution run = new Execution(code, budget);
        run.runUntil(() -> false, agent -> agent == raise || (agent instanceof Arrival late && late.step == raise));
        Witness stuck = run.finish().orElse(null);
        hang = hang == null ? stuck : hang;
        race = new RaceScan(code, new HappensBefore(code, run.moves(), budget), run.moves(), false, budget)
                .race()
                .orElse(null);
    }

    private void search(@Nullable HappensBefore order, WorkBudget work, long mostStates) {
        StateSearch search =
                new StateSearch(code, raceFree ? Hazards.NONE : new Hazards(code, order, work), mostStates, work);
        try {
            search.run();
        } finally {
            states = search.states();
            race = search.race().orElse(null);
            hang = hang == null ? search.hang().orElse(null) : hang;
        }
    }

    Status status() {
        if (race != null) {
            return Status.RACE;
        }
        if (hang != null) {
            return Status.HANG;
        }
        return bound != null || code.isCut() ? Status.UNKNOWN : Status.OK;
    }
}
