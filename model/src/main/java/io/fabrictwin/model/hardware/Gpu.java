package io.fabrictwin.model.hardware;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import java.util.List;

/** One GPU. The keys say what each field means. */
public record Gpu(long memory, double memoryRate, double pcieRate, boolean shared) {
    /** The generations that the collective libraries tune for. */
    public enum Architecture {
        AMPERE,
        HOPPER,
        BLACKWELL,
        GFX942,
        GFX950
    }

    public static final Key<Architecture> ARCHITECTURE = Key.of(
            "cluster.gpu.architecture",
            Types.choice(Architecture.class),
            "Picks the library's tuning constants. By default `hopper` under NCCL and `gfx950` under RCCL.");
    public static final Key<Long> MEMORY = Key.of("cluster.gpu.memory", Types.size(1), "1PiB", "Memory of one GPU.");
    public static final Key<Double> MEMORY_RATE = Key.of(
            "cluster.gpu.memory_rate",
            Types.RATE,
            "unlimited",
            "Bandwidth of a node's or a GPU's memory, reads and writes together.");
    public static final Key<Double> PCIE_RATE = Key.of(
            "cluster.gpu.pcie_rate", Types.RATE, "unlimited", "Payload rate of the device's PCIe link, each way.");
    public static final Key<Boolean> SHARED =
            Key.of("cluster.gpu.shared", Types.FLAG, "false", "Whether a node's ranks are streams on one GPU.");
    static final List<Key<?>> KEYS = List.of(ARCHITECTURE, MEMORY, MEMORY_RATE, PCIE_RATE, SHARED);

    static Gpu from(Settings settings) {
        return new Gpu(settings.get(MEMORY), settings.get(MEMORY_RATE), settings.get(PCIE_RATE), settings.get(SHARED));
    }
}
