package io.fabrictwin.model.policy;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Delivery;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.protocol.EmptyPut;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.units.Rate;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns a study's policies and a profile's costs into the {@link Transport} of each kind of traffic. */
public final class Transports {
    /** Whose software drives the NIC. */
    public enum Poster {
        LIBRARY,
        /** The host thread behind `run`, which runs the lanes and posts. */
        EXECUTOR,
        /** The kernels behind `run`. They post as a library's do, and have none of its other overheads. */
        KERNELS
    }

    public static final Key<Posting> POSTING = Key.of(
            "policy.posting",
            Types.choice(List.of(Posting.PROXY, Posting.GPU_DIRECT), Types::word),
            "proxy",
            "Whether a CPU thread or the GPU posts WQEs.");
    public static final int MOST_PROXY_THREADS = 16;
    public static final Key<Integer> PROXY_THREADS = Key.of(
            "policy.proxy_threads",
            Types.integer(1, MOST_PROXY_THREADS),
            "1",
            "Proxy threads that share a rank's GIN contexts, in simulation only. UCCL has four.");
    public static final Key<EmptyPut> EMPTY_PUT = Key.of(
                    "policy.empty_put",
                    Types.choice(EmptyPut.class),
                    "post",
                    "What becomes of a put with no payload, signal or counter.")
            .asGuard();
    public static final Key<Boolean> FLUSH_RINGS = Key.of(
                    "policy.flush_rings", Types.FLAG, "false", "Whether flush first rings for deferred WQEs.")
            .asGuard();
    public static final Key<Poster> POSTER = Key.of(
            "policy.poster",
            Types.choice(Poster.class),
            "library",
            "Whose costs to simulate: the library's, or those of `run` with lanes on the host or the GPU.");
    public static final Key<Integer> PROXY_QUEUE_SIZE = Key.of(
            "env.NCCL_GIN_PROXY_QUEUE_SIZE",
            Types.integer(1, 1 << 30),
            "A smaller depth for the proxy's rings: a power of two.");

    private Transports() {}

    public static List<Key<?>> keys() {
        List<Key<?>> own =
                List.of(POSTING, PROXY_THREADS, EMPTY_PUT, FLUSH_RINGS, POSTER, PROXY_QUEUE_SIZE, ChannelIds.KEY);
        return Stream.of(own, BackendChoice.KEYS, PipelineBinding.KEYS, SoftwareCosts.KEYS)
                .flatMap(List::stream)
                .toList();
    }

    /** GIN's puts, through the proxy or straight from the GPU. */
    public static Transport gin(Settings settings, Nic nic, Backend backend) {
        Posting posting = backend == Backend.SOCKET ? Posting.PROXY : settings.get(POSTING);
        boolean direct = posting == Posting.GPU_DIRECT;
        boolean verbs = backend == Backend.IB_CAST || backend == Backend.GENERIC_IB;
        // aws-ofi-nccl's proxy applies signals in posting order, whatever the fabric does.
        Delivery delivery =
                backend == Backend.SOCKET || (backend == Backend.EFA && !direct) ? Delivery.IN_ORDER : nic.delivery();
        PostingRules rules = new PostingRules(
                delivery,
                direct && backend == Backend.EFA,
                verbs && delivery == Delivery.IN_ORDER,
                direct,
                settings.get(EMPTY_PUT),
                direct && settings.get(FLUSH_RINGS),
                nic.sendQueueDepth(),
                nic.maxBatch(),
                nic.maxWrite(),
                backend == Backend.EFA && !direct && nic.delivery() == Delivery.ANY_ORDER);
        Transport transport = priced(settings, backend, posting, rules, direct ? 0 : ginRingDepth(settings));
        return transport.posting() != Posting.PROXY
                ? transport
                : transport.withProxy(
                        settings.find(SoftwareCosts.PROXY_GIN_POST).orElse(transport.postCost()),
                        descriptorCost(settings).orElse(transport.enqueueCost()),
                        settings.get(PROXY_THREADS));
    }

    /** A study's own enqueue_cost wins over a profile's descriptor_cost. */
    private static Optional<Long> descriptorCost(Settings settings) {
        Predicate<Key<?>> stated = key ->
                settings.setting(key.name()).filter(own -> !own.inherited()).isPresent();
        return stated.test(SoftwareCosts.PROXY_ENQUEUE) && !stated.test(SoftwareCosts.GIN_DESCRIPTOR)
                ? Optional.empty()
                : settings.find(SoftwareCosts.GIN_DESCRIPTOR);
    }

    /** A NET channel's sends: one write with immediate data each, through the proxy, received in order. */
    public static Transport net(Settings settings, Nic nic, Backend backend) {
        return priced(
                settings,
                backend,
                Posting.PROXY,
                plainRules(nic, Delivery.IN_ORDER),
                settings.get(SoftwareCosts.PROXY_RING_DEPTH));
    }

    /** A host thread that posts to the device itself, as perftest and NIXL do. */
    public static Transport host(Settings settings, Nic nic) {
        return priced(settings, Backend.DIRECT, Posting.HOST, plainRules(nic, nic.delivery()), 0);
    }

    private static PostingRules plainRules(Nic nic, Delivery delivery) {
        return new PostingRules(
                delivery,
                false,
                false,
                false,
                EmptyPut.POST,
                false,
                nic.sendQueueDepth(),
                nic.maxBatch(),
                nic.maxWrite(),
                false);
    }

    private static int ginRingDepth(Settings settings) {
        int most = settings.get(SoftwareCosts.PROXY_RING_DEPTH);
        Optional<Integer> asked = settings.find(PROXY_QUEUE_SIZE);
        if (asked.isPresent() && (asked.get() > most || Integer.bitCount(asked.get()) != 1)) {
            throw settings.error(PROXY_QUEUE_SIZE, asked.get() + " must be a power of two, at most " + most);
        }
        return asked.orElse(most);
    }

    private static Transport priced(
            Settings settings, Backend backend, Posting posting, PostingRules rules, int ringDepth) {
        if (settings.get(POSTER) == Poster.EXECUTOR) {
            return new Transport(
                    backend,
                    Posting.HOST,
                    rules,
                    settings.get(SoftwareCosts.EXECUTOR_POST),
                    settings.get(SoftwareCosts.EXECUTOR_DOORBELL),
                    0,
                    settings.get(SoftwareCosts.EXECUTOR_LATENCY),
                    0,
                    1,
                    Rate.UNLIMITED);
        }
        boolean socket = backend == Backend.SOCKET;
        double efficiency = backend == Backend.GENERIC_IB ? settings.get(SoftwareCosts.GENERIC_IB_EFFICIENCY) : 1;
        double streamRate = socket ? settings.get(SoftwareCosts.SOCKET_RATE) : Rate.UNLIMITED;
        return switch (posting) {
            case PROXY ->
                new Transport(
                        backend,
                        posting,
                        rules,
                        settings.get(SoftwareCosts.PROXY_POST),
                        0,
                        settings.get(SoftwareCosts.PROXY_ENQUEUE),
                        settings.get(SoftwareCosts.PROXY_LATENCY)
                                + (socket ? settings.get(SoftwareCosts.SOCKET_LATENCY) : 0),
                        ringDepth,
                        efficiency,
                        streamRate);
            case GPU_DIRECT ->
                new Transport(
                        backend,
                        posting,
                        rules,
                        settings.get(SoftwareCosts.GPU_POST),
                        settings.get(SoftwareCosts.GPU_DOORBELL),
                        0,
                        0,
                        0,
                        efficiency,
                        streamRate);
            case HOST ->
                new Transport(
                        backend,
                        posting,
                        rules,
                        settings.get(SoftwareCosts.HOST_POST),
                        0,
                        0,
                        0,
                        0,
                        efficiency,
                        streamRate);
        };
    }
}
