package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Lowers tags to flags, so that no engine needs to know what a buffer holds.
 *
 * <p>A buffer that is polled is cut into cells wherever a tagged write or a poll begins or ends, and each cell has a flag. A
 * write stores its tag, or 0, in each cell that it touches. A poll waits for each of its cells, and reads it.
 */
final class TagCells {
    /** @param edges the first byte of each cell, and then the buffer's size */
    private record CellTable(int firstFlag, long[] edges) {
        int at(long offset) {
            int found = Arrays.binarySearch(edges, offset);
            return found >= 0 ? found : -found - 2;
        }
    }

    private final Map<Integer, TreeSet<Long>> cuts = new HashMap<>();
    private final Set<Integer> polled = new HashSet<>();
    private final Map<Integer, CellTable> cells = new HashMap<>();
    private int cutCount;

    private static Range tagged(Op op) {
        return op.kind() == OpKind.READ ? op.source() : op.target();
    }

    /** Hears of an op with a tag, before {@link #declare}. */
    void survey(Op op) {
        Range range = tagged(op);
        TreeSet<Long> edges = cuts.computeIfAbsent(range.buffer(), buffer -> new TreeSet<>());
        cutCount += (edges.add(range.offset()) ? 1 : 0) + (edges.add(range.offset() + range.bytes()) ? 1 : 0);
        if (cutCount > ArrayShape.MOST_ELEMENTS) {
            throw new IllegalArgumentException("tags begin or end at more than the limit of "
                    + Numbers.grouped(ArrayShape.MOST_ELEMENTS) + " places; tag fewer, larger pieces");
        }
        if (op.kind() == OpKind.READ) {
            polled.add(range.buffer());
        }
    }

    void declare(PlanBuilder plan, Names.BufferArray array) {
        for (int place = 0; place < array.shape().size(); place++) {
            int buffer = array.first() + place;
            TreeSet<Long> cut = cuts.get(buffer);
            if (cut != null && polled.contains(buffer)) {
                cut.add(0L);
                cut.add(array.bytes());
                long[] edges = cut.stream().mapToLong(Long::longValue).toArray();
                String name = "the tag of " + array.shape().element(place);
                int first = plan.flags(
                        edges.length - 1,
                        cell -> name + (edges.length == 2 ? "" : "[" + edges[cell] + ".." + edges[cell + 1] + ")"));
                cells.put(buffer, new CellTable(first, edges));
            }
        }
    }

    /** How many ops this one becomes; 0 if it has nothing to do with tags. */
    int parts(Op op, boolean hasTag) {
        Range range = tagged(op);
        CellTable own = cells.get(range.buffer());
        if (own == null || op.kind() == OpKind.FREE || (op.kind() == OpKind.READ && !hasTag)) {
            return 0;
        }
        int count = own.at(range.offset() + range.bytes() - 1) - own.at(range.offset()) + 1;
        return switch (op.kind()) {
            case PUT -> count + (hasTail(op, count) ? 1 : 0);
            case GET ->
                throw new IllegalArgumentException(
                        "a get cannot write into a buffer that is polled, since it brings no tag; use another buffer");
            default -> 2 * count;
        };
    }

    /** A put has one signal and counts once, so what its pieces cannot carry follows them in a put of its own. */
    private static boolean hasTail(Op put, int count) {
        return put.signal() != Op.NONE || (put.counter() != Op.NONE && count > 1);
    }

    /** Turns the op into one of its {@link #parts}. */
    void lower(Op op, long tag, int part) {
        Range range = tagged(op);
        CellTable own = Objects.requireNonNull(cells.get(range.buffer()));
        int first = own.at(range.offset());
        int count = own.at(range.offset() + range.bytes() - 1) - first + 1;
        boolean put = op.kind() == OpKind.PUT;
        if (put && part == count) {
            op.heldBack(true).from(0, Op.NONE, 0, 0).into(0, Op.NONE, 0, 0);
            return;
        }
        int cell = first + (put ? part : part / 2);
        int flag = own.firstFlag() + cell;
        long start = Math.max(range.offset(), own.edges()[cell]);
        long bytes = Math.min(range.offset() + range.bytes(), own.edges()[cell + 1]) - start;
        if (put) {
            Range source = op.source();
            boolean tail = hasTail(op, count);
            source.set(source.rank(), source.buffer(), source.offset() + start - range.offset(), bytes);
            op.signal(flag).tag(tag).counter(tail ? Op.NONE : op.counter()).aggregate(op.isAggregate() && !tail);
        }
        range.set(range.rank(), range.buffer(), start, bytes);
        if (op.kind() == OpKind.WRITE && part % 2 == 1) {
            op.notify(range.rank(), flag).tag(tag);
        } else if (op.kind() == OpKind.READ && part % 2 == 0) {
            boolean relaxed = op.isRelaxed();
            op.await(flag, 0).total(tag).exact(true).relaxed(relaxed);
        }
    }
}
