package io.fabrictwin.exec.benchmark;

import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.util.List;

/** One pattern on the {@code ideal} profile, as both the twin and SimGrid are told of it. */
record Traffic(String pattern, int ranks, long bytes, long stagger) {
    static Traffic ring(int ranks) {
        return new Traffic("ring", ranks, Size.GIB, 0);
    }

    static Traffic allToAll(int ranks) {
        return new Traffic("all-to-all", ranks, Size.GIB, 0);
    }

    /** Senders come four times as fast as the port can serve them, so every start and end changes every rate. */
    static Traffic incast(int ranks) {
        return new Traffic("incast", ranks, Size.MIB, Time.parse("5us"));
    }

    String study() {
        String workload =
                switch (pattern) {
                    case "ring" -> "kind: collective, op: all-reduce";
                    case "all-to-all" -> "kind: collective, op: all-to-all";
                    default -> "kind: gin-put, pattern: incast, contexts: 1, stagger: " + stagger / 1000 + "ns";
                };
        return "cluster: {profile: ideal, nodes: " + ranks + "}\nworkload: {" + workload + ", bytes: " + bytes + "}\n";
    }

    List<String> peerArguments() {
        return List.of(
                pattern,
                Integer.toString(ranks),
                Long.toString(bytes),
                Double.toString((double) stagger / Time.SECOND));
    }

    @Override
    public String toString() {
        return pattern + ", " + Numbers.grouped(ranks) + " ranks";
    }
}
