package io.fabrictwin.model.config;

/**
 * One key's value, as written.
 *
 * @param source the datasheet, the measurements fitted to, or the reason for an assumption
 * @param inherited whether a profile supplied it, rather than the study or an argument
 */
public record Setting(String key, Node value, Basis basis, String source, boolean inherited) {
    public static Setting stated(String key, Node value) {
        return new Setting(key, value, Basis.STATED, "", false);
    }

    /** A single value that code supplies, as a user would write it; {@code origin} names the code in errors. */
    public static Setting stated(String key, String value, String origin) {
        return stated(key, new Node.Scalar(value, Origin.of(origin)));
    }
}
