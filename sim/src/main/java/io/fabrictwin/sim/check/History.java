package io.fabrictwin.sim.check;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The accesses to one buffer that a later one could still race with. A write that follows them all takes their place,
 * since whatever follows it follows them.
 */
final class History {
    /** What keeping an access or a span counts as, in units of work. */
    private static final int ENTRY_WORK = 20;

    /** Lists share their tails, so that a span splits in constant time. */
    private record Link(Access access, @Nullable Link rest) {}

    private record Span(@Nullable Link writes, @Nullable Link reads) {}

    /** By first byte; each runs to the next. */
    private final TreeMap<Long, Span> spans = new TreeMap<>(Map.of(0L, new Span(null, null)));

    /** Adds an access, and names each earlier one that it conflicts with. */
    void add(Access access, Consumer<Access> conflict, Budget budget) {
        budget.spend(ENTRY_WORK);
        split(access.start(), budget);
        split(access.end(), budget);
        NavigableMap<Long, Span> touched = spans.subMap(access.start(), true, access.end(), false);
        for (Map.Entry<Long, Span> entry : touched.entrySet()) {
            Span span = entry.getValue();
            budget.spend(ENTRY_WORK);
            visit(span.writes(), access, conflict, budget);
            if (access.writes()) {
                visit(span.reads(), access, conflict, budget);
                entry.setValue(new Span(new Link(access, span.writes()), span.reads()));
            } else {
                entry.setValue(new Span(span.writes(), new Link(access, span.reads())));
            }
        }
        // A read of the same lane could be hoisted above this write, and so meet the earlier accesses after all.
        boolean hides = !(access.step() instanceof Step.Touch touch) || touch.hoistedTo == null;
        if (access.writes() && access.rows() == 1 && hides) {
            touched.clear();
            spans.put(access.start(), new Span(new Link(access, null), null));
        }
    }

    private void split(long at, Budget budget) {
        Map.Entry<Long, Span> span = Objects.requireNonNull(spans.floorEntry(at));
        if (span.getKey() != at) {
            budget.spend(ENTRY_WORK);
            spans.put(at, span.getValue());
        }
    }

    private static void visit(@Nullable Link earlier, Access access, Consumer<Access> conflict, Budget budget) {
        for (Link link = earlier; link != null; link = link.rest()) {
            budget.spend(4);
            if (link.access().conflicts(access)) {
                conflict.accept(link.access());
            }
        }
    }
}
