package io.fabrictwin.reports.analysis;

import io.fabrictwin.reports.text.Words;

/**
 * The rows that share a colour.
 *
 * @param tag tells apart merged runs that have this arm; empty when nothing must
 */
public record Series(String arm, String tag) {
    public static final String ONLY_ARM = "default";
    public static final String BASELINE = "baseline";

    public boolean isBaseline() {
        return tag.equals(BASELINE);
    }

    public String name() {
        return arm.equals(ONLY_ARM) && !tag.isEmpty() ? tag : Words.join(", ", arm, tag);
    }

    /** As it stands in a sentence, where a name such as "both" would mislead without its quotes. */
    public String quoted() {
        return Words.quoted(name());
    }
}
