package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.units.Numbers;
import java.util.ArrayDeque;
import java.util.List;

/** The extents of an array of buffers or signals. A plain one has none. */
record ArrayShape(String name, List<Integer> extents) {
    /** Every element is a buffer or a flag of the plan, on every rank. */
    static final int MOST_ELEMENTS = 1 << 18;

    static ArrayShape read(String name, Fields fields, Scope scope) {
        List<Node> nodes = fields.find("shape")
                .map(shape -> shape instanceof Node.Sequence list ? list.values() : List.of(shape))
                .orElse(List.of());
        List<Long> extents = nodes.stream()
                .map(node -> scope.constant(node, "shape", Types.longInteger()))
                .toList();
        if (extents.stream().anyMatch(extent -> extent < 1)) {
            throw fields.error("its shape is " + extents + "; make each extent 1 or more");
        }
        if (extents.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b) > MOST_ELEMENTS) {
            throw fields.error("its shape " + extents + " is past the limit of " + Numbers.grouped(MOST_ELEMENTS)
                    + " elements; make it smaller");
        }
        return new ArrayShape(name, extents.stream().map(Long::intValue).toList());
    }

    int size() {
        return extents.stream().reduce(1, (a, b) -> a * b);
    }

    /** "inbox[1, 0]". */
    String element(int place) {
        ArrayDeque<Integer> indices = new ArrayDeque<>();
        int rest = place;
        for (int i = extents.size() - 1; i >= 0; i--) {
            indices.push(rest % extents.get(i));
            rest /= extents.get(i);
        }
        return extents.isEmpty() ? name : name + indices;
    }

    /** The place among the elements of the one that {@code node} names. */
    Expression place(Node node, String field, Scope scope) {
        String text = node.scalar(field);
        String brackets = text.substring(name.length()).strip();
        if (!brackets.isEmpty() && !brackets.endsWith("]")) {
            throw node.origin()
                    .error(field + ": '" + text + "' has no ']' at its end; add it, and put it all in quotes");
        }
        List<Expression> indices = brackets.isEmpty()
                ? List.of()
                : new ExpressionParser(
                                brackets.substring(1, brackets.length() - 1),
                                node.origin(),
                                field,
                                Types.longInteger(),
                                scope)
                        .list();
        if (indices.size() != extents.size()) {
            throw node.origin()
                    .error(field + ": " + name
                            + (extents.isEmpty()
                                    ? " is not an array; remove the index, or declare a shape"
                                    : " has the shape " + extents + "; give it " + extents.size()
                                            + (extents.size() == 1 ? " index" : " indices") + ", as in \"" + element(0)
                                            + "\""));
        }
        return bindings -> {
            long place = 0;
            for (int i = 0; i < indices.size(); i++) {
                long index = indices.get(i).at(bindings);
                if (index < 0 || index >= extents.get(i)) {
                    throw new IllegalArgumentException(field + ": '" + text + "' is " + name
                            + indices.stream().map(each -> each.at(bindings)).toList() + ", outside the shape "
                            + extents
                            + "; indices count from 0, so enlarge the shape or wrap the index with %");
                }
                place = place * extents.get(i) + index;
            }
            return place;
        };
    }
}
