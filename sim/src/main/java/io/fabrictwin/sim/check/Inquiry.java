package io.fabrictwin.sim.check;

import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settles whether a plan can race and whether it can hang, by the cheapest means that is complete. */
final class Inquiry {
    /** The exact waits that are each held back once, before the search takes over. */
    private static final int MOST_HELD_WAITS = 32;

    private static final int WORK_PER_STATE = 1000;

    private final Unrolled code;
    private final Bounds bounds;
    private final Budget budget;

    /** The end of one order, in which nobody is held back. */
    final Machine ending;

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

    Inquiry(Unrolled code, Bounds bounds, Budget budget) {
        this.code = code;
        this.bounds = bounds;
        this.budget = budget;
        Execution first = new Execution(code, budget);
        ending = first.machine;
        try {
            hang = first.finish().orElse(null);
            HappensBefore order = code.flags.stream().allMatch(Flag::rises) ? prove() : null;
            if (race == null && !(raceFree && (hangFree || hang != null))) {
                search(order);
            }
        } catch (Budget.Spent e) {
            bound = e.getMessage();
        }
    }

    private HappensBefore prove() {
        HappensBefore order = new HappensBefore(code, budget);
        List<Step.Wait> overtakable = order.overtakable();
        boolean confluent = overtakable.isEmpty() && !code.sharesQueues();
        RaceScan scan = new RaceScan(code, order, confluent, budget);
        race = scan.race().orElse(null);
        raceFree = scan.provesNoRace();
        for (int i = 0; race == null && hang == null && i < Math.min(MOST_HELD_WAITS, overtakable.size()); i++) {
            Step wait = overtakable.get(i);
            Execution run = new Execution(code, budget);
            run.runUntil(() -> false, agent -> run.starts(agent, wait));
            hang = run.finish().orElse(null);
        }
        hangFree = hang == null
                && (confluent
                        || (overtakable.isEmpty()
                                && code.queues.stream().noneMatch(queue -> queue.mayJam(budget))
                                && Schedule.wary(code, order.clocks, budget).finishes()));
        return order;
    }

    private void search(@Nullable HappensBefore order) {
        Budget work = new Budget(
                WORK_PER_STATE * bounds.states(),
                "the order of some ops matters, and the search of their orders passed its bound of "
                        + Numbers.grouped(bounds.states())
                        + " states; use fewer ranks, lanes or rounds, or raise --max-states");
        Search search =
                new Search(code, raceFree ? Hazards.NONE : new Hazards(code, order, work), bounds.states(), work);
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
