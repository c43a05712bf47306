package io.fabrictwin.sim.lane;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import java.util.function.IntFunction;

/**
 * Which lane of a simulation a {@link LaneRun} is.
 *
 * @param number its place among all lanes
 * @param weight how many alike lanes it stands for
 * @param script the lane's own, for this one reader
 * @param reusesTurns whether it may read identical turns only once
 * @param calls the flow of each op that stands for a whole call
 */
public record LanePlace(
        int rank,
        int number,
        int weight,
        Lane lane,
        Script script,
        boolean reusesTurns,
        JoinBarrier barrier,
        IntFunction<CallFlow> calls) {}
