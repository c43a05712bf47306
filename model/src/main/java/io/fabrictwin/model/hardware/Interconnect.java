package io.fabrictwin.model.hardware;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import java.util.List;

/** What joins the GPUs of one node. The keys say what each field means. */
public record Interconnect(Kind kind, double rate, long latency, boolean inSwitchReduction) {
    public enum Kind {
        XGMI,
        NVSWITCH,
        PCIE
    }

    public static final Key<Kind> KIND = Key.of(
            "cluster.interconnect.kind",
            Types.choice(Kind.class),
            "nvswitch",
            "A full mesh of links, a switch, or only each GPU's PCIe link.");
    public static final Key<Double> RATE = Key.of(
            "cluster.interconnect.rate",
            Types.RATE,
            "unlimited",
            "Payload rate each way: of one xGMI link, or of one GPU's NVLink ports together.");
    public static final Key<Long> LATENCY = Key.of(
            "cluster.interconnect.latency",
            Types.TIME,
            "0",
            "One way between two GPUs of a node. A read takes two such trips.");
    public static final Key<Boolean> IN_SWITCH_REDUCTION = Key.of(
            "cluster.interconnect.in_switch_reduction",
            Types.FLAG,
            "false",
            "Whether the node's switch can reduce and multicast (NVLS).");
    static final List<Key<?>> KEYS = List.of(KIND, RATE, LATENCY, IN_SWITCH_REDUCTION);

    static Interconnect from(Settings settings) {
        return new Interconnect(
                settings.get(KIND), settings.get(RATE), settings.get(LATENCY), settings.get(IN_SWITCH_REDUCTION));
    }
}
