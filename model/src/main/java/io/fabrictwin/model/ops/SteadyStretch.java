package io.fabrictwin.model.ops;

/**
 * The ops of a script from {@code start} up to {@code end}, in turns that {@link Script#steady} promises to be alike.
 *
 * @param identical whether {@link Script#identical} promises more
 */
public record SteadyStretch(long start, long end, long opsPerTurn, boolean identical) {
    /** The same stretch in a script that has so many ops before this one's. */
    public SteadyStretch after(long ops) {
        return new SteadyStretch(start + ops, end + ops, opsPerTurn, identical);
    }
}
