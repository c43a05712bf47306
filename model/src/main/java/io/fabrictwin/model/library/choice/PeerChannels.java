package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;

/**
 * How the libraries divide a rank's channels among the peers of its sends.
 *
 * @param perPeer the channels that carry one peer's message
 * @param protocol inside a node; the network always has Simple
 */
public record PeerChannels(int perPeer, Protocol protocol) {
    private static final int MOST = 64;
    private static final long MOST_UNDER_LL = 16 * Size.KIB;
    public static final long LEAST_PER_CHANNEL = 64 * Size.KIB;

    /** A message takes the channels that are its fair share, and more while each would carry too much. */
    public static PeerChannels of(CallRequest request, long message) {
        int all = all(request);
        int most = Math.min(all, mostPerPeer(request, all));
        int fair = halved(most, request.ranks(), all);
        int count = (int) Math.min(fair, Sizes.ceilDiv(message, LEAST_PER_CHANNEL));
        long tooMuch = request.spansNodes() ? 128 * Size.KIB : 16 * Size.MIB;
        while (message / count > tooMuch && 2 * count <= most) {
            count *= 2;
        }
        boolean small = request.library() != LibraryKind.NONE
                && request.shape().gpusPerNode() > 1
                && message <= count * MOST_UNDER_LL;
        return new PeerChannels(count, small ? Protocol.LL : Protocol.SIMPLE);
    }

    /** The collectives' channels, rounded up to a power of two. */
    public static int all(CallRequest request) {
        return Math.min(MOST, request.bounded(Integer.highestOneBit(2 * request.channels() - 1)));
    }

    private static int mostPerPeer(CallRequest request, int all) {
        Settings settings = request.settings();
        if (!request.spansNodes()) {
            return settings.get(LibraryKeys.P2P_LOCAL_CHANNELS);
        }
        long batches = Sizes.ceilDiv(request.ranks(), request.library().peersPerChannel());
        return settings.find(LibraryKeys.CHANNELS_PER_NET_PEER)
                .orElseGet(() -> halved(settings.get(LibraryKeys.P2P_NETWORK_CHANNELS), batches, all));
    }

    /** Halves a count until so many times it fits the channels. */
    private static int halved(int count, long times, int all) {
        int halved = count;
        while (halved > 1 && halved * times > all) {
            halved /= 2;
        }
        return halved;
    }
}
