package io.fabrictwin.model.hardware;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.units.Time;
import java.util.List;

/**
 * How a NIC gets over lost packets. Times are picoseconds.
 *
 * @param timeout before its first retry; each further one waits twice as long, up to {@code longestTimeout}
 * @param patience how long it goes on trying
 */
public record Recovery(Scheme scheme, long timeout, long longestTimeout, long patience) {
    /** What is sent again after a loss. */
    public enum Scheme {
        GO_BACK_N,
        SELECTIVE
    }

    static final Recovery UNUSED = new Recovery(Scheme.SELECTIVE, 0, 0, 0);
    /** InfiniBand's unit of timeouts. */
    private static final long TICK = 4_096_000;

    public static final Key<Scheme> SCHEME = Key.of(
            "cluster.nic.recovery",
            Types.choice(Scheme.class),
            "What a loss resends. By default `go-back-n` if delivery is in order, unless the queues are `trimming`.");
    public static final Key<Long> TIMEOUT =
            Key.of("cluster.nic.retry_timeout", Types.TIME, "267us", "The wait before a NIC's first retry (assumed).");
    public static final Key<Integer> IB_TIMEOUT = Key.of(
            "env.NCCL_IB_TIMEOUT",
            Types.integer(0, 31),
            "20",
            "The longest wait for a retry is 4.096 us × 2 to this power; 0 never gives up.");
    public static final Key<Integer> IB_RETRY_COUNT = Key.of(
            "env.NCCL_IB_RETRY_CNT", Types.integer(0, 7), "7", "Retries of that length before a queue pair fails.");

    static final List<Key<?>> KEYS = List.of(SCHEME, TIMEOUT, IB_TIMEOUT, IB_RETRY_COUNT);

    static Recovery from(Settings settings, Nic nic, Network network) {
        boolean ordered = nic.delivery() == Delivery.IN_ORDER && network.queues() != Network.Queues.TRIMMING;
        int exponent = settings.get(IB_TIMEOUT);
        long longest = exponent == 0 ? Time.MAX : TICK << exponent;
        return new Recovery(
                settings.find(SCHEME).orElse(ordered ? Scheme.GO_BACK_N : Scheme.SELECTIVE),
                Math.max(1, Math.min(longest, settings.get(TIMEOUT))),
                longest,
                longest * (1 + settings.get(IB_RETRY_COUNT)));
    }

    /** The first retry at or after {@code healed} of something first sent at {@code sent}, or {@link Fault#FOREVER}. */
    public long retryAfter(long sent, long healed) {
        if (healed - sent > patience) {
            return Fault.FOREVER;
        }
        long time = sent;
        for (long wait = timeout; time < healed; wait = Math.min(2 * wait, longestTimeout)) {
            time += wait;
        }
        return time;
    }

    /** How many packets are sent for each that arrives. Go-back-N resends a round trip's worth for every loss. */
    public double stretch(double loss, double packetsPerRoundTrip) {
        return (1 + (scheme == Scheme.GO_BACK_N ? loss * packetsPerRoundTrip : 0)) / (1 - loss);
    }
}
