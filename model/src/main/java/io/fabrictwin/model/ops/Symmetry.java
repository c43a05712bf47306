package io.fabrictwin.model.ops;

/**
 * What a job declares to be alike, so that an engine may work on one copy and derive the others. A declaration is a
 * promise about the ops' kinds, sizes, peers and flags. Byte offsets may differ, as long as two accesses share bytes in
 * one copy only if they do in every copy.
 *
 * @param period moving every rank on by so many nodes, wrapping round, maps the job onto itself; 0 promises nothing
 * @param turn if above 0, each run of {@code period} nodes talks only within itself, and moving its ranks on by so many
 *     nodes, wrapping round within it, maps it onto itself
 */
public record Symmetry(int period, int turn) {
    public static final Symmetry NONE = new Symmetry(0);
    public static final Symmetry NODES = new Symmetry(1);

    public Symmetry(int period) {
        this(period, 0);
    }
}
