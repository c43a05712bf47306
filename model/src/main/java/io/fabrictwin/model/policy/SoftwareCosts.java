package io.fabrictwin.model.policy;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import java.util.List;

/** Profile keys for what software costs on the way to the NIC. */
public final class SoftwareCosts {
    public static final Key<Long> PROXY_POST =
            time("cluster.proxy.post_cost", "Time that the proxy thread spends on each descriptor.");
    public static final Key<Long> PROXY_GIN_POST = Key.of(
            "cluster.proxy.gin_post_cost",
            Types.TIME,
            "The same for a GIN descriptor, whose proxy may also have to keep signals in order. By default `post_cost`.");
    public static final Key<Long> PROXY_ENQUEUE =
            time("cluster.proxy.enqueue_cost", "Time that a GPU block spends queuing a descriptor.");
    public static final Key<Long> GIN_DESCRIPTOR = Key.of(
            "cluster.proxy.descriptor_cost",
            Types.TIME,
            "Time that a GPU block spends on a GIN descriptor and the fence before it. By default enqueue_cost.");
    public static final Key<Long> PROXY_LATENCY =
            time("cluster.proxy.latency", "What passing through the proxy adds to a transfer's latency.");
    public static final Key<Integer> PROXY_RING_DEPTH = Key.of(
            "cluster.proxy.ring_depth",
            Types.integer(1, 1 << 30),
            "1073741824",
            "Descriptors in each of the proxy's rings.");
    public static final Key<Long> GPU_POST =
            time("cluster.gpu.post_cost", "Time that a GPU block spends writing a put's WQEs.");
    public static final Key<Long> GPU_DOORBELL =
            time("cluster.gpu.doorbell_cost", "Time that a GPU block spends ringing a doorbell.");
    public static final Key<Long> HOST_POST = time(
            "cluster.host.post_cost", "Time that a benchmark's or library's host thread spends posting and ringing.");
    public static final Key<Long> EXECUTOR_POST =
            time("cluster.executor.post_cost", "Time that our executor spends on each put or get.");
    public static final Key<Long> EXECUTOR_DOORBELL =
            time("cluster.executor.doorbell_cost", "Time that our executor spends on each doorbell.");
    public static final Key<Long> EXECUTOR_LATENCY =
            time("cluster.executor.latency", "What our executor's polling adds to a transfer's latency.");
    public static final Key<Long> EXECUTOR_ROUND =
            time("cluster.executor.round_cost", "Fixed cost of one round in our executor.");
    public static final Key<Double> GENERIC_IB_EFFICIENCY = Key.of(
            "cluster.generic_ib.efficiency",
            Types.number(0.01, 1),
            "1",
            "The share of a pipeline's rate that the generic IB backend reaches.");
    public static final Key<Double> SOCKET_RATE =
            Key.of("cluster.socket.rate", Types.RATE, "2GB/s", "The most that one socket moves.");
    public static final Key<Long> SOCKET_LATENCY = Key.of(
            "cluster.socket.latency",
            Types.TIME,
            "25us",
            "What the kernel's network stack adds to a transfer's latency.");
    static final List<Key<?>> KEYS = List.of(
            PROXY_POST,
            PROXY_GIN_POST,
            PROXY_ENQUEUE,
            GIN_DESCRIPTOR,
            PROXY_LATENCY,
            PROXY_RING_DEPTH,
            GPU_POST,
            GPU_DOORBELL,
            HOST_POST,
            EXECUTOR_POST,
            EXECUTOR_DOORBELL,
            EXECUTOR_LATENCY,
            EXECUTOR_ROUND,
            GENERIC_IB_EFFICIENCY,
            SOCKET_RATE,
            SOCKET_LATENCY);

    private SoftwareCosts() {}

    private static Key<Long> time(String name, String doc) {
        return Key.of(name, Types.TIME, "0", doc);
    }
}
