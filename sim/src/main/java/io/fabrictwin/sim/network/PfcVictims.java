package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Names the flows that an incast's pauses may hold up although they go elsewhere. Pauses spread up from the full port to the
 * uplinks of its leaf and of its senders' leaves. Whether a flow shares one of those is the hash's choice, so a victim
 * keeps its fair time and gets a range.
 */
final class PfcVictims {
    private static final int MOST_NAMED = 3;

    /** @param worstRate the least that one of its flows may get, in bytes a second */
    private record Incast(SwitchQueue queue, Set<Integer> senders, int receiver, double worstRate, long until) {}

    private record Victim(int rank, int peer, String port, long fair, long worst) {}

    private final ClusterState state;
    private final Map<SwitchQueue, Incast> incasts = new LinkedHashMap<>();
    private final Map<List<Integer>, Victim> victims = new HashMap<>();

    PfcVictims(ClusterState state) {
        this.state = state;
    }

    void paused(SwitchQueue queue, List<NetworkPath> held, long until) {
        if (queue.link.kind != ResourceKind.PORT) {
            return;
        }
        Set<Integer> senders = new HashSet<>();
        int flows = 0;
        for (NetworkPath path : held) {
            flows += path.members();
            if (path.sourceLeaf != path.targetLeaf) {
                senders.add(path.sourceLeaf);
            }
        }
        // PFC is fair to ports and not to flows: one of k ports may bring all the flows that the others do not.
        int ports = (flows + 1) / 2;
        double worstRate = queue.link.bytesPerSecond() / ports / (flows - ports + 1);
        if (!senders.isEmpty()) {
            incasts.put(queue, new Incast(queue, senders, held.get(0).targetLeaf, worstRate, until));
        }
    }

    /** A message's last byte has left. */
    void sent(NetworkPath path, long started) {
        if (incasts.isEmpty()) {
            return;
        }
        long now = state.clock.now();
        incasts.values().removeIf(incast -> incast.until < started);
        if (incasts.keySet().stream().anyMatch(path::crosses)) {
            return;
        }
        for (Incast incast : incasts.values()) {
            boolean exposed = path.sourceLeaf != path.targetLeaf
                    && (incast.senders.contains(path.sourceLeaf) || incast.receiver == path.targetLeaf);
            if (exposed) {
                long flight = path.roundTrip();
                long crawling = Math.round(path.size() / incast.worstRate * Time.SECOND);
                long worst = Math.max(now - started, Math.min(crawling, incast.until - started + now - started));
                ConnectionEnds ends = path.ends();
                victims.merge(
                        List.of(ends.rank(), ends.peer()),
                        new Victim(
                                ends.rank(),
                                ends.peer(),
                                state.fabric.name(incast.queue.resource),
                                now - started + flight,
                                worst + flight),
                        (one, other) -> one.worst >= other.worst ? one : other);
            }
        }
    }

    void report(Usage usage) {
        List<Victim> sorted = new ArrayList<>(victims.values());
        sorted.sort(Comparator.comparingLong(Victim::worst)
                .reversed()
                .thenComparing(Victim::rank)
                .thenComparing(Victim::peer));
        sorted.forEach(victim -> usage.victim(victim.rank, victim.peer, victim.fair, victim.worst));
        if (!sorted.isEmpty()) {
            String named = sorted.stream()
                    .limit(MOST_NAMED)
                    .map(victim -> "rank " + victim.rank + " to rank " + victim.peer + " ("
                            + Time.format((double) victim.fair) + " to " + Time.format((double) victim.worst) + ")")
                    .collect(Collectors.joining(", "));
            usage.remark("PFC pauses from " + sorted.get(0).port + " may hold up victims that go elsewhere: " + named
                    + (sorted.size() > MOST_NAMED ? ", and others in telemetry.csv" : "")
                    + ". The hash decides, and time_us takes the low end.");
        }
    }
}
