package io.fabrictwin.sim.check.proof;

import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.WorkBudget;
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
final class AccessHistory {
    /** What keeping an access or a span counts as, in units of work. */
    private static final int ENTRY_WORK = 20;

    /** Lists share their tails, so that a span splits in constant time. */
    private record Chain(MemoryAccess access, @Nullable Chain rest) {}

    private record ByteSpan(
            @Nullable Chain writes, @Nullable Chain reads) {}

    /** By first byte; each runs to the next. */
    private final TreeMap<Long, ByteSpan> spans = new TreeMap<>(Map.of(0L, new ByteSpan(null, null)));

    /** Adds an access, and names each earlier one that it conflicts with. */
    void add(MemoryAccess access, Consumer<MemoryAccess> conflict, WorkBudget budget) {
        budget.spend(ENTRY_WORK);
        split(access.start(), budget);
        split(access.end(), budget);
        NavigableMap<Long, ByteSpan> touched = spans.subMap(access.start(), true, access.end(), false);
        for (Map.Entry<Long, ByteSpan> entry : touched.entrySet()) {
            ByteSpan span = entry.getValue();
            budget.spend(ENTRY_WORK);
            visit(span.writes(), access, conflict, budget);
            if (access.writes()) {
                visit(span.reads(), access, conflict, budget);
                entry.setValue(new ByteSpan(new Chain(access, span.writes()), span.reads()));
            } else {
                entry.setValue(new ByteSpan(span.writes(), new Chain(access, span.reads())));
            }
        }
        // A read of the same lane could be hoisted above this write, and so meet the earlier accesses after all.
        boolean hides = !(access.step() instanceof LaneStep.Touch touch) || touch.hoistedTo == null;
        if (access.writes() && access.rows() == 1 && hides) {
            touched.clear();
            spans.put(access.start(), new ByteSpan(new Chain(access, null), null));
        }
    }

    private void split(long at, WorkBudget budget) {
        Map.Entry<Long, ByteSpan> span = Objects.requireNonNull(spans.floorEntry(at));
        if (span.getKey() != at) {
            budget.spend(ENTRY_WORK);
            spans.put(at, span.getValue());
        }
    }

    private static void visit(
            @Nullable Chain earlier, MemoryAccess access, Consumer<MemoryAccess> conflict, WorkBudget budget) {
        for (Chain link = earlier; link != null; link = link.rest()) {
            budget.spend(4);
            if (link.access().conflicts(access)) {
                conflict.accept(link.access());
            }
        }
    }
}
