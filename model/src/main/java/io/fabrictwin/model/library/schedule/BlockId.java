package io.fabrictwin.model.library.schedule;

/**
 * The threads that have one role on one channel. Each has a lane, which does its part of every call in turn.
 *
 * @param role tells it from the channel's others: " up"
 */
public record BlockId(ChannelSet channels, int channel, String role) {
    public String name() {
        return channels.name(channel) + role;
    }
}
