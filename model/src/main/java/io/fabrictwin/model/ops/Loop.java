package io.fabrictwin.model.ops;

/** A script of so many turns of equally many ops. */
record Loop(long size, int opsPerTurn, Script.LoopStep step) implements Script {
    @Override
    public void op(long index, Op op) {
        step.fill(index / opsPerTurn, (int) (index % opsPerTurn), op);
    }
}
