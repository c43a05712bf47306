package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.YamlReader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * A study's text, changed one value at a time so that comments, order and layout stay. A path is dotted and in any
 * letter case, however the text nests it: {@code cluster.nodes}, {@code sweep.workload.bytes}, {@code arms.new.seed}.
 */
final class YamlText {
    private static final Pattern PLAIN = Pattern.compile("(?!(?i)null$)[\\p{L}\\p{N}_./+][\\p{L}\\p{N}_./+% -]*");

    /** The entry with the path or, failing that, the deepest that would hold it; {@code rest} is what is missing. */
    private record Place(MappingNode parent, NodeTuple entry, String rest) {}

    private final String text;
    private final Map<String, Node> leaves = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** @throws BadInputException if the text is not YAML */
    YamlText(String text) {
        this.text = text;
        collect("", YamlReader.document(text, "the study").entries("a study"));
    }

    String text() {
        return text;
    }

    /** Every single value and list, by its path. */
    Map<String, Node> leaves() {
        return leaves;
    }

    Optional<Node> get(String path) {
        return Optional.ofNullable(leaves.get(path));
    }

    static boolean isList(String typed) {
        try {
            return typed.startsWith("[")
                    && typed.endsWith("]")
                    && !typed.contains("#")
                    && YamlReader.argument(typed, "") instanceof Node.Sequence;
        } catch (BadInputException e) {
            return false;
        }
    }

    /** What was typed is a list if it reads as one, and otherwise one value, whatever it holds. */
    YamlText with(String path, String typed) {
        String value = isList(typed) || PLAIN.matcher(typed).matches() ? typed : "'" + typed.replace("'", "''") + "'";
        MappingNode root = root();
        Optional<Place> found = root == null ? Optional.empty() : find(root, path);
        String changed;
        if (found.isEmpty()) {
            changed = addSection(root, path, value);
        } else if (found.get().rest().isEmpty()) {
            changed = replaceValue(found.get().entry(), value);
        } else {
            changed = addUnder(found.get().entry(), found.get().rest() + ": " + value);
        }
        return verified(changed, path, true);
    }

    YamlText without(String path) {
        MappingNode root = root();
        if (root == null || !leaves.containsKey(path)) {
            return this;
        }
        Place place = find(root, path).orElseThrow(() -> cannotEdit(path));
        int from = offset(place.entry().getKeyNode().getStartMark());
        int to = Math.max(from, end(place.entry().getValueNode()));
        String before = text.substring(0, from);
        String after = text.substring(to);
        if (isFlow(place.parent())) {
            boolean last = !after.stripLeading().startsWith(",");
            return verified(
                    last ? before.replaceFirst(", *\\z", "") + after : before + after.replaceFirst("^\\s*, *", ""),
                    path,
                    false);
        }
        String comments = commentsIn(place.entry());
        boolean bare = comments.isEmpty() && text.substring(to, lineEnd(to)).isBlank();
        return verified(
                bare
                        ? before.substring(0, before.lastIndexOf('\n') + 1)
                                + text.substring(Math.min(text.length(), lineEnd(to) + 1))
                        : before + comments + after.replaceFirst("^ +", ""),
                path,
                false);
    }

    private void collect(String prefix, List<Node.Entry> entries) {
        for (Node.Entry entry : entries) {
            if (entry.value() instanceof Node.Mapping mapping) {
                collect(prefix + entry.key() + ".", mapping.values());
            } else if (!entry.value().text().isEmpty()) {
                leaves.put(prefix + entry.key(), entry.value());
            }
        }
    }

    private @Nullable MappingNode root() {
        return new Yaml().compose(new StringReader(text)) instanceof MappingNode mapping ? mapping : null;
    }

    private static Optional<Place> find(MappingNode mapping, String path) {
        List<Place> places = new ArrayList<>();
        for (NodeTuple entry : mapping.getValue()) {
            String name = ((ScalarNode) entry.getKeyNode()).getValue();
            if (name.equalsIgnoreCase(path)) {
                places.add(new Place(mapping, entry, ""));
            } else if (path.regionMatches(true, 0, name + ".", 0, name.length() + 1)) {
                Place here = new Place(mapping, entry, path.substring(name.length() + 1));
                places.add(
                        entry.getValueNode() instanceof MappingNode inner
                                ? find(inner, here.rest()).orElse(here)
                                : here);
            }
        }
        return places.stream().min(Comparator.comparingInt(place -> place.rest().length()));
    }

    private String replaceValue(NodeTuple entry, String value) {
        var old = entry.getValueNode();
        if (old instanceof CollectionNode<?> list && spansLines(list)) {
            int from = offset(entry.getKeyNode().getStartMark());
            String key = text.substring(from, offset(entry.getKeyNode().getEndMark()));
            return text.substring(0, from) + commentsIn(entry) + key + ": " + value
                    + text.substring(Math.max(from, end(old)));
        }
        int from = offset(old.getStartMark());
        return text.substring(0, from) + (text.startsWith(":", from - 1) ? " " : "") + value + text.substring(end(old));
    }

    /** The comments among a value's lines, each on a line of its own at the key's depth. */
    private String commentsIn(NodeTuple entry) {
        int from = offset(entry.getKeyNode().getEndMark());
        String indent = " ".repeat(entry.getKeyNode().getStartMark().getColumn());
        return !spansLines(entry.getValueNode())
                ? ""
                : Pattern.compile("(?<=\\s)#.*")
                        .matcher(text.substring(from, Math.max(from, end(entry.getValueNode()))))
                        .results()
                        .map(comment -> comment.group() + "\n" + indent)
                        .collect(Collectors.joining());
    }

    private String addSection(@Nullable MappingNode root, String path, String value) {
        String[] parts = path.split("\\.", 2);
        if (root != null && isFlow(root)) {
            return addTo(
                    root, parts.length == 1 ? path + ": " + value : parts[0] + ": {" + parts[1] + ": " + value + "}");
        }
        String entry = String.join(":\n  ", parts) + ": " + value;
        return root == null ? text + "\n" + entry + "\n" : addTo(root, entry);
    }

    private String addUnder(NodeTuple section, String entry) {
        if (section.getValueNode() instanceof MappingNode mapping) {
            return addTo(mapping, entry);
        }
        Mark key = section.getKeyNode().getStartMark();
        return addLine(offset(key), key.getColumn() + 2, entry);
    }

    private String addTo(MappingNode mapping, String entry) {
        List<NodeTuple> entries = mapping.getValue();
        if (!isFlow(mapping)) {
            return addLine(
                    end(mapping), entries.get(0).getKeyNode().getStartMark().getColumn(), entry);
        }
        int at = entries.isEmpty()
                ? end(mapping) - 1
                : end(entries.get(entries.size() - 1).getValueNode());
        return text.substring(0, at) + (entries.isEmpty() ? "" : ", ") + entry + text.substring(at);
    }

    private String addLine(int after, int indent, String entry) {
        int at = lineEnd(after);
        return text.substring(0, at) + "\n" + " ".repeat(indent) + entry + text.substring(at);
    }

    /** The parser ends a block collection at the next key, past any comments between. */
    private int end(org.yaml.snakeyaml.nodes.Node node) {
        if (node instanceof MappingNode mapping && !isFlow(mapping)) {
            return end(mapping.getValue().get(mapping.getValue().size() - 1).getValueNode());
        }
        if (node instanceof SequenceNode list && !isFlow(list)) {
            return end(list.getValue().get(list.getValue().size() - 1));
        }
        int end = offset(node.getEndMark());
        return text.startsWith("\n", end - 1) ? end - 1 : end;
    }

    private static boolean isFlow(CollectionNode<?> node) {
        return node.getFlowStyle() == DumperOptions.FlowStyle.FLOW;
    }

    private static boolean spansLines(org.yaml.snakeyaml.nodes.Node node) {
        return node.getStartMark().getLine() < node.getEndMark().getLine()
                || (node instanceof CollectionNode<?> list && !isFlow(list));
    }

    private int lineEnd(int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    private int offset(Mark mark) {
        return text.offsetByCodePoints(0, mark.getIndex());
    }

    /** Aliases tie values together, so an edit stands only if it changed nothing else. */
    private YamlText verified(String changed, String path, boolean present) {
        YamlText result;
        try {
            result = new YamlText(changed);
        } catch (BadInputException e) {
            throw cannotEdit(path);
        }
        if (result.leaves.containsKey(path) != present || !result.others(path).equals(others(path))) {
            throw cannotEdit(path);
        }
        return result;
    }

    private Map<String, String> others(String path) {
        return leaves.entrySet().stream()
                .filter(leaf -> !leaf.getKey().equalsIgnoreCase(path))
                .collect(Collectors.toMap(
                        Map.Entry::getKey, leaf -> leaf.getValue().text()));
    }

    private static BadInputException cannotEdit(String path) {
        return new BadInputException(path + " cannot be changed here without touching other values; edit it as YAML");
    }
}
