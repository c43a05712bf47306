package io.fabrictwin.sim.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The order that holds in every execution, for a plan whose flags all rise. It may miss an ordering, but invents none. */
final class HappensBefore {
    final Schedule schedule;

    final Clocks clocks;
    private final Landings landings;

    HappensBefore(Unrolled code, Budget budget) {
        schedule = Schedule.hopeful(code, budget);
        clocks = new Clocks(code, schedule, budget);
        landings = new Landings(code, schedule, clocks, budget);
    }

    /** Whether the first has ended before the second begins. The schedule must reach both. */
    boolean orders(Access first, Access second) {
        if (!(first.step() instanceof Post post)) {
            return clocks.precedes(first.closer(), second.step());
        }
        if (first.outlastsLanding()) {
            return landings.precedes(post, true, second.step());
        }
        return landings.precedes(post, false, second.step())
                || (second.step() instanceof Post later
                        && post.landsInOrderWith(later)
                        && (later.get || !post.get)
                        && !second.opensAtPost()
                        && clocks.precedes(post, later));
    }

    /** The exact waits whose flag may go past their total. Every other exact wait behaves as an ordinary one. */
    List<Step.Wait> overtakable() {
        List<Step.Wait> waits = new ArrayList<>();
        for (Step step : schedule.order) {
            if (step instanceof Step.Wait wait && wait.exact && mayOvershoot(wait)) {
                waits.add(wait);
            }
        }
        return waits;
    }

    private boolean mayOvershoot(Step.Wait wait) {
        return Arrays.stream(wait.flags)
                .anyMatch(flag -> flag.valueAfter(
                                Arrays.stream(clocks.possible(wait, flag)).sum())
                        > wait.total);
    }
}
