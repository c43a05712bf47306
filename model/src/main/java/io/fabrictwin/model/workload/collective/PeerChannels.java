package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.units.Size;

/**
 * How the libraries divide a rank's channels among the peers of its sends.
 *
 * @param all the channels that sends may use
 * @param perPeer those that carry one peer's message
 */
record PeerChannels(int all, int perPeer, Protocol protocol) {
    private static final int MOST = 64;
    private static final long MOST_UNDER_LL = 16 * Size.KIB;
    private static final long LEAST_PER_CHANNEL = 64 * Size.KIB;

    /** A message takes the channels that are its fair share, and more while each would carry too much. */
    static PeerChannels of(Call call, long message) {
        int all = Math.min(MOST, call.bounded(Integer.highestOneBit(2 * call.channels() - 1)));
        int most = Math.min(all, mostPerPeer(call, all));
        int fair = halved(most, call.ranks(), all);
        int count = (int) Math.min(fair, Part.ceilDiv(message, LEAST_PER_CHANNEL));
        long tooMuch = call.spansNodes() ? 128 * Size.KIB : 16 * Size.MIB;
        while (message / count > tooMuch && 2 * count <= most) {
            count *= 2;
        }
        boolean small = call.library() != Library.NONE && message <= count * MOST_UNDER_LL;
        return new PeerChannels(all, count, small ? Protocol.LL : Protocol.SIMPLE);
    }

    private static int mostPerPeer(Call call, int all) {
        Settings settings = call.settings();
        if (!call.spansNodes()) {
            return settings.get(CollectiveKeys.P2P_LOCAL_CHANNELS);
        }
        long batches = Part.ceilDiv(call.ranks(), call.library().peersPerChannel());
        return settings.find(CollectiveKeys.CHANNELS_PER_NET_PEER)
                .orElseGet(() -> halved(settings.get(CollectiveKeys.P2P_NETWORK_CHANNELS), batches, all));
    }

    /** Halves a count until so many times it fits the channels. */
    private static int halved(int count, long times, int all) {
        int halved = count;
        while (halved > 1 && halved * times > all) {
            halved /= 2;
        }
        return halved;
    }

    /** How many of so many peers are served at a time: what the channels hold, evened out over the batches. */
    int atOnce(Library library, int peers) {
        long batches = library == Library.NONE ? 1 : Part.ceilDiv(peers, (long) all * library.peersPerChannel());
        return (int) Part.ceilDiv(peers, Math.max(1, batches));
    }

    /** The channels that so many peers keep busy. */
    int busy(int peers) {
        return (int) Math.min(all, (long) perPeer * peers);
    }
}
