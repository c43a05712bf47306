package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import java.util.List;

/** What the library's proxy threads and NET plugin cost, beyond a fixed latency. These decide small and middle sizes. */
public final class ProxyKeys {
    static final Key<Long> INTERVAL = Key.of(
            "cluster.collectives.proxy_interval",
            Types.TIME,
            "0",
            "The least time that a write takes on its queue pair: one pass of the proxy's loop, which moves each connection on by a slice.");
    static final Key<Double> LL_RATE = Key.of(
            "cluster.collectives.ll.proxy_rate",
            Types.RATE,
            "unlimited",
            "The most payload that a GPU sends through the network under LL, whose slots are in host memory, where the proxy checks every flag.");
    static final Key<Long> EAGER_LIMIT = Key.of(
            "cluster.collectives.eager_limit",
            Types.SIZE,
            "The largest message that the NET plugin sends at once, where it sends messages and not writes, as on Slingshot. By default there is no limit.");
    static final Key<Long> RENDEZVOUS_LATENCY = Key.of(
            "cluster.collectives.rendezvous_latency",
            Types.TIME,
            "0",
            "What a larger message adds, since the receiver has to fetch it.");

    public static final List<Key<?>> KEYS = List.of(INTERVAL, LL_RATE, EAGER_LIMIT, RENDEZVOUS_LATENCY);

    private ProxyKeys() {}
}
