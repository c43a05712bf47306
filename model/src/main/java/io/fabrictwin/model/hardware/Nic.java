package io.fabrictwin.model.hardware;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import java.util.List;

/** One NIC. The keys say what each field means. */
public record Nic(
        Family family,
        int pipelines,
        double pipelineRate,
        double portRate,
        double pcieRate,
        long mtu,
        long headerBytes,
        long wqeCost,
        long latency,
        long ackLatency,
        int sendQueueDepth,
        int maxBatch,
        long maxWrite,
        Delivery delivery,
        Visibility visibility) {
    public enum Family {
        GENERIC,
        IONIC,
        EFA,
        INFINIBAND,
        SOFTWARE
    }

    public static final Key<Family> FAMILY = Key.of(
            "cluster.nic.family",
            Types.choice(Family.class),
            "generic",
            "Decides the backends and posting rules. Pollara is `ionic`.");
    public static final Key<Integer> PIPELINES =
            Key.of("cluster.nic.pipelines", Types.integer(1, 1024), "1", "DMA pipelines in one NIC.");
    public static final Key<Double> PIPELINE_RATE =
            Key.of("cluster.nic.pipeline_rate", Types.RATE, "unlimited", "Payload rate of one pipeline, each way.");
    public static final Key<Double> PORT_RATE =
            Key.of("cluster.nic.port_rate", Types.RATE, "400Gb/s", "Line rate of the port each way, before headers.");
    public static final Key<Double> PCIE_RATE = Key.of(
            "cluster.nic.pcie_rate", Types.RATE, "unlimited", "Payload rate of the device's PCIe link, each way.");
    public static final Key<Long> MTU =
            Key.of("cluster.nic.mtu", Types.size(1), "4096", "The most payload in one packet.");
    public static final Key<Long> HEADER_BYTES = Key.of(
            "cluster.nic.header_bytes",
            Types.SIZE,
            "0",
            "What each packet adds on the wire, preamble and gap included.");
    public static final Key<Long> WQE_COST = Key.of(
            "cluster.nic.wqe_cost", Types.TIME, "0", "A pipeline's time for each WQE, which sets the message rate.");
    public static final Key<Long> LATENCY = Key.of(
            "cluster.nic.latency", Types.TIME, "0", "From doorbell to delivery of an empty write, through one switch.");
    public static final Key<Long> ACK_LATENCY =
            Key.of("cluster.nic.ack_latency", Types.TIME, "0", "From delivery to the sender's completion.");
    public static final Key<Integer> SEND_QUEUE_DEPTH = Key.of(
            "cluster.nic.send_queue_depth",
            Types.integer(1, 1 << 30),
            "1073741824",
            "The most uncompleted WQEs in a send queue.");
    public static final Key<Integer> MAX_BATCH = Key.of(
            "cluster.nic.max_batch",
            Types.integer(0, 1 << 30),
            "0",
            "The most WQEs between two doorbells; 0 means no limit.");
    public static final Key<Long> MAX_WRITE =
            Key.of("cluster.nic.max_write", Types.size(1), "1PiB", "The most bytes in one WQE.");
    public static final Key<Delivery> DELIVERY = Key.of(
            "cluster.nic.delivery",
            Types.choice(Delivery.class),
            "in-order",
            "Whether one context's puts to one peer land in order.");
    public static final Key<Visibility> VISIBILITY = Key.of(
            "cluster.nic.visibility",
            Types.choice(Visibility.class),
            "on-completion",
            "When the peer's GPU can surely read a put's bytes. Only `check` reads it.");

    static final List<Key<?>> KEYS = List.of(
            FAMILY,
            PIPELINES,
            PIPELINE_RATE,
            PORT_RATE,
            PCIE_RATE,
            MTU,
            HEADER_BYTES,
            WQE_COST,
            LATENCY,
            ACK_LATENCY,
            SEND_QUEUE_DEPTH,
            MAX_BATCH,
            MAX_WRITE,
            DELIVERY,
            VISIBILITY);

    static Nic from(Settings settings) {
        return new Nic(
                settings.get(FAMILY),
                settings.get(PIPELINES),
                settings.get(PIPELINE_RATE),
                settings.get(PORT_RATE),
                settings.get(PCIE_RATE),
                settings.get(MTU),
                settings.get(HEADER_BYTES),
                settings.get(WQE_COST),
                settings.get(LATENCY),
                settings.get(ACK_LATENCY),
                settings.get(SEND_QUEUE_DEPTH),
                settings.get(MAX_BATCH),
                settings.get(MAX_WRITE),
                settings.get(DELIVERY),
                settings.get(VISIBILITY));
    }

    /** What one WQE's payload takes on the wire. An empty write is still a packet. */
    public long wireBytes(long payload) {
        return payload + Math.max(1, (payload + mtu - 1) / mtu) * headerBytes;
    }
}
