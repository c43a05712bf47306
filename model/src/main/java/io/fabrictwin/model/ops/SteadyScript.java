package io.fabrictwin.model.ops;

import org.jspecify.annotations.Nullable;

/** A script whose turns are promised to be alike. */
record SteadyScript(Script script, long opsPerTurn, boolean identical) implements Script {
    SteadyScript {
        if (opsPerTurn <= 0 || script.size() % opsPerTurn != 0) {
            throw new IllegalArgumentException(script.size() + " ops are not whole turns of " + opsPerTurn);
        }
    }

    @Override
    public long size() {
        return script.size();
    }

    @Override
    public void op(long index, Op op) {
        script.op(index, op);
    }

    @Override
    public @Nullable SteadyStretch nextSteady(long index, long leastTurns) {
        return (size() - index) / opsPerTurn >= leastTurns
                ? new SteadyStretch(0, size(), opsPerTurn, identical)
                : script.nextSteady(index, leastTurns);
    }
}
