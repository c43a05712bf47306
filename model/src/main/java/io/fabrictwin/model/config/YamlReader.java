package io.fabrictwin.model.config;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns YAML text into {@link Node}s, refusing duplicate keys and input past the limits. */
public final class YamlReader {
    private final String source;
    private final boolean numberLines;
    private int values;

    private YamlReader(String source, boolean numberLines) {
        this.source = source;
        this.numberLines = numberLines;
    }

    public static Node file(Path file) {
        return document(TextFiles.read(file, Limits.YAML_BYTES), file.toString());
    }

    public static Node document(String text, String source) {
        return new YamlReader(source, true).read(text);
    }

    /** A value given on the command line, where a line number would mean nothing. */
    public static Node argument(String text, String source) {
        return new YamlReader(source, false).read(text);
    }

    private Node read(String text) {
        requireShortWords(text);
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Limits.YAML_BYTES);
        options.setNestingDepthLimit(Limits.YAML_DEPTH);
        options.setMaxAliasesForCollections(Limits.YAML_ALIASES);
        try {
            var root = new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
                    .getSingleNode();
            return root == null ? new Node.Scalar("", Origin.of(source)) : convert(root, 0);
        } catch (MarkedYAMLException e) {
            String context = e.getContext() == null ? "" : e.getContext() + ", ";
            throw new BadInputException(
                    at(e.getProblemMark()) + ": not valid YAML: " + context + e.getProblem() + "; " + mend(text, e), e);
        } catch (YAMLException e) {
            throw new BadInputException(
                    source + ": not YAML text, or past a limit on it (" + e.getMessage()
                            + "); retype or simplify the file",
                    e);
        }
    }

    /** The parser's time grows with the square of a word's length. */
    private void requireShortWords(String text) {
        int length = 0;
        for (int i = 0; i < text.length(); i++) {
            length = text.charAt(i) <= ' ' ? 0 : length + 1;
            if (length > Limits.YAML_WORD) {
                throw new Origin(
                                source,
                                numberLines ? (int) text.substring(0, i).lines().count() : 0)
                        .error("this line is past the limit of " + Size.format(Limits.YAML_WORD)
                                + " without a space; shorten or break it");
            }
        }
    }

    /** Text pasted from a web page or a chat brings faults that are hard to see. */
    private static String mend(String text, MarkedYAMLException fault) {
        if (String.valueOf(fault.getProblem()).endsWith("but got [")) {
            return "inside braces or brackets, a name with an index needs quotes, as in \"inbox[k]\"";
        }
        int noBreakSpace = text.indexOf('\u00a0');
        if (noBreakSpace >= 0) {
            return "line " + text.substring(0, noBreakSpace + 1).lines().count()
                    + " has a no-break space; retype it as a plain one";
        }
        return text.stripLeading().startsWith("```")
                ? "remove the Markdown fence around it"
                : "check the indentation (spaces, not tabs), brackets and quotes";
    }

    private Origin at(@Nullable Mark mark) {
        return new Origin(source, numberLines && mark != null ? mark.getLine() + 1 : 0);
    }

    private Node convert(org.yaml.snakeyaml.nodes.Node node, int depth) {
        Origin origin = at(node.getStartMark());
        // SnakeYAML's own limits do not see what aliases expand to.
        if (++values > Limits.YAML_VALUES || depth > Limits.YAML_DEPTH) {
            throw origin.error("with its aliases expanded, the file is past the limit of "
                    + Numbers.grouped(Limits.YAML_VALUES) + " values or " + Limits.YAML_DEPTH
                    + " levels; use fewer aliases, and none that contains itself");
        }
        if (node instanceof SequenceNode sequence) {
            return new Node.Sequence(
                    sequence.getValue().stream()
                            .map(item -> convert(item, depth + 1))
                            .toList(),
                    origin);
        }
        if (node instanceof MappingNode mapping) {
            return new Node.Mapping(entries(mapping, depth), origin);
        }
        return new Node.Scalar(Tag.NULL.equals(node.getTag()) ? "" : ((ScalarNode) node).getValue(), origin);
    }

    private List<Node.Entry> entries(MappingNode mapping, int depth) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        List<Node> merged = new ArrayList<>();
        for (NodeTuple tuple : mapping.getValue()) {
            Origin origin = at(tuple.getKeyNode().getStartMark());
            Node value = convert(tuple.getValueNode(), depth + 1);
            if (Tag.MERGE.equals(tuple.getKeyNode().getTag())) {
                merged.addAll(value instanceof Node.Sequence several ? several.values() : List.of(value));
                continue;
            }
            if (!(tuple.getKeyNode() instanceof ScalarNode name)
                    || name.getValue().isBlank()) {
                throw origin.error("a key must be a plain name");
            }
            String key = name.getValue().strip();
            Node.Entry earlier = entries.put(key, new Node.Entry(key, origin, value));
            if (earlier != null) {
                throw origin.error(
                        "duplicate key '" + key + "', first given at " + earlier.origin() + "; keep one of them");
            }
        }
        for (int source = 0; source < merged.size(); source++) {
            for (Node.Entry entry : merged.get(source).entries("what << merges")) {
                entries.putIfAbsent(entry.key(), entry.under(List.of(source)));
            }
        }
        return List.copyOf(entries.values());
    }
}
