package io.fabrictwin.model.workload.weightsync.tensors;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;

/**
 * One entry of {@code workload.sharding}: how the tensors that match are split.
 *
 * @param match a name, in which {@code *} stands for any text
 * @param headSize 0 for none
 * @param parts the rows of each part of a fused tensor; empty for a plain one
 */
record ShardingRule(String match, Split split, long headSize, List<Long> parts, Stage stage, Origin origin) {
    private static final String KEY = "workload.sharding";
    private static final List<String> FIELDS = List.of("match", "split", "head_size", "parts", "stage");
    private static final ValueType<Integer> POSITIVE = Types.integer(1, Integer.MAX_VALUE);
    private static final Pattern EXPERT = Pattern.compile("(?<=(?:^|\\.)experts\\.)(0|[1-9]\\d{0,5})(?=\\.)");
    private static final Pattern LAYER = Pattern.compile("(?<=\\.)(0|[1-9]\\d{0,5})(?=\\.)");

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
        ShardingRule rule = new ShardingRule(
                field(node, "match", Types.TEXT).orElseThrow(incomplete),
                field(node, "split", Types.choice(Split.class)).orElseThrow(incomplete),
                field(node, "head_size", POSITIVE).orElse(0),
                field(node, "parts", Types.listOf(POSITIVE)).orElse(List.of()).stream()
                        .map(Long::valueOf)
                        .toList(),
                field(node, "stage", Types.choice(List.of(Stage.FIRST, Stage.LAST, Stage.FIRST_AND_LAST), Types::word))
                        .orElse(Stage.UNSTATED),
                node.origin());
        if (rule.split == Split.KV_HEADS && rule.headSize == 0) {
            throw rule.error("splits by kv-heads; add head_size, the rows of one head");
        }
        if (!rule.parts.isEmpty() && rule.split != Split.COLUMN && rule.split != Split.KV_HEADS) {
            throw rule.error("has parts, which go only with a column or kv-heads split; remove them");
        }
        return rule;
    }

    private static <T> Optional<T> field(Node rule, String name, ValueType<T> type) {
        return rule.child(name).map(Key.of(KEY + "." + name, type, "")::parse);
    }

    boolean matches(String name) {
        return FilenameUtils.wildcardMatch(name, match);
    }

    /** The tensor's parts. The number after {@code experts.} in its name is its expert, and the first other its layer. */
    List<Tensor> apply(String name, List<Long> shape, int elementBytes) {
        Matcher expert = EXPERT.matcher(name);
        int expertNumber = expert.find() ? Integer.parseInt(expert.group()) : 0;
        String pattern = expert.replaceFirst(Tensor.EXPERT);
        Matcher layer = LAYER.matcher(pattern);
        boolean layered = stage == Stage.UNSTATED && layer.find();
        int layerNumber = layered ? Integer.parseInt(layer.group()) : 0;
        String layerless = layered ? layer.replaceFirst(Tensor.LAYER) : pattern;
        return forms(name, Form.of(shape, elementBytes, split, headSize)).stream()
                .map(form -> new Tensor(layerless, layerNumber, expertNumber, form, layered ? Stage.BY_LAYER : stage))
                .toList();
    }

    private List<Form> forms(String name, Form whole) {
        String misfit = "does not fit " + name + ", of shape " + whole.shape() + ": ";
        int dimensions = split == Split.ROW ? 2 : split == Split.REPLICATED ? 0 : 1;
        if (whole.shape().size() < dimensions) {
            throw error(misfit + "it has no dimension " + (dimensions - 1)
                    + " to split; give it a rule of its own, further up");
        }
        Form fused = parts.isEmpty() ? whole : new Form(whole.shape(), whole.elementBytes(), split, headSize, parts, 0);
        if (fused.wholeRows() != whole.rows()) {
            throw error(misfit + "the parts add up to " + fused.wholeRows() + " rows; make them " + whole.rows());
        }
        List<Form> forms = IntStream.range(0, fused.parts().size())
                .mapToObj(fused::sibling)
                .toList();
        for (Form form : forms) {
            if (headSize > 0 && form.splitLength() % headSize != 0) {
                throw error(
                        misfit + "head_size " + headSize + " does not divide " + form.splitLength() + "; correct it");
            }
        }
        return forms;
    }

    private BadInputException error(String problem) {
        return origin.error(KEY + ": the rule for '" + match + "' " + problem);
    }
}
