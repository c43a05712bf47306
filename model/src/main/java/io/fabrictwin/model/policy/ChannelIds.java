package io.fabrictwin.model.policy;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;

/** The channel id that a GIN context connects with. */
public enum ChannelIds {
    SHARED_ZERO,
    /** Downward from the highest id, wrapping within the top half, which leaves the low ids to NET channels. */
    PER_CONTEXT;

    public static final int MAX_CHANNELS = 256;
    public static final Key<ChannelIds> KEY = Key.of(
            "policy.channel_ids",
            Types.choice(ChannelIds.class),
            "per-context",
            "Whether GIN contexts all connect with channel id 0, or each with its own.");

    /** The id of the context that a process creates after {@code earlier} others. */
    public int idOf(int earlier) {
        return this == SHARED_ZERO ? 0 : MAX_CHANNELS - 1 - earlier % (MAX_CHANNELS / 2);
    }
}
