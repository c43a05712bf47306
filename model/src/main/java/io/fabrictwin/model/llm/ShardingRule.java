package io.fabrictwin.model.llm;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.llm.tensors.Sharding;
import io.fabrictwin.model.llm.tensors.Split;
import io.fabrictwin.model.llm.tensors.StageRule;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.FilenameUtils;

/**
 * One entry of {@code workload.sharding}: how the tensors that match are split.
 *
 * @param match a name, in which {@code *} stands for any text
 * @param headSize none, or one
 * @param parts the rows of each part of a fused tensor; empty for a plain one
 */
record ShardingRule(
        String match, Split split, List<Long> headSize, List<Long> parts, Optional<StageRule> stage, Origin origin) {
    private static final String KEY = "workload.sharding";
    private static final List<String> FIELDS = List.of("match", "split", "head_size", "parts", "stage");
    private static final ValueType<Integer> POSITIVE = Types.integer(1, Integer.MAX_VALUE);

    static ShardingRule of(Node node) {
        for (Node.Entry entry : node.entries("each rule of " + KEY)) {
            if (FIELDS.stream().noneMatch(entry.key()::equalsIgnoreCase)) {
                throw entry.origin()
                        .error(KEY + ": a rule has no field '" + entry.key() + "'"
                                + Spelling.hint(entry.key(), FIELDS));
            }
        }
        Supplier<BadInputException> incomplete = () -> node.origin()
                .error(KEY + ": a rule needs both match and split, as in {match: '*.o_proj.weight', split: row}");
        return new ShardingRule(
                field(node, "match", Types.TEXT).orElseThrow(incomplete),
                field(node, "split", Types.choice(Split.class)).orElseThrow(incomplete),
                field(node, "head_size", POSITIVE).map(Long::valueOf).stream().toList(),
                field(node, "parts", Types.listOf(POSITIVE)).orElse(List.of()).stream()
                        .map(Long::valueOf)
                        .toList(),
                field(
                        node,
                        "stage",
                        Types.choice(List.of(StageRule.FIRST, StageRule.LAST, StageRule.FIRST_AND_LAST), Types::word)),
                node.origin());
    }

    private static <T> Optional<T> field(Node rule, String name, ValueType<T> type) {
        return rule.child(name).map(Key.of(KEY + "." + name, type, "")::parse);
    }

    /** By the weight's name, or by that of the tensor with its packed values. */
    boolean matches(StoredWeight weight) {
        return FilenameUtils.wildcardMatch(weight.name(), match)
                || FilenameUtils.wildcardMatch(
                        weight.name() + weight.encoding().arrays().get(0).suffix(), match);
    }

    Sharding sharding(StoredWeight weight, List<Long> shape) {
        // Stacked biases are a matrix in the header, but a vector for each expert.
        boolean vectors = split == Split.ROW && weight.stacked() > 0 && shape.size() == 1;
        try {
            return Sharding.of(vectors ? Split.COLUMN : split, shape, parts, headSize);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    origin + ": " + KEY + ": the rule for '" + match + "' does not fit " + weight.name() + ", of shape "
                            + shape + ": " + e.getMessage() + ". An earlier rule of its own would go first",
                    e);
        }
    }
}
