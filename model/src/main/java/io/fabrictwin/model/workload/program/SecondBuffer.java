package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.workload.program.SmallChanges.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Rewrites a program to use two copies of one buffer in turn. The copy changes with each turn of a lane's outermost loop,
 * or, in one entry that has no loop, with each write of the buffer.
 */
final class SecondBuffer {
    private static final List<String> NAMING_KEYS = List.of("write", "read", "free", "buffer", "from", "into");
    private static final String TURN = "turn_";

    private final String name;
    private int entriesThatUse;
    private boolean usedInLoop;
    private boolean usedOutsideLoop;
    private int writes;

    private SecondBuffer(String name) {
        this.name = name;
    }

    static List<Change> changes(Node buffers, Node lanes) {
        return buffers.entries(Program.BUFFERS.name()).stream()
                .flatMap(entry -> new SecondBuffer(entry.key()).change(buffers, lanes).stream())
                .toList();
    }

    private Optional<Change> change(Node buffers, Node lanes) {
        Node rewritten = new Node.Sequence(
                lanes.items("lanes").stream()
                        .map(lane -> with(lane, "ops", this::ops))
                        .toList(),
                lanes.origin());
        // Elsewhere a writer and its reader could end up with different copies, which would be safe but useless.
        if (usedInLoop ? usedOutsideLoop : entriesThatUse != 1 || writes < 2) {
            return Optional.empty();
        }
        return Optional.of(new Change(
                "use two copies of " + name + " in turn, changing with each "
                        + (usedInLoop ? "turn of the loop" : "write"),
                List.of(
                        Setting.stated(Program.BUFFERS.name(), with(buffers, name, SecondBuffer::doubled)),
                        Setting.stated(Program.LANES.name(), rewritten))));
    }

    private Node ops(Node list) {
        List<Node> items = new ArrayList<>();
        for (Node item : list.items("ops")) {
            if (indexed(item, "", "0").equals(item)) {
                items.add(item);
                continue;
            }
            Node loop = item.child("repeat").map(SecondBuffer::asFor).orElse(item);
            Optional<String> index = loop.child("for")
                    .map(node -> LaneReader.indices(node).get(0).key());
            usedInLoop |= index.isPresent();
            usedOutsideLoop |= index.isEmpty();
            writes += item.child("write").isPresent() ? 1 : 0;
            items.add(indexed(loop, "", index.orElse(String.valueOf(Math.max(0, writes - 1))) + " % 2"));
        }
        entriesThatUse += items.equals(list.items("ops")) ? 0 : 1;
        return new Node.Sequence(items, list.origin());
    }

    /** Puts an index in front of those of every use of the buffer. */
    private Node indexed(Node node, String key, String index) {
        if (node instanceof Node.Sequence list) {
            return new Node.Sequence(
                    list.values().stream().map(item -> indexed(item, "", index)).toList(), node.origin());
        }
        if (node instanceof Node.Mapping mapping) {
            return new Node.Mapping(
                    mapping.values().stream()
                            .map(entry -> new Node.Entry(
                                    entry.key(), entry.origin(), indexed(entry.value(), entry.key(), index)))
                            .toList(),
                    node.origin());
        }
        String text = node.text().strip();
        if (!NAMING_KEYS.contains(key.toLowerCase(Locale.ROOT))
                || !Names.stem(text).equals(name)) {
            return node;
        }
        int bracket = text.indexOf('[');
        return new Node.Scalar(
                name + "[" + index + (bracket < 0 ? "]" : ", " + text.substring(bracket + 1)), node.origin());
    }

    private static Node asFor(Node repeat) {
        Origin origin = repeat.origin();
        Node count = new Node.Mapping(
                List.of(new Node.Entry(TURN, origin, repeat.child("times").orElseThrow())), origin);
        return pair("for", count, "do", repeat.child("ops").orElseThrow());
    }

    private static Node doubled(Node declaration) {
        Stream<Node> extents = declaration.child("shape").stream()
                .flatMap(shape -> shape instanceof Node.Sequence list ? list.values().stream() : Stream.of(shape));
        Origin origin = declaration.origin();
        Node shape = new Node.Sequence(
                Stream.concat(Stream.of(new Node.Scalar("2", origin)), extents).toList(), origin);
        return pair("each", declaration.child("each").orElse(declaration), "shape", shape);
    }

    private static Node pair(String firstKey, Node first, String secondKey, Node second) {
        Origin origin = first.origin();
        return new Node.Mapping(
                List.of(new Node.Entry(firstKey, origin, first), new Node.Entry(secondKey, origin, second)), origin);
    }

    private static Node with(Node mapping, String key, UnaryOperator<Node> change) {
        return new Node.Mapping(
                mapping.entries(key).stream()
                        .map(entry -> entry.key().equalsIgnoreCase(key)
                                ? new Node.Entry(entry.key(), entry.origin(), change.apply(entry.value()))
                                : entry)
                        .toList(),
                mapping.origin());
    }
}
