package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.hardware.Cluster;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The names that an expression may use, at the place in a program that is being read. */
final class Scope {
    private static final List<String> BUILT_IN = List.of("next", "prev", "others", "self", "rank", "ranks");
    private static final List<String> KEYWORDS = List.of("and", "or", "not", "node", "domain", "peer", "all");

    /** A loop's index. */
    static final class Index {
        final String name;

        /** A loop whose index nothing uses is never unrolled. */
        boolean used;

        Index(String name) {
            this.name = name;
        }
    }

    final Cluster cluster;

    private final Map<String, Long> params = new LinkedHashMap<>();
    private final Map<String, Origin> paramOrigins = new LinkedHashMap<>();
    private final Set<String> usedParams = new HashSet<>();
    private final List<Index> indices = new ArrayList<>();
    private boolean rankUsed;
    private boolean indexUsed;

    Scope(Cluster cluster) {
        this.cluster = cluster;
    }

    void declareParams(Node node) {
        for (Node.Entry entry : node.entries(Program.PARAMS.name())) {
            requireNew(entry);
            params.put(entry.key(), constant(entry.value(), entry.key(), Types.longInteger()));
            paramOrigins.put(entry.key(), entry.origin());
        }
    }

    /** Opens a loop, which {@link #leave} closes. */
    Index enter(Node.Entry entry) {
        requireNew(entry);
        Index index = new Index(entry.key());
        indices.add(index);
        return index;
    }

    void leave() {
        indices.remove(indices.size() - 1);
    }

    private void requireNew(Node.Entry entry) {
        String name = entry.key();
        String lower = name.toLowerCase(Locale.ROOT);
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw entry.origin()
                    .error("'" + name + "' cannot stand in an expression; "
                            + (name.contains(":") ? "put a space after the colon" : "use only letters, digits and _"));
        }
        if (BUILT_IN.contains(lower) || KEYWORDS.contains(lower) || names().contains(name)) {
            throw entry.origin().error("the name '" + name + "' is taken already; pick another");
        }
    }

    Expression number(Node node, String field) {
        return expression(node, field, Types.longInteger());
    }

    /** @param literals reads a number that has a unit */
    Expression expression(Node node, String field, ValueType<Long> literals) {
        return new ExpressionParser(node.scalar(field), node.origin(), field, literals, this).whole();
    }

    /** For a declaration or an option, which is the same on every rank and in every turn. */
    long constant(Node node, String field, ValueType<Long> literals) {
        indexUsed = false;
        Expression expression = rankless(node, field, literals);
        if (indexUsed) {
            throw node.origin().error(field + ": this cannot depend on a loop index; choose between two ops with 'if'");
        }
        try {
            return expression.at(Bindings.of(0));
        } catch (IllegalArgumentException e) {
            throw node.origin().error(field + ": " + e.getMessage());
        }
    }

    Expression rankless(Node node, String field, ValueType<Long> literals) {
        rankUsed = false;
        Expression expression = expression(node, field, literals);
        if (rankUsed) {
            throw node.origin().error(field + ": this cannot depend on the rank; use only numbers, params and ranks");
        }
        return expression;
    }

    Optional<Expression> find(String name) {
        for (Index index : indices) {
            if (index.name.equals(name)) {
                index.used = true;
                indexUsed = true;
                return Optional.of(bindings -> bindings.get(index));
            }
        }
        Long param = params.get(name);
        if (param != null) {
            usedParams.add(name);
            return Optional.of(Expression.constant(param));
        }
        int ranks = cluster.ranks();
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "ranks" -> Optional.of(Expression.constant(ranks));
            case "others" -> Optional.of(Expression.constant(ranks - 1L));
            case "rank", "self" -> neighbour(0);
            case "next" -> neighbour(1);
            case "prev" -> neighbour(-1);
            case "true" -> Optional.of(Expression.constant(1));
            case "false" -> Optional.of(Expression.constant(0));
            default -> Optional.empty();
        };
    }

    private Optional<Expression> neighbour(int distance) {
        int ranks = cluster.ranks();
        rankUsed = true;
        return Optional.of(bindings -> Math.floorMod(bindings.rank() + distance, ranks));
    }

    List<String> names() {
        return Stream.of(indices.stream().map(index -> index.name), params.keySet().stream(), BUILT_IN.stream())
                .flatMap(names -> names)
                .toList();
    }

    /** A misspelt param that an arm or {@code --set} adds would leave the real one as it was, and so give a false verdict. */
    void reviewParams(Consumer<String> notes) {
        paramOrigins.forEach((name, origin) -> {
            if (!usedParams.contains(name)) {
                String sentence = "no expression uses the param '" + name + "'"
                        + (usedParams.isEmpty() ? "." : Spelling.hint(name, usedParams));
                if (origin.line() == 0) {
                    throw origin.error(sentence);
                }
                notes.accept(origin + ": " + sentence);
            }
        });
    }
}
