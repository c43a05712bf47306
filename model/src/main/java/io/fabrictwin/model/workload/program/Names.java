package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A program's buffers, signals and counters, each added to the plan once. */
final class Names {
    /** Engines keep a few words for each element on each rank. */
    private static final long MOST_ON_ALL_RANKS = 1L << 26;

    /** An array of the plan's buffers from {@code first} on, each of {@code bytes}. */
    record BufferArray(ArrayShape shape, int first, long bytes) {}

    /** A buffer as an op names it. {@code place} is its element's, in the array. */
    record BufferRef(BufferArray array, Expression place) {
        int at(Bindings bindings) {
            return array.first() + (int) place.at(bindings);
        }
    }

    /** A signal or a counter as an op names it. {@code name} has its kind and no index: "signal ready". */
    record FlagRef(String name, int first, Expression place, int bits) {
        int at(Bindings bindings) {
            return first + (int) place.at(bindings);
        }
    }

    private record SignalArray(ArrayShape shape, int bits) {}

    private final PlanBuilder plan;
    private final Scope scope;
    private final Map<String, BufferArray> buffers = new LinkedHashMap<>();
    private final Map<String, SignalArray> signals = new LinkedHashMap<>();
    private final Map<String, Integer> flags = new HashMap<>();
    private final Map<String, Origin> awaited = new LinkedHashMap<>();
    private final Map<String, Origin> counted = new LinkedHashMap<>();
    private final Set<String> raised = new HashSet<>();
    private final Set<String> stored = new HashSet<>();
    private long elements;

    Names(PlanBuilder plan, Scope scope) {
        this.plan = plan;
        this.scope = scope;
    }

    void declareBuffers(Node node) {
        for (Node.Entry entry : node.entries(Program.BUFFERS.name())) {
            String owner = "buffer " + entry.key();
            Fields fields = new Fields(owner, Fields.named("each", entry.value()), "each", "shape");
            long bytes = scope.constant(fields.required("each"), owner, Types.size(1));
            if (bytes < 1 || bytes > Size.MAX) {
                throw fields.error("it has " + bytes + " bytes; give it from 1 to " + Size.format(Size.MAX));
            }
            ArrayShape shape = shape(entry, fields);
            int first = plan.buffer(shape.element(0), bytes);
            for (int place = 1; place < shape.size(); place++) {
                plan.buffer(shape.element(place), bytes);
            }
            buffers.put(entry.key(), new BufferArray(shape, first, bytes));
        }
    }

    void declareSignals(Node node) {
        for (Node.Entry entry : node.entries(Program.SIGNALS.name())) {
            refuseBuffer(entry.key(), entry.origin());
            Fields fields = new Fields("signal " + entry.key(), entry.value(), "shape", "bits");
            long bits = fields.find("bits")
                    .map(value -> scope.constant(value, "bits", Types.longInteger()))
                    .orElse((long) Long.SIZE);
            if (bits < 1 || bits > Long.SIZE) {
                throw fields.error("it has " + bits + " bits; give it from 1 to 64");
            }
            signals.put(entry.key(), new SignalArray(shape(entry, fields), (int) bits));
        }
    }

    private ArrayShape shape(Node.Entry entry, Fields fields) {
        ArrayShape shape = ArrayShape.read(entry.key(), fields, scope);
        elements += shape.size() - 1;
        if (elements > 2L * ArrayShape.MOST_ELEMENTS || elements * plan.ranks() > MOST_ON_ALL_RANKS) {
            throw fields.error("the arrays are past the limit of " + Numbers.grouped(2L * ArrayShape.MOST_ELEMENTS)
                    + " elements on a rank, or " + Numbers.grouped(MOST_ON_ALL_RANKS)
                    + " on all ranks; use smaller shapes or fewer ranks");
        }
        return shape;
    }

    /** The name before the index, if there is one. */
    static String stem(String reference) {
        int bracket = reference.indexOf('[');
        return bracket < 0 ? reference : reference.substring(0, bracket).strip();
    }

    BufferRef buffer(Node node, String field) {
        String text = node.scalar(field);
        BufferArray array = buffers.getOrDefault(text, buffers.get(stem(text)));
        if (array == null) {
            throw node.origin()
                    .error(field + ": there is no buffer '" + stem(text) + "' in " + Program.BUFFERS.name()
                            + (buffers.isEmpty() ? "; declare it there" : Spelling.hint(stem(text), buffers.keySet())));
        }
        return new BufferRef(array, array.shape().place(node, field, scope));
    }

    /** @param kind "signal" or "counter" */
    FlagRef raise(Node node, String kind, boolean stores) {
        FlagRef flag = flag(node, kind);
        raised.add(flag.name());
        if (stores) {
            stored.add(flag.name());
        }
        return flag;
    }

    FlagRef await(Node node, String kind, boolean counts) {
        FlagRef flag = flag(node, kind);
        awaited.putIfAbsent(flag.name(), node.origin());
        if (counts) {
            counted.putIfAbsent(flag.name(), node.origin());
        }
        return flag;
    }

    private FlagRef flag(Node node, String kind) {
        String text = node.scalar(kind);
        SignalArray array = signals.get(stem(text));
        if (array == null) {
            List<String> known = scope.names();
            if (Arrays.stream(text.substring(stem(text).length()).split("\\W+")).anyMatch(known::contains)) {
                throw node.origin()
                        .error(kind + ": '" + stem(text) + "' has an index, so declare its shape in "
                                + Program.SIGNALS.name()
                                + (signals.isEmpty() ? "" : Spelling.hint(stem(text), signals.keySet())));
            }
            array = new SignalArray(new ArrayShape(text, List.of()), Long.SIZE);
        }
        ArrayShape shape = array.shape();
        if (kind.equals("signal")) {
            refuseBuffer(shape.name(), node.origin());
        }
        String name = kind + " " + shape.name();
        int first = flags.computeIfAbsent(
                name, key -> plan.flags(shape.size(), place -> kind + " " + shape.element(place)));
        return new FlagRef(name, first, shape.place(node, kind, scope), array.bits());
    }

    /** Whoever gives both one name expects a write to the buffer to change the signal, and it would not. */
    private void refuseBuffer(String name, Origin origin) {
        if (buffers.containsKey(name)) {
            throw origin.error(
                    "'" + name + "' is both a buffer and a signal, which share no memory; rename one of them");
        }
    }

    List<BufferArray> buffers() {
        return List.copyOf(buffers.values());
    }

    void note(String sentence) {
        plan.note(sentence);
    }

    /** Such waits give a hang, and so a verdict, but their likeliest cause is a slip of the pen. */
    void noteOddWaits() {
        awaited.forEach((name, origin) -> {
            if (!raised.contains(name)) {
                note(origin + ": no op raises " + name + (raised.isEmpty() ? "." : Spelling.hint(name, raised)));
            }
        });
        counted.forEach((name, origin) -> {
            if (stored.contains(name)) {
                note(origin + ": this wait counts on from the lane's earlier ones, although " + name
                        + " is also set; 'equals' and 'at_least' wait for a fixed value.");
            }
        });
    }
}
