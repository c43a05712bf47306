package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.YamlReader;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.hardware.Visibility;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The small edits that often mend a program, as settings to lay over it. Only a check can say whether one does. */
public final class SmallChanges {
    /** @param description what the user should do: "add a fence before the set on line 12" */
    public record Change(String description, List<Setting> settings) {}

    private static final Node FENCE = YamlReader.argument("{fence: {}}", "a fence");
    private static final Node NIC_FENCE = YamlReader.argument("{fence: {nic: true}}", "a fence");

    private final Settings settings;
    private final Node lanes;
    private final List<Node> ops = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();

    private SmallChanges(Settings settings, Node lanes) {
        this.settings = settings;
        this.lanes = lanes;
        rewritten(lanes, op -> {
            ops.add(op);
            return List.of(op);
        });
    }

    /** The cheapest first; none unless the settings are those of one program that compiles. */
    public static List<Change> of(Settings settings) {
        return settings.find(Program.LANES)
                .map(lanes -> new SmallChanges(settings, lanes).all())
                .orElse(List.of());
    }

    private List<Change> all() {
        each(op -> needsFence(op) && !isWait(op), "add a fence before", SmallChanges::fenced);
        each(op -> needsFence(op) && isWait(op), "add a fence after", SmallChanges::fenced);
        if (settings.get(Nic.VISIBILITY) == Visibility.AFTER_FLUSH) {
            each(SmallChanges::isWait, "add 'fence: {nic: true}' after", op -> List.of(op, NIC_FENCE));
        }
        each(op -> option(op, "aggregate").isPresent(), "remove 'aggregate' from", op -> List.of(ringing(op)));
        settings.find(Program.PARAMS).ifPresent(this::raiseParams);
        each(op -> List.of("put", "get").contains(kind(op)), "flush after", op -> List.of(op, flush(op)));
        if (ops.stream().filter(SmallChanges::needsFence).count() > 1) {
            changes.add(edit(
                    "add a fence before each relaxed or tagged store, and after each relaxed wait",
                    op -> needsFence(op) ? fenced(op) : List.of(op)));
        }
        settings.find(Program.BUFFERS).ifPresent(buffers -> changes.addAll(SecondBuffer.changes(buffers, lanes)));
        return changes;
    }

    private void each(Predicate<Node> applies, String advice, Function<Node, List<Node>> replacement) {
        ops.stream()
                .filter(applies)
                .distinct()
                .forEach(target -> changes.add(edit(
                        advice + " the " + kind(target)
                                + (target.origin().line() > 0
                                        ? " on line " + target.origin().line()
                                        : " " + target.text()),
                        op -> op.equals(target) ? replacement.apply(op) : List.of(op))));
    }

    private Change edit(String description, Function<Node, List<Node>> replacement) {
        return new Change(description, List.of(Setting.stated(Program.LANES.name(), rewritten(lanes, replacement))));
    }

    /** Lowering one would mend many programs, by leaving out the turn that goes wrong. */
    private void raiseParams(Node params) {
        for (Node.Entry entry : params.entries(Program.PARAMS.name())) {
            String key = Program.PARAMS.name() + "." + entry.key();
            String value = entry.value().text();
            if (value.matches("\\d{1,9}")) {
                String raised = String.valueOf(Long.parseLong(value) + 1);
                changes.add(new Change(
                        "set " + key + "=" + raised,
                        List.of(Setting.stated(key, new Node.Scalar(raised, entry.origin())))));
            }
        }
    }

    private static String kind(Node op) {
        return LaneReader.onlyEntry(op).key().toLowerCase(Locale.ROOT);
    }

    private static Optional<Node> option(Node op, String name) {
        return LaneReader.onlyEntry(op).value().child(name);
    }

    private static boolean isWait(Node op) {
        return List.of("wait", "poll").contains(kind(op));
    }

    private static boolean needsFence(Node op) {
        return option(op, "relaxed").isPresent()
                || (kind(op).equals("write") && option(op, "tag").isPresent());
    }

    private static List<Node> fenced(Node op) {
        return isWait(op) ? List.of(op, FENCE) : List.of(FENCE, op);
    }

    private static Node flush(Node transfer) {
        return withOptions("flush", transfer, "context"::equalsIgnoreCase);
    }

    private static Node ringing(Node put) {
        return withOptions("put", put, name -> !name.equalsIgnoreCase("aggregate"));
    }

    private static Node withOptions(String kind, Node op, Predicate<String> kept) {
        List<Node.Entry> options = LaneReader.onlyEntry(op).value().entries(kind).stream()
                .filter(entry -> kept.test(entry.key()))
                .toList();
        return new Node.Mapping(
                List.of(new Node.Entry(kind, op.origin(), new Node.Mapping(options, op.origin()))), op.origin());
    }

    /** Replaces each op in a list of lanes or of statements, however deep. */
    private static Node rewritten(Node list, Function<Node, List<Node>> replacement) {
        return new Node.Sequence(
                list.items("ops").stream()
                        .flatMap(item -> holdsOps(item)
                                ? Stream.of(within(item, replacement))
                                : replacement.apply(item).stream())
                        .toList(),
                list.origin());
    }

    private static boolean holdsOps(Node item) {
        return Stream.of("ops", "do", "then", "repeat")
                .anyMatch(key -> item.child(key).isPresent());
    }

    private static Node within(Node item, Function<Node, List<Node>> replacement) {
        return new Node.Mapping(
                item.entries("ops").stream()
                        .map(entry -> new Node.Entry(
                                entry.key(),
                                entry.origin(),
                                switch (entry.key().toLowerCase(Locale.ROOT)) {
                                    case "ops", "do", "then", "else" -> rewritten(entry.value(), replacement);
                                    case "repeat" -> within(entry.value(), replacement);
                                    default -> entry.value();
                                }))
                        .toList(),
                item.origin());
    }
}
