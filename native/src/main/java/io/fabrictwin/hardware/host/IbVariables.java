package io.fabrictwin.hardware.host;

import io.fabrictwin.model.HostException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * NCCL's variables that choose and set up a port. The defaults are NCCL's.
 *
 * @param values those that are set, by name
 */
public record IbVariables(Map<String, String> values) {
    public static final String HCA = "NCCL_IB_HCA";
    public static final String TC = "NCCL_IB_TC";
    public static final String SL = "NCCL_IB_SL";
    public static final String GID_INDEX = "NCCL_IB_GID_INDEX";
    public static final String TIMEOUT = "NCCL_IB_TIMEOUT";
    public static final String RETRY_CNT = "NCCL_IB_RETRY_CNT";
    public static final List<String> NAMES = List.of(HCA, TC, SL, GID_INDEX, TIMEOUT, RETRY_CNT);
    public static final IbVariables NONE = new IbVariables(Map.of());

    /** For a RoCE run on which {@link #choosesQueue} is false. */
    public static final String DEFAULT_QUEUE_WARNING = "Neither " + TC + " nor " + SL
            + " is set, so RoCE packets take traffic class 0, which is seldom the fabric's lossless queue."
            + " Set them as for NCCL or RCCL here.";

    public IbVariables {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    public static IbVariables from(Function<String, Optional<String>> lookUp) {
        Map<String, String> values = new TreeMap<>();
        NAMES.forEach(name -> lookUp.apply(name)
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .ifPresent(value -> values.put(name, value)));
        return new IbVariables(values);
    }

    /** These, with the process's own where they are not set. */
    public IbVariables orEnvironment() {
        return from(name -> Optional.ofNullable(values.getOrDefault(name, System.getenv(name))));
    }

    public String hca() {
        return values.getOrDefault(HCA, "");
    }

    public boolean allows(RdmaPort port) {
        return NameFilter.parse(hca()).allows(port.device(), port.number());
    }

    public boolean choosesQueue() {
        return number(TC, 255).isPresent() || number(SL, 15).isPresent();
    }

    public int trafficClass() {
        return number(TC, 255).orElse(0);
    }

    public int serviceLevel() {
        return number(SL, 15).orElse(0);
    }

    /** A packet is sent again after 4.096 us times 2 to this power. */
    public int ackTimeout() {
        return number(TIMEOUT, 31).orElse(20);
    }

    public int retries() {
        return number(RETRY_CNT, 7).orElse(7);
    }

    public int gidIndexOf(RdmaPort port) {
        return number(GID_INDEX, 255)
                .or(port::gidIndex)
                .orElseThrow(() -> new HostException(port.name()
                        + " has no routable RoCE v2 GID; give its interface an IP address, or set " + GID_INDEX));
    }

    /** For NCCL, -1 is the same as unset. */
    private Optional<Integer> number(String name, int largest) {
        String text = values.getOrDefault(name, "-1");
        if (text.equals("-1")) {
            return Optional.empty();
        }
        if (!text.matches("0|[1-9]\\d{0,2}|0[xX]\\p{XDigit}{1,2}") || Integer.decode(text) > largest) {
            throw new HostException(name + " is '" + text + "'; set it to a number from 0 to " + largest);
        }
        return Optional.of(Integer.decode(text));
    }
}
