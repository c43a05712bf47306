package io.fabrictwin.hardware.method;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.program.Structs;
import io.fabrictwin.hardware.program.Structs.CheckTotals;
import io.fabrictwin.hardware.program.Structs.StuckLane;
import java.util.List;

/**
 * twin::RankReport of program/report.h.
 *
 * @param marks every slot's nanoseconds, for one timed run after another
 * @param doorbells in one run
 * @param threads the most in a block; 0 on the host
 * @param unrung the WQEs left waiting in each send queue
 */
public record RankReport(
        boolean finished,
        long[] marks,
        long doorbells,
        int threads,
        CheckTotals checks,
        List<StuckLane> stuck,
        List<Long> unrung) {
    public static RankReport read(Reply in) {
        return new RankReport(
                in.flag(),
                in.words(),
                in.word(),
                in.integer(),
                Structs.read(CheckTotals.class, in),
                in.list(lane -> Structs.read(StuckLane.class, lane)),
                in.list(Reply::word));
    }
}
