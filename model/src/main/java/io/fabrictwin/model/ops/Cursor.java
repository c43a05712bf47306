package io.fabrictwin.model.ops;

import org.jspecify.annotations.Nullable;

/** Reads a script, keeping its place, so that the op after the last one costs no search and no division. */
final class Cursor implements Script {
    private final Script script;

    /** One of the two makes the ops of the part that it is in. */
    private @Nullable LoopStep step;

    private Step[] steps = {};

    private int opsPerTurn;
    private long turn;
    private int place;
    private long next = -1;

    /** Where the part that it is in ends. */
    private long end;

    /** The turn of a nest that was made last, which its later parts use again. */
    private Script lastNestPart;

    private @Nullable Nest lastNest;
    private long lastNestTurn;

    Cursor(Script script) {
        this.script = script;
        lastNestPart = script;
    }

    @Override
    public long size() {
        return script.size();
    }

    @Override
    public void op(long index, Op op) {
        if (index != next || index == end) {
            seek(index);
        }
        if (step == null) {
            steps[place].fill(turn, op);
        } else {
            step.fill(turn, place, op);
        }
        next = index + 1;
        if (++place == opsPerTurn) {
            place = 0;
            turn++;
        }
    }

    @Override
    public @Nullable SteadyStretch nextSteady(long index, long leastTurns) {
        return script.nextSteady(index, leastTurns);
    }

    @SuppressWarnings("ReferenceEquality") // The same nest, not an equal one.
    private void seek(long index) {
        Script part = script;
        long within = index;
        while (true) {
            if (part instanceof Sequence sequence) {
                int found = sequence.partAt(within);
                within -= sequence.starts()[found];
                part = sequence.parts()[found];
            } else if (part instanceof SteadyScript steady) {
                part = steady.script();
            } else if (part instanceof Nest nest) {
                if (nest != lastNest || within / nest.opsPerTurn() != lastNestTurn) {
                    lastNest = nest;
                    lastNestTurn = within / nest.opsPerTurn();
                    lastNestPart = nest.turn().apply(lastNestTurn);
                }
                within %= nest.opsPerTurn();
                part = lastNestPart;
            } else {
                break;
            }
        }
        end = index - within + part.size();
        if (part instanceof Loop loop) {
            step = loop.step();
            opsPerTurn = loop.opsPerTurn();
        } else {
            step = null;
            steps = part instanceof Body body ? body.steps() : new Step[] {part::op};
            opsPerTurn = steps.length;
        }
        turn = within / opsPerTurn;
        place = (int) (within % opsPerTurn);
    }
}
