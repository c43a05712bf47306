package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.units.Size;

/**
 * What the network sees of a call. Calls that differ in it travel at different costs, and so have connections apart.
 *
 * @param rendezvous whether its slices are too large for the NET plugin to send at once
 */
public record NetTraffic(Protocol protocol, boolean rendezvous) {
    public static NetTraffic of(CallRequest request, Protocol protocol, long sliceBytes) {
        double onWire = sliceBytes / request.library().payload(protocol);
        return new NetTraffic(
                protocol,
                request.spansNodes()
                        && onWire
                                > request.settings().find(ProxyKeys.EAGER_LIMIT).orElse(Size.MAX));
    }

    /** For an algorithm that keeps one set of connections for all sizes. */
    public static NetTraffic bulk(CallRequest request) {
        return of(request, Protocol.SIMPLE, Size.MAX);
    }

    @Override
    public String toString() {
        return protocol + (rendezvous ? " rendezvous" : "");
    }
}
