package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import java.util.List;
import java.util.function.Supplier;

/** Reads a list of ops with its loops and branches. */
final class LaneReader {
    private final Scope scope;
    private final OpParser ops;

    LaneReader(Scope scope, OpParser ops) {
        this.scope = scope;
        this.ops = ops;
    }

    List<Statement> block(Node list, String field) {
        return list.items(field).stream().map(this::statement).toList();
    }

    private Statement statement(Node item) {
        if (item.child("for").isPresent() || item.child("do").isPresent()) {
            Fields fields = new Fields("a loop", item, "for", "do");
            return nested(indices(fields.required("for")), () -> block(fields.required("do"), "do"))
                    .get(0);
        }
        if (item.child("if").isPresent()
                || item.child("then").isPresent()
                || item.child("else").isPresent()) {
            Fields fields = new Fields("a branch", item, "if", "then", "else");
            return new Statement.Branch(
                    item.origin(),
                    scope.number(fields.required("if"), "if"),
                    block(fields.required("then"), "then"),
                    fields.find("else").map(list -> block(list, "else")).orElse(List.of()));
        }
        Node.Entry entry = onlyEntry(item);
        return entry.key().equalsIgnoreCase("repeat") ? repeat(entry.value(), entry.origin()) : ops.read(entry);
    }

    static List<Node.Entry> indices(Node node) {
        if (!(node instanceof Node.Mapping mapping) || mapping.values().isEmpty()) {
            throw node.origin().error("for: name an index and how many values it takes, such as {k: 4}");
        }
        return mapping.values();
    }

    /** The first index is the outermost. */
    private List<Statement> nested(List<Node.Entry> indices, Supplier<List<Statement>> body) {
        if (indices.isEmpty()) {
            return body.get();
        }
        Node.Entry first = indices.get(0);
        Expression count = count(first.value(), first.key(), scope);
        Scope.Index index = scope.enter(first);
        List<Statement> inner = nested(indices.subList(1, indices.size()), body);
        scope.leave();
        return List.of(new Statement.Turns(first.origin(), index, count, inner));
    }

    private Statement repeat(Node value, Origin origin) {
        Fields fields = new Fields("repeat", value, "times", "ops");
        Expression times = count(fields.required("times"), "times", scope);
        return new Statement.Turns(origin, new Scope.Index("turn"), times, block(fields.required("ops"), "ops"));
    }

    static Expression count(Node node, String field, Scope scope) {
        return scope.number(node, field).within(field, 0, Long.MAX_VALUE);
    }

    /** An op's name and its options. */
    static Node.Entry onlyEntry(Node item) {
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
}
