package io.fabrictwin.model.llm.architecture;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One entry of a module in an architecture's description: a tensor, a linear layer, another module, or a check. */
record ModuleEntry(Form form, String name, Node node, Map<String, List<Formula>> formulas, Map<String, Formula> with) {
    /** What an entry is, with the fields that it may have beside {@code if}. */
    enum Form {
        TENSOR("shape", "split", "head_size", "parts", "stage", "stacked", "buffer", "fp32"),
        LINEAR("shape", "split", "head_size", "parts", "stage", "stacked", "bias", "transposed"),
        USE("as", "count", "first", "with", "stage", "section"),
        REQUIRE("field", "says");

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> fields;

        Form(String... fields) {
            this.fields = List.of(fields);
        }
    }

    private static final Set<String> WORDS =
            Set.of("tensor", "linear", "use", "as", "with", "split", "stage", "section", "field", "says");

    static ModuleEntry of(Node node) {
        List<Node.Entry> entries = node.entries("each entry of a module");
        Form form = Arrays.stream(Form.values())
                .filter(each -> node.child(Types.word(each)).isPresent())
                .findFirst()
                .orElseThrow(() -> node.origin().error("an entry needs one of tensor, linear, use or require"));
        String word = Types.word(form);
        ModelArchitecture.requireKnown(
                entries,
                Stream.concat(Stream.of(word, "if"), form.fields.stream()).toList());
        Map<String, List<Formula>> formulas = new HashMap<>();
        for (Node.Entry entry : entries) {
            String key = entry.key().toLowerCase(Locale.ROOT);
            if (!WORDS.contains(key)) {
                List<Node> items = entry.value() instanceof Node.Sequence list ? list.values() : List.of(entry.value());
                formulas.put(key, items.stream().map(Formula::of).toList());
            }
        }
        if (form.fields.contains("shape") && !formulas.containsKey("shape")) {
            throw node.origin().error("shape is missing; add it, as in shape: [intermediate_size, hidden_size]");
        }
        return new ModuleEntry(
                form,
                node.child(word).orElseThrow().scalar(word),
                node,
                formulas,
                ModelArchitecture.formulas(node, "with"));
    }

    List<Long> numbers(String field, ConfigScope scope) {
        return formulas.getOrDefault(field, List.of()).stream()
                .map(formula -> formula.value(scope))
                .toList();
    }

    long number(String field, ConfigScope scope, long absent) {
        return numbers(field, scope).stream().findFirst().orElse(absent);
    }

    boolean holds(String field, ConfigScope scope, boolean absent) {
        List<Formula> all = formulas.get(field);
        return all == null ? absent : all.stream().allMatch(formula -> formula.holds(scope));
    }

    <T> Optional<T> word(String field, ValueType<T> type) {
        return node.child(field).map(Key.of(field, type, "")::parse);
    }
}
