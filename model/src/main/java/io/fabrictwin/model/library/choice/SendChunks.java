package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.units.Size;

/** The chunks of sends. {@code most} is {@link Size#MAX} where a message goes whole. */
public record SendChunks(long most) {
    /** A short part of a message crosses the network in smaller chunks, so that it still fills a pipeline. */
    public long of(long bytes, boolean network) {
        int divisor = !network || most == Size.MAX || bytes >= 8 * most ? 1 : bytes < most ? 4 : 2;
        return Math.min(most / divisor / 16 * 16, bytes);
    }
}
