package io.fabrictwin.sim.fold;

/** A job declared its nodes alike, and they are not. The plan is then simulated in full. */
public final class BrokenSymmetry extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BrokenSymmetry() {
        super("the nodes do different work");
    }
}
