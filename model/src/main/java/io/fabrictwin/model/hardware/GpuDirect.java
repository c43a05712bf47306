package io.fabrictwin.model.hardware;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import java.util.List;

/**
 * How a NIC reaches its GPU's memory.
 *
 * @param on whether it does so directly; otherwise bytes are staged in host memory
 */
public record GpuDirect(NicAttachment attachment, boolean on, long stagingLatency) {
    /** What lies between a GPU and its NIC. */
    public enum NicAttachment {
        SWITCH,
        CPU
    }

    public static final Key<NicAttachment> ATTACHMENT = Key.of(
            "cluster.nic.attachment",
            Types.choice(NicAttachment.class),
            "switch",
            "Whether a GPU and its NIC share a PCIe switch, or meet only at the CPU.");
    public static final Key<String> LEVEL = Key.of(
            "env.NCCL_NET_GDR_LEVEL",
            Types.choice(List.of("LOC", "PIX", "PXB", "PHB", "SYS", "0", "1", "2", "3", "4", "5"), name -> name),
            "SYS",
            "`0` or `LOC` turns GPUDirect off.");
    public static final Key<Long> STAGING_LATENCY = Key.of(
            "cluster.host.staging_latency",
            Types.TIME,
            "1us",
            "What passing through host memory adds at each end (assumed).");

    static final List<Key<?>> KEYS = List.of(ATTACHMENT, LEVEL, STAGING_LATENCY);

    static GpuDirect from(Settings settings) {
        NicAttachment attachment = settings.get(ATTACHMENT);
        boolean on =
                switch (settings.get(LEVEL)) {
                    case "LOC", "0" -> false;
                    case "PIX", "PXB", "1", "2" -> attachment == NicAttachment.SWITCH;
                    default -> true;
                };
        return new GpuDirect(attachment, on, on ? 0 : settings.get(STAGING_LATENCY));
    }
}
