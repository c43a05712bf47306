package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.program.Instruction;
import java.util.List;

/**
 * What twin::Executor::measure wrote.
 *
 * @param marks every slot's nanoseconds, for one timed run after another
 * @param doorbells in one run
 * @param peakAllocated the most by which allocations exceeded frees
 * @param unrung the WQEs left waiting in each send queue
 */
record RankReport(
        boolean finished,
        long[] marks,
        long doorbells,
        long peakAllocated,
        long checkedBytes,
        Wrong wrong,
        List<Stuck> stuck,
        List<Long> unrung) {
    /** @param lane with {@code op}, where the first was found; -1 for the check after a run */
    record Wrong(long bytes, long place, int lane, long op) {}

    /** @param value of the flag that it waits for, if it does */
    record Stuck(int lane, long op, Instruction.Kind kind, long value) {}

    static RankReport read(Reply in) {
        return new RankReport(
                in.flag(),
                in.words(),
                in.word(),
                in.word(),
                in.word(),
                new Wrong(in.word(), in.word(), in.integer(), in.word()),
                in.list(lane ->
                        new Stuck(lane.integer(), lane.word(), Instruction.Kind.values()[lane.integer()], lane.word())),
                in.list(Reply::word));
    }
}
