package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The options of one op or lane, checked against those that it takes. */
final class Fields {
    private final String owner;
    private final Node node;

    Fields(String owner, Node node, String... known) {
        this.owner = owner;
        this.node = node;
        List<String> names = List.of(known);
        if (!(node instanceof Node.Mapping) && !node.text().isEmpty()) {
            throw error("write it as a mapping, such as {" + known[0] + ": ...}; it takes " + String.join(", ", names));
        }
        Set<String> seen = new HashSet<>();
        for (Node.Entry entry : node.entries(owner)) {
            String name = entry.key().toLowerCase(Locale.ROOT);
            if (!names.contains(name)) {
                String mend = name.contains(":") ? "; put a space after the colon" : Spelling.hint(name, names);
                throw entry.origin()
                        .error(owner + " takes " + String.join(", ", names) + ", but not '" + entry.key() + "'" + mend);
            }
            if (!seen.add(name)) {
                throw entry.origin().error(owner + " has '" + name + "' twice; keep one of them");
            }
        }
    }

    /** Reads a bare value as a mapping with this one option, as in {@code write: x}. */
    static Node named(String option, Node value) {
        return value instanceof Node.Scalar
                ? new Node.Mapping(List.of(new Node.Entry(option, value.origin(), value)), value.origin())
                : value;
    }

    Optional<Node> find(String name) {
        return node.child(name);
    }

    Node required(String name) {
        return find(name).orElseThrow(() -> error("'" + name + "' is missing; add it"));
    }

    <T> Optional<T> find(String name, ValueType<T> type) {
        return find(name).map(value -> parse(value, name, type));
    }

    boolean isOn(String name) {
        return find(name, Types.FLAG).orElse(false);
    }

    BadInputException error(String message) {
        return node.origin().error(owner + ": " + message);
    }

    static <T> T parse(Node value, String name, ValueType<T> type) {
        return Key.of(name, type, "").parse(value);
    }
}
