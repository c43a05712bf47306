package io.fabrictwin.model.ops;

/**
 * What a job declares to be alike, so that an engine may work on one copy and derive the others. A declaration is a
 * promise about the ops' kinds, sizes, peers and flags; byte offsets may differ.
 *
 * @param nodes moving every rank on by one node, wrapping round, maps the job onto itself
 */
public record Symmetry(boolean nodes) {
    public static final Symmetry NONE = new Symmetry(false);
    public static final Symmetry NODES = new Symmetry(true);
}
