package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The value of {@code NCCL_ALGO} or {@code NCCL_PROTO}: names, {@code ^} and the names to leave out, or such lists for
 * single collectives, as in {@code ring;allreduce:tree}.
 */
public record Filter(String text, List<Clause> clauses) {
    /** A list that holds for one collective, or for all. */
    record Clause(Optional<CollectiveOp> only, boolean excludes, List<String> names) {}

    /** {@code unmodelled} are the library's other names, which a study may still carry. */
    static ValueType<Filter> of(Object[] modelled, String... unmodelled) {
        List<String> shown = Arrays.stream(modelled).map(Object::toString).toList();
        ValueType<String> name = Types.choice(
                Stream.concat(shown.stream(), Arrays.stream(unmodelled)).toList(), word -> word);
        return new ValueType<>(
                ValueType.Shape.TEXT,
                "one or more of " + String.join(", ", shown) + "; a leading ^ leaves them out",
                List.of(),
                (node, what) -> parse(node, what, name),
                Filter::text);
    }

    private static Filter parse(Node node, String what, ValueType<String> name) {
        String text = node.scalar(what);
        List<Clause> clauses = new ArrayList<>();
        for (String clause : text.split(" *; *", 0)) {
            int colon = clause.indexOf(':');
            Optional<CollectiveOp> only = colon < 0
                    ? Optional.empty()
                    : Optional.of(word(Types.choice(CollectiveOp.class), clause.substring(0, colon), node));
            String list = clause.substring(colon + 1).strip();
            boolean excludes = list.startsWith("^");
            List<String> names = Arrays.stream(list.substring(excludes ? 1 : 0).split(",", 0))
                    .map(each -> word(name, each, node))
                    .toList();
            clauses.add(new Clause(only, excludes, names));
        }
        return new Filter(text, List.copyOf(clauses));
    }

    private static <T> T word(ValueType<T> type, String text, Node in) {
        return type.reader().apply(new Node.Scalar(text.strip(), in.origin()), text);
    }

    /** The last clause that covers the operation decides. */
    boolean allows(CollectiveOp operation, Enum<?> choice) {
        boolean allowed = true;
        for (Clause clause : clauses) {
            if (clause.only().orElse(operation) == operation) {
                allowed = clause.names().contains(choice.toString()) != clause.excludes();
            }
        }
        return allowed;
    }
}
