package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.program.Statement.Action;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one op of a program. */
final class OpParser {
    private static final List<String> OPS = List.of(
            "write", "read", "poll", "free", "notify", "set", "put", "get", "flush", "wait", "fence", "compute",
            "repeat", "for", "if");
    private static final Expression NONE = Expression.constant(Op.NONE);

    private final Scope scope;
    private final Names names;
    private final GinContexts contexts;
    private boolean polls;

    OpParser(Scope scope, Names names, GinContexts contexts) {
        this.scope = scope;
        this.names = names;
        this.contexts = contexts;
    }

    /** Whether any op so far is a poll. Without one, tags mean nothing. */
    boolean polls() {
        return polls;
    }

    Action read(Node.Entry entry) {
        Node value = entry.value();
        Origin origin = entry.origin();
        return switch (entry.key().toLowerCase(Locale.ROOT)) {
            case "write" ->
                access(
                        origin,
                        new Fields("write", Fields.named("buffer", value), "buffer", "at", "offset", "bytes", "tag"),
                        true);
            case "read" ->
                access(
                        origin,
                        new Fields("read", Fields.named("buffer", value), "buffer", "at", "offset", "bytes"),
                        false);
            case "poll" -> poll(origin, new Fields("poll", value, "buffer", "tag", "offset", "bytes", "relaxed"));
            case "free" -> free(origin, names.buffer(value, "free"));
            case "notify" -> raise(origin, new Fields("notify", value, "to", "signal", "relaxed"), false);
            case "set" -> raise(origin, new Fields("set", value, "signal", "to", "value", "relaxed"), true);
            case "put" -> put(origin, value);
            case "get" -> get(origin, value);
            case "flush" -> flush(origin, context(new Fields("flush", value, "context")));
            case "wait" -> await(origin, value);
            case "fence" -> fence(origin, isOn(new Fields("fence", value, "nic"), "nic"));
            case "compute" -> compute(origin, scope.expression(value, "compute", Types.TIME));
            default ->
                throw origin.error("'" + entry.key() + "' is not one of the ops " + String.join(", ", OPS)
                        + (entry.key().contains(":")
                                ? "; put a space after the colon"
                                : Spelling.hint(entry.key(), OPS)));
        };
    }

    private Action local(Origin origin, Statement.Filler filler) {
        return new Action(origin, Peer.self(scope.cluster), filler);
    }

    private Optional<Expression> number(Fields fields, String name) {
        return fields.find(name).map(node -> scope.number(node, name));
    }

    private Slice slice(Fields fields, Node buffer, String field, String offsetField) {
        return Slice.read(names.buffer(buffer, field), fields, offsetField, scope);
    }

    private Action access(Origin origin, Fields fields, boolean writes) {
        Slice slice = slice(fields, fields.required("buffer"), writes ? "write" : "read", "offset");
        Expression size = Slice.size(fields, scope);
        Optional<Expression> tag = number(fields, "tag");
        Peer peer = fields.find("at")
                .map(at -> Peer.read(at, "at", scope, writes ? "put" : "get"))
                .orElse(Peer.self(scope.cluster));
        return new Action(
                        origin,
                        peer,
                        (bindings, at, op) -> slice.fill(
                                writes ? op.write().target() : op.read().source(), bindings, at, at, size.at(bindings)))
                .tagged(tag);
    }

    private Action poll(Origin origin, Fields fields) {
        Slice slice = slice(fields, fields.required("buffer"), "poll", "offset");
        Expression size = Slice.size(fields, scope);
        Expression tag = scope.number(fields.required("tag"), "tag");
        boolean relaxed = isOn(fields, "relaxed");
        polls = true;
        return local(
                        origin,
                        (bindings, self, op) -> slice.fill(
                                op.read().relaxed(relaxed).source(), bindings, self, self, size.at(bindings)))
                .tagged(Optional.of(tag));
    }

    private Action free(Origin origin, Names.BufferRef buffer) {
        return local(origin, (bindings, self, op) -> op.free(self, buffer.at(bindings)));
    }

    private Action raise(Origin origin, Fields fields, boolean stores) {
        Optional<Node> to = stores ? fields.find("to") : Optional.of(fields.required("to"));
        Peer peer = to.map(node -> Peer.read(node, "to", scope, "put with a signal"))
                .orElse(Peer.self(scope.cluster));
        Names.FlagRef signal = names.raise(fields.required("signal"), "signal", stores);
        Expression value = stores ? scope.number(fields.required("value"), "value") : NONE;
        boolean relaxed = isOn(fields, "relaxed");
        return new Action(origin, peer, (bindings, at, op) -> {
            op.notify(at, signal.at(bindings)).relaxed(relaxed);
            if (stores) {
                op.store(value.at(bindings));
            }
        });
    }

    private Action put(Origin origin, Node options) {
        Fields fields = new Fields(
                "put",
                options,
                "to",
                "from",
                "into",
                "signal",
                "value",
                "tag",
                "counter",
                "aggregate",
                "relaxed",
                "context",
                "bytes",
                "from_offset",
                "into_offset");
        Peer peer = Peer.read(fields.required("to"), "to", scope, "");
        Optional<Payload> payload = payload(fields);
        Expression context = context(fields);
        Optional<Expression> value = number(fields, "value");
        Optional<Expression> tag = number(fields, "tag");
        if (value.isPresent() && fields.find("signal").isEmpty()) {
            throw fields.error("'value' is what its signal is set to; add 'signal'");
        }
        if (tag.isPresent() && payload.isEmpty()) {
            throw fields.error("a tag rides in the data; add 'from' and 'into'");
        }
        Expression signal = raised(fields, "signal", value.isPresent());
        Expression counter = raised(fields, "counter", false);
        boolean aggregate = isOn(fields, "aggregate");
        boolean relaxed = isOn(fields, "relaxed");
        return new Action(origin, peer, (bindings, to, op) -> {
                    op.put(contexts.index(context.at(bindings)), to)
                            .signal((int) signal.at(bindings))
                            .counter((int) counter.at(bindings))
                            .aggregate(aggregate)
                            .relaxed(relaxed);
                    if (payload.isPresent()) {
                        payload.get().fill(op, bindings, bindings.rank(), to, to);
                    }
                    if (value.isPresent()) {
                        op.store(value.get().at(bindings));
                    }
                })
                .tagged(tag);
    }

    private Action get(Origin origin, Node options) {
        Fields fields = new Fields(
                "get", options, "at", "from", "into", "counter", "context", "bytes", "from_offset", "into_offset");
        Peer peer = Peer.read(fields.required("at"), "at", scope, "");
        Payload payload = payload(fields).orElseThrow(() -> fields.error("'from' and 'into' are missing; add them"));
        Expression context = context(fields);
        Expression counter = raised(fields, "counter", false);
        return new Action(origin, peer, (bindings, at, op) -> {
            op.get(contexts.index(context.at(bindings)), at).counter((int) counter.at(bindings));
            payload.fill(op, bindings, at, bindings.rank(), at);
        });
    }

    /** The flag that a transfer's {@code signal} or {@code counter} names, or {@code Op.NONE}. */
    private Expression raised(Fields fields, String kind, boolean stores) {
        return fields.find(kind)
                .map(node -> names.raise(node, kind, stores))
                .<Expression>map(flag -> flag::at)
                .orElse(NONE);
    }

    private record Payload(Slice from, Slice into, Expression size) {
        void fill(Op op, Bindings bindings, int source, int target, int peer) {
            from.fill(op.source(), bindings, source, peer, size.at(bindings));
            into.fill(op.target(), bindings, target, peer, op.source().bytes());
        }
    }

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
        return Optional.of(new Payload(
                slice(fields, named.get(), "from", "from_offset"),
                slice(fields, fields.find("into").orElse(named.get()), "into", "into_offset"),
                Slice.size(fields, scope)));
    }

    private Action flush(Origin origin, Expression context) {
        return local(origin, (bindings, self, op) -> op.flush(contexts.index(context.at(bindings))));
    }

    private Expression context(Fields fields) {
        return number(fields, "context").orElse(Expression.constant(0)).within("context", 0, GinContexts.MOST - 1);
    }

    private Action await(Origin origin, Node options) {
        Fields fields =
                new Fields("wait", options, "signal", "counter", "count", "equals", "at_least", "exact", "relaxed");
        boolean onSignal = fields.find("signal").isPresent();
        if (onSignal == fields.find("counter").isPresent()) {
            throw fields.error("give either 'signal' or 'counter'");
        }
        if (Stream.of("count", "equals", "at_least")
                        .filter(name -> fields.find(name).isPresent())
                        .count()
                > 1) {
            throw fields.error("give only one of 'count', 'equals' and 'at_least'");
        }
        Optional<Expression> fixed = number(fields, "equals").or(() -> number(fields, "at_least"));
        if (fixed.isPresent() && fields.find("exact").isPresent()) {
            throw fields.error("'exact' goes with 'count'; remove it, and use 'equals' for an exact value");
        }
        String kind = onSignal ? "signal" : "counter";
        Names.FlagRef flag = names.await(fields.required(kind), kind, fixed.isEmpty());
        Expression total = fixed.or(() -> fields.find("count").map(node -> LaneReader.count(node, "count", scope)))
                .orElse(Expression.constant(1));
        boolean exact = fields.find("equals").isPresent() || isOn(fields, "exact");
        boolean relaxed = isOn(fields, "relaxed");
        return new Action(
                origin,
                Peer.self(scope.cluster),
                (bindings, self, op) -> op.await(flag.at(bindings), 0)
                        .total(total.at(bindings))
                        .exact(exact)
                        .relaxed(relaxed)
                        .bits(flag.bits()),
                fixed.isEmpty(),
                null);
    }

    private Action fence(Origin origin, boolean nic) {
        return local(origin, (bindings, self, op) -> {
            if (nic) {
                op.nicFence();
            } else {
                op.fence();
            }
        });
    }

    private Action compute(Origin origin, Expression time) {
        Expression checked = time.within("compute", 0, Time.MAX);
        return local(origin, (bindings, self, op) -> op.compute(checked.at(bindings)));
    }

    /** An option is true or false, or a condition on the params, so that an arm can switch it. */
    private boolean isOn(Fields fields, String name) {
        return fields.find(name)
                .filter(node -> !node.scalar(name).matches("(?i)yes|no|on|off"))
                .map(node -> scope.constant(node, name, Types.longInteger()) != 0)
                .orElseGet(() -> fields.isOn(name));
    }
}
