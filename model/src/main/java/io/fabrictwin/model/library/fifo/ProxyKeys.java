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
            "One pass of the proxy's loop, which advances each connection by one slice.");
    static final Key<Double> LL_RATE = Key.of(
            "cluster.collectives.ll.proxy_rate",
            Types.RATE,
            "unlimited",
            "A GPU's top rate to the network under LL, where the proxy checks every flag.");
    static final Key<Long> EAGER_LIMIT = Key.of(
            "cluster.collectives.eager_limit",
            Types.SIZE,
            "The largest message sent without a rendezvous, as on Slingshot. By default there is no limit.");
    static final Key<Long> RENDEZVOUS_LATENCY = Key.of(
            "cluster.collectives.rendezvous_latency", Types.TIME, "0", "What a message above `eager_limit` adds.");

    public static final List<Key<?>> KEYS = List.of(INTERVAL, LL_RATE, EAGER_LIMIT, RENDEZVOUS_LATENCY);

    private ProxyKeys() {}
}
