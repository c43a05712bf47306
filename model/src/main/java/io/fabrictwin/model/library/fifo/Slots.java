package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.function.IntPredicate;

/**
 * A buffer with one connection's slots after another's. It grows to fit the calls that are declared, so offsets hold only
 * once the plan is built.
 */
public final class Slots {
    private final int buffer;

    /** Without credits, successive calls take two halves in turn. */
    private final int halves;

    private long connections;
    private long room;

    /** @param reused whether a connection without credits may carry more than one call */
    public Slots(PlanBuilder plan, String name, Memory memory, IntPredicate members, boolean reused) {
        halves = reused ? 2 : 1;
        buffer = plan.buffer(
                new Buffer(name, memory, rank -> members.test(rank) ? connections * room * halves : 0, false));
    }

    public void reserve(long count, Geometry geometry, long slices) {
        connections = Math.max(connections, count);
        room = Math.max(room, Sizes.roundUp(geometry.room(slices), (long) Geometry.SLOTS * Geometry.PACK));
    }

    int buffer() {
        return buffer;
    }

    /** Where a slice lies, in the call that starts at {@code start}. */
    long offset(int connection, Counters.Position start, Geometry geometry, long slice) {
        int depth = geometry.depth();
        assert Integer.bitCount(depth) <= 1 : "slots divide evenly";
        return depth > 0
                ? connection * room * halves + ((start.slices() + slice) & (depth - 1)) * (room / depth)
                : ((long) connection * halves + start.calls() % halves) * room
                        + slice * Sizes.roundUp(geometry.sliceBytes(), Geometry.PACK);
    }
}
