package io.fabrictwin.model.ops;

/** A script of so many turns through the same steps, each of which is given the turn. */
record Body(long size, Script.Step[] steps) implements Script {
    @Override
    public void op(long index, Op op) {
        steps[(int) (index % steps.length)].fill(index / steps.length, op);
    }
}
