package io.fabrictwin.hardware.program;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Where one rank's buffers lie in its arenas. Only the bytes up to the last that some op touches are allocated. */
public final class ArenaLayout {
    private static final long ALIGNMENT = 256;
    /** GPU drivers export whole pages as a dma-buf. */
    private static final long GPU_PAGE = 2 * Size.MIB;

    private final Map<Integer, Extent> buffers = new TreeMap<>();
    private final NavigableMap<Long, Integer> byPlace = new TreeMap<>();
    private final long[] arenaBytes = new long[2];
    private final long gpuPage;

    /** A byte of a rank's buffer. */
    public record Location(int buffer, long offset) {}

    /** @param symmetric buffers that one op reaches on several ranks, which must lie alike on all, with their most bytes */
    ArenaLayout(Plan plan, int rank, Map<Integer, Long> touched, Map<Integer, Long> symmetric, RunTarget target) {
        gpuPage = target.nic().isPresent() ? GPU_PAGE : 1;
        Map<Integer, Long> rooms = new LinkedHashMap<>(symmetric);
        touched.forEach(rooms::putIfAbsent);
        rooms.forEach((buffer, room) -> {
            int arena =
                    target.gpuMemory() && plan.buffers().get(buffer).memory() == Memory.GPU ? Extent.GPU : Extent.HOST;
            long first = Extent.place(rank, arena, arenaBytes[arena]);
            Long bytes = touched.get(buffer);
            if (bytes != null) {
                buffers.put(buffer, Extent.of(first, bytes));
                byPlace.put(first, buffer);
            }
            arenaBytes[arena] += Sizes.roundUp(room, ALIGNMENT);
        });
    }

    public long hostBytes() {
        return arenaBytes[Extent.HOST];
    }

    public long gpuBytes() {
        return Sizes.roundUp(arenaBytes[Extent.GPU], gpuPage);
    }

    Location locate(long place) {
        Map.Entry<Long, Integer> entry = Objects.requireNonNull(byPlace.floorEntry(place));
        return new Location(entry.getValue(), place - entry.getKey());
    }

    /** By index; a buffer that nothing touches is absent. */
    Map<Integer, Extent> buffers() {
        return buffers;
    }

    Extent extent(Range range, int leg) {
        long first = Objects.requireNonNull(buffers.get(range.buffer())).first() + range.offset(leg);
        boolean packed = range.rows() == 1 || range.stride() == range.rowBytes();
        return packed
                ? Extent.of(first, range.bytes())
                : new Extent(first, range.rowBytes(), range.rows(), range.stride());
    }
}
