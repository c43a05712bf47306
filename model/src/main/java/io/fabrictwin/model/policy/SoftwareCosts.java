package io.fabrictwin.model.policy;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import java.util.List;

/** Profile keys for what software costs on the way to the NIC. */
public final class SoftwareCosts {
    public static final Key<Long> PROXY_POST =
            time("cluster.proxy.post_cost", "The proxy thread's time for each descriptor.");
    public static final Key<Long> PROXY_GIN_POST = Key.of(
            "cluster.proxy.gin_post_cost",
            Types.TIME,
            "The proxy thread's time for a GIN descriptor. By default `post_cost`.");
    public static final Key<Long> PROXY_ENQUEUE =
            time("cluster.proxy.enqueue_cost", "A GPU block's time to queue a descriptor.");
    public static final Key<Long> GIN_DESCRIPTOR = Key.of(
            "cluster.proxy.descriptor_cost",
            Types.TIME,
            "A GPU block's time to fence and queue a GIN descriptor. By default `enqueue_cost`.");
    public static final Key<Long> PROXY_LATENCY =
            time("cluster.proxy.latency", "What the proxy adds to a transfer's latency.");
    public static final Key<Integer> PROXY_RING_DEPTH = Key.of(
            "cluster.proxy.ring_depth",
            Types.integer(1, 1 << 30),
            "1073741824",
            "Descriptors in each of the proxy's rings.");
    public static final Key<Long> GPU_POST = time("cluster.gpu.post_cost", "A GPU block's time to write a put's WQEs.");
    public static final Key<Long> GPU_DOORBELL =
            time("cluster.gpu.doorbell_cost", "A GPU block's time to ring a doorbell.");
    public static final Key<Long> HOST_POST =
            time("cluster.host.post_cost", "A benchmark's or library's time to post and ring from the host.");
    public static final Key<Long> EXECUTOR_POST =
            time("cluster.executor.post_cost", "What `run --lanes host` spends on each put or get.");
    public static final Key<Long> EXECUTOR_DOORBELL =
            time("cluster.executor.doorbell_cost", "What `run --lanes host` spends on each doorbell.");
    public static final Key<Long> EXECUTOR_LATENCY =
            time("cluster.executor.latency", "What polling adds to a transfer under `run --lanes host`.");
    public static final Key<Long> EXECUTOR_ROUND =
            time("cluster.executor.round_cost", "What `run --lanes host` spends on each round.");
    public static final Key<Double> GENERIC_IB_EFFICIENCY = Key.of(
            "cluster.generic_ib.efficiency",
            Types.number(0.01, 1),
            "1",
            "The share of a pipeline's rate that generic IB reaches.");
    public static final Key<Double> SOCKET_RATE =
            Key.of("cluster.socket.rate", Types.RATE, "2GB/s", "The most that one socket moves.");
    public static final Key<Long> SOCKET_LATENCY =
            Key.of("cluster.socket.latency", Types.TIME, "25us", "What the kernel's network stack adds to a transfer.");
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
