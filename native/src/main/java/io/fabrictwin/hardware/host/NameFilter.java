package io.fabrictwin.hardware.host;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A list as in NCCL_IB_HCA and NCCL_SOCKET_IFNAME: names' prefixes. A leading ^ excludes them, and = asks for whole names. */
public record NameFilter(boolean excludes, boolean exact, List<String> entries) {
    public static NameFilter parse(String text) {
        boolean excludes = text.startsWith("^");
        List<String> entries = Stream.of(text.replaceFirst("^\\^?=?", "").split(","))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
        return new NameFilter(excludes, text.startsWith("=", excludes ? 1 : 0), entries);
    }

    public boolean allows(String name) {
        return allowsWhere(entry -> matches(entry, name));
    }

    /** An entry may name one port, as in mlx5_0:1. */
    boolean allows(String device, int port) {
        return allowsWhere(entry -> {
            String[] parts = entry.split(":", -1);
            return matches(parts[0], device) && (parts.length == 1 || parts[1].equals(String.valueOf(port)));
        });
    }

    private boolean allowsWhere(Predicate<String> listed) {
        return entries.isEmpty() || excludes != entries.stream().anyMatch(listed);
    }

    private boolean matches(String entry, String name) {
        return exact ? name.equals(entry) : name.startsWith(entry);
    }
}
