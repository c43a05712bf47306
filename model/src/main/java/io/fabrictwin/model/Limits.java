package io.fabrictwin.model;

/** Limits on input, set well above real use so that a typing slip is refused at once. */
public final class Limits {
    public static final int RANKS = 1 << 20;
    public static final int SWEEP_POINTS = 100_000;
    public static final int ROUNDS = 1_000_000;
    /** Of a study or a profile. */
    public static final int YAML_BYTES = 8 << 20;

    /** Characters with no space between them. */
    public static final int YAML_WORD = 1 << 20;

    public static final int YAML_DEPTH = 50;
    /** Counted with every alias expanded. */
    public static final int YAML_VALUES = 1_000_000;

    public static final int YAML_ALIASES = 1000;
    /** Of a measured table, a log, a model's config or a stored run. */
    public static final int DATA_BYTES = 256 << 20;

    private Limits() {}
}
