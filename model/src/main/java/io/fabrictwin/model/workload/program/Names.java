package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A program's buffers, signals, counters and contexts, each added to the plan once. */
final class Names {
    /** A buffer as the user declared it. */
    record Declared(String name, int index, long bytes) {}

    private final PlanBuilder plan;
    private final Map<String, Declared> buffers = new LinkedHashMap<>();
    private final Map<String, Integer> flags = new HashMap<>();
    private final Map<String, Origin> awaited = new LinkedHashMap<>();
    private final Set<String> raised = new HashSet<>();
    private final List<Integer> contexts = new ArrayList<>();
    private @Nullable Transport transport;

    Names(PlanBuilder plan) {
        this.plan = plan;
    }

    void declareBuffers(Node node) {
        for (Node.Entry entry : node.entries(Program.BUFFERS.name())) {
            long bytes = Fields.parse(entry.value(), "buffer " + entry.key(), Types.size(1));
            buffers.put(entry.key(), new Declared(entry.key(), plan.buffer(entry.key(), bytes), bytes));
        }
    }

    Declared buffer(Node node, String field) {
        String name = node.scalar(field);
        Declared buffer = buffers.get(name);
        if (buffer == null) {
            throw node.origin()
                    .error(field + ": there is no buffer '" + name + "' in " + Program.BUFFERS.name()
                            + (buffers.isEmpty() ? "; declare it there" : Spelling.hint(name, buffers.keySet())));
        }
        return buffer;
    }

    /** The flag that an op's {@code signal} or {@code counter} raises, or {@code Op.NONE} if it has none. */
    int raise(Fields fields, String kind) {
        return fields.find(kind, Types.TEXT)
                .map(name -> {
                    refuseBuffer(name, fields.required(kind).origin(), kind);
                    raised.add(kind + " " + name);
                    return flag(kind + " " + name);
                })
                .orElse(Op.NONE);
    }

    int await(Node node, String kind) {
        refuseBuffer(node.scalar(kind), node.origin(), kind);
        String name = kind + " " + node.scalar(kind);
        awaited.putIfAbsent(name, node.origin());
        return flag(name);
    }

    /** Whoever gives both one name expects a write to the buffer to change the signal, and it would not. */
    private void refuseBuffer(String name, Origin origin, String kind) {
        if (kind.equals("signal") && buffers.containsKey(name)) {
            throw origin.error(
                    "'" + name + "' is both a buffer and a signal, which share no memory; rename one of them");
        }
    }

    private int flag(String name) {
        return flags.computeIfAbsent(name, plan::flag);
    }

    /** Lower contexts are connected too, since a context's number decides its NIC and pipeline. */
    int context(int number) {
        if (transport == null) {
            transport = plan.ginTransport().holdingSources();
        }
        while (contexts.size() <= number) {
            contexts.add(plan.ginContexts(1, transport));
        }
        return contexts.get(number);
    }

    /** Present once an op has used the NIC. */
    Optional<Transport> transport() {
        return Optional.ofNullable(transport);
    }

    void note(String sentence) {
        plan.note(sentence);
    }

    /** Such a wait is a hang, and so a verdict, but its likeliest cause is a slip of the pen. */
    void noteIdleFlags() {
        awaited.forEach((name, origin) -> {
            if (!raised.contains(name)) {
                plan.note(origin + ": no op raises " + name + (raised.isEmpty() ? "." : Spelling.hint(name, raised)));
            }
        });
    }
}
