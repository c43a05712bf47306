package io.fabrictwin.model.policy;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import java.util.List;

/** RCCL's rules for binding a queue pair to one of an AINIC's uDMA pipelines. */
public enum UdmaPolicy {
    /** Round-robin in order of first use, then remembered for each channel id. */
    CHANNEL_AFFINITY("ChannelAffinity"),
    /** The driver's cursor, which moves on at every creation. */
    DRIVER_DEFAULT("DriverDefault"),
    /** The parity of the channel id's set bits, plus the queue pair's index. */
    SPLIT_CONNECTION("SplitConnection"),
    /** A counter for point-to-point queue pairs; the others as under channel affinity. */
    P2P_ROUND_ROBIN("P2pRoundRobin");

    private static final ValueType<UdmaPolicy> NAMED = Types.choice(List.of(values()), policy -> policy.rcclName);

    public static final Key<UdmaPolicy> KEY = Key.of(
            "env.RCCL_IB_UDMA_POLICY",
            new ValueType<>(NAMED.shape(), NAMED.description(), NAMED.choices(), UdmaPolicy::read, NAMED.writer()),
            "ChannelAffinity",
            "How IB-CAST binds queue pairs to pipelines. As in RCCL, 0 and numbers above 3 mean ChannelAffinity.");

    private final String rcclName;

    UdmaPolicy(String rcclName) {
        this.rcclName = rcclName;
    }

    private static UdmaPolicy read(Node node, String what) {
        String text = node.scalar(what);
        if (text.matches("[123]")) {
            throw new IllegalArgumentException(
                    "which policy RCCL numbers " + text + " is not published; write one of " + NAMED.description());
        }
        return text.matches("-?\\d+") ? CHANNEL_AFFINITY : NAMED.reader().apply(node, what);
    }
}
