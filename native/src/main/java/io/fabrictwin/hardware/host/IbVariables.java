package io.fabrictwin.hardware.host;

import io.fabrictwin.model.HostException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** NCCL's variables that choose and set up a port. Each is empty where it is not set. */
public record IbVariables(String hca, String trafficClass, String gidIndex) {
    public static final String HCA = "NCCL_IB_HCA";
    public static final String TC = "NCCL_IB_TC";
    public static final String GID_INDEX = "NCCL_IB_GID_INDEX";
    public static final List<String> NAMES = List.of(HCA, TC, GID_INDEX);

    private static final int LARGEST = 255;

    public static IbVariables from(Function<String, Optional<String>> lookUp) {
        List<String> values = NAMES.stream()
                .map(name -> lookUp.apply(name).orElse("").strip())
                .toList();
        return new IbVariables(values.get(0), values.get(1), values.get(2));
    }

    /** These, with the process's own where they are not set. */
    public IbVariables orEnvironment() {
        List<String> own = List.of(hca, trafficClass, gidIndex);
        return from(name -> Optional.of(own.get(NAMES.indexOf(name)))
                .filter(value -> !value.isEmpty())
                .or(() -> Optional.ofNullable(System.getenv(name))));
    }

    /** NCCL's syntax: names' prefixes, each with an optional port. A leading ^ excludes them, and = asks for whole names. */
    public boolean allows(RdmaPort port) {
        boolean excludes = hca.startsWith("^");
        boolean exact = hca.startsWith("=", excludes ? 1 : 0);
        List<String[]> entries = Stream.of(hca.replaceFirst("^\\^?=?", "").split(","))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .map(entry -> entry.split(":", -1))
                .toList();
        return entries.isEmpty()
                || excludes
                        != entries.stream()
                                .anyMatch(entry -> (exact
                                                ? port.device().equals(entry[0])
                                                : port.device().startsWith(entry[0]))
                                        && (entry.length == 1 || entry[1].equals(String.valueOf(port.number()))));
    }

    public int trafficClassOrDefault() {
        return number(TC, trafficClass).orElse(0);
    }

    public int gidIndexOf(RdmaPort port) {
        return number(GID_INDEX, gidIndex)
                .or(port::gidIndex)
                .orElseThrow(() -> new HostException(port.name()
                        + " has no routable RoCE v2 GID; give its interface an IP address, or set " + GID_INDEX));
    }

    /** NCCL's own default is -1. */
    private static Optional<Integer> number(String name, String text) {
        if (text.isEmpty() || text.equals("-1")) {
            return Optional.empty();
        }
        if (!text.matches("0|[1-9]\\d{0,2}|0[xX]\\p{XDigit}{1,2}") || Integer.decode(text) > LARGEST) {
            throw new HostException(name + " is '" + text + "'; set it to a number from 0 to " + LARGEST);
        }
        return Optional.of(Integer.decode(text));
    }
}
