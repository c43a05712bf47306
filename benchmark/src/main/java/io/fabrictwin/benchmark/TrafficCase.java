package io.fabrictwin.benchmark;

import io.fabrictwin.model.hardware.Endpoint;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.hardware.Route;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One pattern on the {@code ideal} profile, as both the twin and SimGrid are told of it. */
record TrafficCase(String pattern, int ranks, long bytes, long stagger) {
    static TrafficCase ring(int ranks) {
        return new TrafficCase("ring", ranks, Size.GIB, 0);
    }

    static TrafficCase allToAll(int ranks) {
        return new TrafficCase("all-to-all", ranks, Size.GIB, 0);
    }

    /** Leaves of 16 ranks with 4 uplinks each, onto which every flow is hashed. */
    static TrafficCase hashed(int ranks) {
        return new TrafficCase("hashed", ranks, Size.GIB, 0);
    }

    /** Senders come four times as fast as the port can serve them, so every start and end changes every rate. */
    static TrafficCase incast(int ranks) {
        return new TrafficCase("incast", ranks, Size.MIB, Time.parse("5us"));
    }

    String study() {
        String workload =
                switch (pattern) {
                    case "ring" -> "kind: collective, op: all-reduce";
                    case "all-to-all", "hashed" -> "kind: collective, op: all-to-all";
                    default -> "kind: gin-put, pattern: incast, contexts: 1, stagger: " + stagger / 1000 + "ns";
                };
        String network = isHashed() ? ", network: {topology: fat-tree, oversubscription: 4, routing: hash}" : "";
        return "cluster: {profile: ideal, nodes: " + ranks + network + "}\nworkload: {" + workload + ", bytes: " + bytes
                + "}\n";
    }

    boolean isHashed() {
        return pattern.equals("hashed");
    }

    /** The uplinks that the twin's hash gives each pair, a line a pair: sender, receiver, and each uplink's id and rate. */
    String uplinks() {
        Plan plan = Study.parse(study(), Path.of("hashed.yaml")).points().get(0).plan();
        Fabric fabric = plan.fabric();
        StringBuilder lines = new StringBuilder();
        Op op = new Op();
        for (int rank = 0; rank < ranks; rank++) {
            for (Lane lane : plan.lanes(rank)) {
                Script script = lane.script().cursor();
                for (long index = 0; index < script.size(); index++) {
                    script.op(index, op);
                    if (op.kind() == OpKind.PUT && !op.source().isEmpty()) {
                        Route route = fabric.network(
                                new Endpoint(rank, Memory.GPU, 0, 0),
                                new Endpoint(op.peer(), Memory.GPU, 0, 0),
                                op.context());
                        lines.append(rank).append(' ').append(op.peer());
                        Arrays.stream(route.resources())
                                .filter(id -> fabric.kind(id) == ResourceKind.UPLINK)
                                .forEach(id ->
                                        lines.append(' ').append(id).append(' ').append(fabric.rate(id)));
                        lines.append('\n');
                    }
                }
            }
        }
        return lines.toString();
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
        return (isHashed() ? "hashed all-to-all" : pattern) + ", " + Numbers.grouped(ranks) + " ranks";
    }
}
