package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import java.util.Locale;

/** How a receiver learns that bytes have come: from flags among them (LL, LL128), or from one behind a fence. */
public enum Protocol {
    LL("LL"),
    LL128("LL128"),
    SIMPLE("Simple");

    private final String ncclName;
    private final Key<Double> channelRate;
    private final Key<Long> stepCost;
    private final Key<Long> hopCost;

    Protocol(String ncclName) {
        this.ncclName = ncclName;
        String prefix = "cluster.collectives." + ncclName.toLowerCase(Locale.ROOT);
        channelRate = Key.of(
                prefix + ".channel_rate",
                Types.RATE,
                "unlimited",
                "The most payload that one channel moves under the protocol.");
        stepCost = Key.of(
                prefix + ".step_cost",
                Types.TIME,
                "0",
                "A channel's fixed time for each chunk of a ring, and under Simple also of a tree or a send.");
        hopCost = ncclName.equals("Simple")
                ? stepCost
                : Key.of(
                        prefix + ".hop_cost",
                        Types.TIME,
                        "0",
                        "What each GPU of a tree or a chain adds to the link's latency.");
    }

    public Key<Double> channelRate() {
        return channelRate;
    }

    public Key<Long> stepCost() {
        return stepCost;
    }

    /** Under Simple a hop of a tree costs what a step of a ring does. */
    public Key<Long> hopCost() {
        return hopCost;
    }

    @Override
    public String toString() {
        return ncclName;
    }
}
