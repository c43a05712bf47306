package io.fabrictwin.sim.fold;

/**
 * How the first rail of each node stands for the others.
 *
 * @param count the rails that it stands for, itself included
 * @param gpusAlike the GPUs of a node that its first stands for, which then has the only lanes. It is 1 where every GPU has
 *     a part in the first rail's work, as in a tree
 */
public record Rails(int count, int gpusAlike) {
    /** Every rail is simulated. */
    public static final Rails ALL = new Rails(1, 1);
}
