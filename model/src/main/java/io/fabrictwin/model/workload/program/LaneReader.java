package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the ops of one entry of {@code lanes}. */
final class LaneReader {
    private static final int MOST_CONTEXTS = 1024;
    private static final List<String> OPS =
            List.of("write", "read", "free", "notify", "put", "get", "flush", "wait", "compute", "repeat");

    private final Cluster cluster;
    private final BitSet ranks;
    private final Names names;
    /** What the waits read so far take of each flag, with every enclosing repeat in its first turn. */
    private final Map<Integer, Long> taken = new HashMap<>();

    LaneReader(Cluster cluster, BitSet ranks, Names names) {
        this.cluster = cluster;
        this.ranks = ranks;
        this.names = names;
    }

    Code block(Node ops) {
        try {
            return Code.sequence(ops.items("ops").stream().map(this::op).toList());
        } catch (ArithmeticException e) {
            throw ops.origin().error("these ops, or the totals that they wait for, pass 2^63; repeat them less often");
        }
    }

    private Code op(Node item) {
        Node.Entry entry = onlyEntry(item);
        Node value = entry.value();
        return switch (entry.key().toLowerCase(Locale.ROOT)) {
            case "write" -> access("write", value);
            case "read" -> access("read", value);
            case "free" -> free(value);
            case "notify" -> notification(value);
            case "put" -> put(value);
            case "get" -> get(value);
            case "flush" -> flush(value);
            case "wait" -> await(value);
            case "compute" -> compute(value);
            case "repeat" -> repeat(value);
            default ->
                throw entry.origin()
                        .error("'" + entry.key() + "' is not one of the ops " + String.join(", ", OPS)
                                + (entry.key().contains(":")
                                        ? "; put a space after the colon"
                                        : Spelling.hint(entry.key(), OPS)));
        };
    }

    private static Node.Entry onlyEntry(Node item) {
        if (item instanceof Node.Scalar word && !word.text().isBlank()) {
            return new Node.Entry(word.text().strip(), word.origin(), new Node.Scalar("", word.origin()));
        }
        List<Node.Entry> entries = item.entries("an op");
        if (entries.isEmpty()) {
            throw item.origin().error("this op is empty; remove it, or write one such as 'write: x'");
        }
        if (entries.size() > 1) {
            Node.Entry extra = entries.get(1);
            throw extra.origin()
                    .error("'" + extra.key() + "' stands beside '"
                            + entries.get(0).key()
                            + "'; start each op with a dash, and put an op's options inside its braces");
        }
        return entries.get(0);
    }

    private Code access(String verb, Node value) {
        Node options = value instanceof Node.Scalar
                ? new Node.Mapping(List.of(new Node.Entry("buffer", value.origin(), value)), value.origin())
                : value;
        Fields fields = new Fields(verb, options, "buffer", "at", "offset", "bytes");
        Slice slice = slice(fields, fields.required("buffer"), verb, "offset", fields.find("bytes", Types.size(1)));
        boolean writes = verb.equals("write");
        Peer peer = fields.find("at")
                .map(at -> inNode(at, "at", writes ? "put" : "get"))
                .orElse(Peer.self(cluster.ranks()));
        return new Code(peer.count(), (rank, index, op) -> {
            int at = peer.of(rank, index);
            slice.fill(writes ? op.write().target() : op.read().source(), at, rank, at);
        });
    }

    private Code free(Node value) {
        int buffer = names.buffer(value, "free").index();
        return new Code(1, (rank, index, op) -> op.free(rank, buffer));
    }

    private Code notification(Node value) {
        Fields fields = new Fields("notify", value, "to", "signal", "relaxed");
        Peer peer = inNode(fields.required("to"), "to", "put with a signal");
        fields.required("signal");
        int signal = names.raise(fields, "signal");
        boolean relaxed = fields.isOn("relaxed");
        return new Code(peer.count(), (rank, index, op) -> op.notify(peer.of(rank, index), signal)
                .relaxed(relaxed));
    }

    private Code put(Node value) {
        Fields fields = new Fields(
                "put",
                value,
                "to",
                "from",
                "into",
                "signal",
                "counter",
                "aggregate",
                "context",
                "bytes",
                "from_offset",
                "into_offset");
        Peer peer = Peer.read(fields.required("to"), "to", cluster.ranks());
        Optional<Payload> payload = payload(fields);
        int context = context(fields);
        int signal = names.raise(fields, "signal");
        int counter = names.raise(fields, "counter");
        boolean aggregate = fields.isOn("aggregate");
        return new Code(peer.count(), (rank, index, op) -> {
            int to = peer.of(rank, index);
            op.put(context, to).signal(signal).counter(counter).aggregate(aggregate);
            if (payload.isPresent()) {
                payload.get().from().fill(op.source(), rank, rank, to);
                payload.get().into().fill(op.target(), to, rank, to);
            }
        });
    }

    private Code get(Node value) {
        Fields fields = new Fields(
                "get", value, "at", "from", "into", "counter", "context", "bytes", "from_offset", "into_offset");
        Peer peer = Peer.read(fields.required("at"), "at", cluster.ranks());
        Payload payload = payload(fields).orElseThrow(() -> fields.error("'from' and 'into' are missing; add them"));
        int context = context(fields);
        int counter = names.raise(fields, "counter");
        return new Code(peer.count(), (rank, index, op) -> {
            int at = peer.of(rank, index);
            op.get(context, at).counter(counter);
            payload.from().fill(op.source(), at, rank, at);
            payload.into().fill(op.target(), rank, rank, at);
        });
    }

    private record Payload(Slice from, Slice into) {}

    private Optional<Payload> payload(Fields fields) {
        Optional<Node> named = fields.find("from").or(() -> fields.find("into"));
        if (named.isEmpty()) {
            if (Stream.of("bytes", "from_offset", "into_offset")
                    .anyMatch(name -> fields.find(name).isPresent())) {
                throw fields.error("a size or an offset needs buffers; add 'from' and 'into'");
            }
            return Optional.empty();
        }
        if (fields.find("from").isEmpty() || fields.find("into").isEmpty()) {
            names.note(named.get().origin() + ": only one of 'from' and 'into' is given, so both are "
                    + named.get().text() + ".");
        }
        Slice from = slice(fields, named.get(), "from", "from_offset", fields.find("bytes", Types.size(1)));
        Slice into = slice(
                fields, fields.find("into").orElse(named.get()), "into", "into_offset", Optional.of(from.bytes()));
        return Optional.of(new Payload(from, into));
    }

    private Slice slice(Fields fields, Node buffer, String field, String offsetField, Optional<Long> bytes) {
        return Slice.read(names.buffer(buffer, field), fields, offsetField, bytes, cluster.ranks());
    }

    private Code flush(Node value) {
        int context = context(new Fields("flush", value, "context"));
        return new Code(1, (rank, index, op) -> op.flush(context));
    }

    private int context(Fields fields) {
        return names.context(
                fields.find("context", Types.integer(0, MOST_CONTEXTS - 1)).orElse(0));
    }

    private Code await(Node value) {
        Fields fields = new Fields("wait", value, "signal", "counter", "count", "exact");
        boolean onSignal = fields.find("signal").isPresent();
        if (onSignal == fields.find("counter").isPresent()) {
            throw fields.error("give either 'signal' or 'counter'");
        }
        String kind = onSignal ? "signal" : "counter";
        int flag = names.await(fields.required(kind), kind);
        boolean fromOthers = fields.find("count", Types.TEXT)
                .filter(Peer.Kind.OTHERS.name()::equalsIgnoreCase)
                .isPresent();
        long count = fromOthers ? cluster.ranks() - 1 : count(fields, "count").orElse(1L);
        long total = taken.merge(flag, count, Math::addExact);
        boolean exact = fields.isOn("exact");
        return new Code(1, (rank, index, op) -> op.await(flag, total).exact(exact));
    }

    private static Code compute(Node value) {
        long time = Fields.parse(value, "compute", Types.TIME);
        return new Code(1, (rank, index, op) -> op.compute(time));
    }

    private Code repeat(Node value) {
        Fields fields = new Fields("repeat", value, "times", "ops");
        long times = count(fields, "times").orElseThrow(() -> fields.error("'times' is missing; add it"));
        Map<Integer, Long> before = Map.copyOf(taken);
        Code body = block(fields.required("ops"));
        Map<Integer, Long> perTurn = new HashMap<>();
        taken.replaceAll((flag, total) -> {
            long earlier = before.getOrDefault(flag, 0L);
            perTurn.put(flag, total - earlier);
            return Math.addExact(earlier, Math.multiplyExact(times, total - earlier));
        });
        perTurn.values().removeIf(count -> count == 0);
        return body.repeated(times, perTurn);
    }

    private static Optional<Long> count(Fields fields, String name) {
        Optional<Long> count = fields.find(name, Types.longInteger());
        if (count.isPresent() && count.get() < 0) {
            throw fields.required(name).origin().error(name + ": " + count.get() + " is negative; write 0 or more");
        }
        return count;
    }

    /** A peer that every rank of this lane can reach without the NIC. */
    private Peer inNode(Node node, String field, String instead) {
        Peer peer = Peer.read(node, field, cluster.ranks());
        if (peer.kind() != Peer.Kind.SELF && cluster.nodes() > 1) {
            ranks.stream().forEach(rank -> peer.extremes(rank).forEach(other -> {
                if (!cluster.canLoadStore(rank, other)) {
                    throw node.origin()
                            .error(field + ": rank " + rank + " cannot reach rank " + other
                                    + " directly, as they are in different nodes; use a " + instead
                                    + ", or raise cluster.gpus_per_node");
                }
            }));
        }
        return peer;
    }
}
