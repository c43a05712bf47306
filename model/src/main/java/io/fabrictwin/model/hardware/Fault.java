package io.fabrictwin.model.hardware;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One unhealthy part of a cluster, from one time until another.
 *
 * @param name as telemetry names it, such as "node0/nic3/port" or "leaf1/uplink0/tx"; or a rank's number
 * @param share how much of its rate it keeps
 * @param loss the share of its packets that it drops
 * @param until {@link #FOREVER} if it never heals
 */
public record Fault(
        Scope scope, String name, double share, double loss, boolean down, long from, long until, Origin origin) {
    public static final long FOREVER = Long.MAX_VALUE;
    private static final int MOST = 1000;

    /** What kind of part is named. */
    public enum Scope {
        LINK,
        NIC,
        RANK
    }

    private static final List<String> FIELDS = List.of("link", "nic", "rank", "rate", "loss", "down", "from", "until");
    private static final String EXAMPLE = "{link: leaf0/uplink0, rate: 50%}";

    public static final Key<List<Fault>> KEY = Key.of(
            "cluster.faults",
            Types.listOf(new ValueType<>(
                    ValueType.Shape.MAPPING, "fault such as `" + EXAMPLE + "`", List.of(), Fault::read, Fault::text)),
            "[]",
            "Slow, lossy or dead parts of the cluster.");

    /** A part that is slow for the whole run. */
    static Fault slow(Scope scope, String name, double share, Origin origin) {
        return new Fault(scope, name, share, 0, false, 0, FOREVER, origin);
    }

    static List<Fault> limited(List<Fault> faults) {
        if (faults.size() > MOST) {
            throw faults.get(MOST).origin.error(KEY.name() + " is past the limit of " + MOST + " faults; list fewer");
        }
        return faults;
    }

    private static Fault read(Node node, String what) {
        for (Node.Entry entry : node.entries("each of " + what)) {
            if (!FIELDS.contains(entry.key().toLowerCase(Locale.ROOT))) {
                throw entry.origin()
                        .error(what + ": a fault has no '" + entry.key() + "'; use " + String.join(", ", FIELDS));
            }
        }
        List<Scope> scopes = Stream.of(Scope.values())
                .filter(scope -> node.child(Types.word(scope)).isPresent())
                .toList();
        if (scopes.size() != 1) {
            throw node.origin().error(what + ": a fault names one link, nic or rank, as in " + EXAMPLE);
        }
        Scope scope = scopes.get(0);
        String name = scope == Scope.RANK
                ? field(node, "rank", Types.integer(0, Limits.RANKS))
                        .orElseThrow()
                        .toString()
                : field(node, Types.word(scope), Types.TEXT).orElseThrow().toLowerCase(Locale.ROOT);
        if (Stream.of("rate", "loss", "down")
                .allMatch(field -> node.child(field).isEmpty())) {
            throw node.origin()
                    .error(what + ": say what is wrong with " + name + ": rate: 50%, loss: 0.1% or down: true");
        }
        long from = field(node, "from", Types.TIME).orElse(0L);
        long until = field(node, "until", Types.TIME).orElse(FOREVER);
        if (until <= from) {
            throw node.origin().error(what + ": this fault ends before it starts; make 'until' later than 'from'");
        }
        return new Fault(
                scope,
                name,
                field(node, "rate", Types.number(0.0001, 1)).orElse(1.0),
                field(node, "loss", Types.number(0, 0.5)).orElse(0.0),
                field(node, "down", Types.FLAG).orElse(false),
                from,
                until,
                node.origin());
    }

    private static <T> Optional<T> field(Node node, String name, ValueType<T> type) {
        return node.child(name).map(Key.of("cluster.faults: " + name, type, "")::parse);
    }

    private String text() {
        List<String> fields = new ArrayList<>(List.of(Types.word(scope) + ": " + name));
        if (share < 1 || (loss == 0 && !down)) {
            fields.add("rate: " + Numbers.plain(100 * share, 10) + "%");
        }
        if (loss > 0) {
            fields.add("loss: " + Numbers.plain(100 * loss, 10) + "%");
        }
        if (down) {
            fields.add("down: true");
        }
        if (from > 0) {
            fields.add("from: " + Time.exact(from));
        }
        if (until != FOREVER) {
            fields.add("until: " + Time.exact(until));
        }
        return "{" + String.join(", ", fields) + "}";
    }

    boolean isHarmless() {
        return share == 1 && loss == 0 && !down;
    }

    /** On a clock that starts at this time. Routing has had no time to avoid it, so it does not become permanent. */
    public Fault seenFrom(long start) {
        long end = until == FOREVER ? FOREVER : Math.max(2, until - start);
        return new Fault(scope, name, share, loss, down, Math.max(1, from - start), end, origin);
    }

    public Fault forever() {
        return new Fault(scope, name, share, loss, down, 0, FOREVER, origin);
    }

    public boolean isPermanent() {
        return from == 0 && until == FOREVER;
    }

    public boolean holdsAt(long time) {
        return from <= time && time < until;
    }

    /** The names that it covers. Each stands for all the resources beneath it. */
    List<String> parts(Cluster cluster) {
        if (scope != Scope.RANK) {
            return List.of(name);
        }
        int rank = Integer.parseInt(name);
        String node = "node" + cluster.nodeOf(rank);
        String link = cluster.interconnect().kind() == Interconnect.Kind.MESH ? "/nvlink" : "/xgmi";
        return Stream.of(
                        Stream.of(node + "/gpu" + cluster.gpuOf(rank)),
                        IntStream.range(0, cluster.gpusPerNode())
                                .mapToObj(peer -> node + "/gpu" + peer + link + cluster.gpuOf(rank)),
                        IntStream.range(0, cluster.nicsPerGpu())
                                .mapToObj(slot -> node + "/nic" + cluster.nicOf(rank, slot)))
                .flatMap(names -> names)
                .toList();
    }
}
