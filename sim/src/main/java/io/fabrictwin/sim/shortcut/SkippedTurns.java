package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.SteadyStretch;

/** What the short cut {@code steady-state} can leave out of a script, told before it runs. */
public final class SkippedTurns {
    /** A skip can be wrong by a turn or two, which would be too much of a shorter stretch. */
    public static final int LEAST_TURNS = 96;

    /** About how many turns of a stretch are run, before and after its skip. */
    private static final int TURNS_RUN = 32;

    private SkippedTurns() {}

    /** About how many of a script's ops are run if every steady state is skipped. */
    public static long opsToRun(Script script) {
        long ops = script.size();
        for (SteadyStretch stretch = script.nextSteady(0, LEAST_TURNS);
                stretch != null;
                stretch = script.nextSteady(stretch.end(), LEAST_TURNS)) {
            ops -= stretch.end() - stretch.start() - TURNS_RUN * stretch.opsPerTurn();
        }
        return ops;
    }
}
