package io.fabrictwin.sim.check.unroll;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The bytes that each lane ever reads or writes, to find the lanes that could race at all. */
final class Footprints {
    private record Footprint(long start, long end, boolean writes, int lane) {}

    private static final Comparator<Footprint> BY_START = Comparator.comparingLong(Footprint::start);

    /** By rank and buffer: those of the lane being read, and those of all earlier lanes. */
    private final Map<Long, List<Footprint>> current = new HashMap<>();

    private final Map<Long, List<Footprint>> all = new HashMap<>();

    void add(int rank, int buffer, long start, long end, boolean writes) {
        current.computeIfAbsent(Partition.key(rank, buffer), key -> new ArrayList<>(2))
                .add(new Footprint(start, end, writes, 0));
    }

    /** Gives the bytes added since the last call to this lane, joining those that touch. */
    void endLane(int lane) {
        current.forEach((region, extents) -> {
            extents.sort(Comparator.comparing(Footprint::writes).thenComparing(BY_START));
            List<Footprint> kept = all.computeIfAbsent(region, key -> new ArrayList<>(2));
            for (int next = 0; next < extents.size(); ) {
                Footprint first = extents.get(next);
                long end = first.end();
                for (;
                        next < extents.size()
                                && extents.get(next).writes() == first.writes()
                                && extents.get(next).start() <= end;
                        next++) {
                    end = Math.max(end, extents.get(next).end());
                }
                kept.add(new Footprint(first.start(), end, first.writes(), lane));
            }
        });
        current.clear();
    }

    /** Names enough pairs of lanes to link every two that share a byte which one of them writes, and forgets all. */
    void conflicts(BiConsumer<Integer, Integer> link) {
        all.values().forEach(extents -> sweep(extents, link));
        all.clear();
    }

    private static void sweep(List<Footprint> extents, BiConsumer<Integer, Integer> link) {
        extents.sort(BY_START);
        Footprint write = new Footprint(0, 0, true, 0);
        List<Footprint> reads = new ArrayList<>();
        for (Footprint extent : extents) {
            if (extent.start() < write.end()) {
                link.accept(write.lane(), extent.lane());
            }
            if (!extent.writes()) {
                reads.add(extent);
                continue;
            }
            write = extent.end() > write.end() ? extent : write;
            reads.removeIf(read -> read.end() <= extent.start());
            reads.forEach(read -> link.accept(read.lane(), extent.lane()));
            // They are linked now, so the one that reaches furthest stands for them all.
            reads.sort(Comparator.comparingLong(Footprint::end));
            reads.subList(0, Math.max(0, reads.size() - 1)).clear();
        }
    }
}
