package io.fabrictwin.sim.steady;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.SteadyStretch;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.sim.lane.LaneRun;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.state.RankFlag;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What one turn of a lane's steady stretch does to flags. It is read from the last turns, since a first few may wait for
 * credits that a connection starts with.
 *
 * @param raised by how much each flag grows through the turn's notifies, signals and counters
 * @param awaited by how much the total that the lane waits for grows in each turn
 */
record TurnSummary(Map<RankFlag, Long> raised, Map<RankFlag, Long> awaited) {
    /** Empty if the turn has an op whose effect does not simply add up, such as a join or a store to a flag. */
    static Optional<TurnSummary> of(ClusterState state, LaneRun lane, SteadyStretch stretch) {
        TurnSummary turn = new TurnSummary(new LinkedHashMap<>(), new LinkedHashMap<>());
        Script earlier = lane.lane.script().cursor();
        Op op = new Op();
        Op before = new Op();
        for (long index = stretch.end() - stretch.opsPerTurn(); index < stretch.end(); index++) {
            lane.script.op(index, op);
            earlier.op(index - stretch.opsPerTurn(), before);
            if (op.kind() != before.kind() || op.peer() != before.peer() || op.signal() != before.signal()) {
                throw new IllegalStateException(Explanations.actor(lane.rank, lane.lane)
                        + " promises steady turns, but op " + index + " is unlike the one a turn before");
            }
            if (!turn.add(state, lane.rank, op, op.value() - before.value())) {
                return Optional.empty();
            }
        }
        return Optional.of(turn);
    }

    private boolean add(ClusterState state, int rank, Op op, long growth) {
        long amount = Math.max(1, op.repeats());
        switch (op.kind()) {
            case PUT, GET -> {
                if (op.signal() != Op.NONE) {
                    raised.merge(state.flag(state.fold.standIn(op.peer()), op.signal()), amount, Long::sum);
                }
                if (op.counter() != Op.NONE) {
                    raised.merge(state.flag(rank, op.counter()), amount, Long::sum);
                }
                return !op.isStore();
            }
            case NOTIFY -> {
                for (int leg = 0; leg < op.legs(); leg++) {
                    raised.merge(state.flag(state.fold.standIn(op.peer() + leg), op.signal()), amount, Long::sum);
                }
                return !op.isStore();
            }
            case WAIT -> {
                for (int leg = 0; leg < op.legs() && growth != 0; leg++) {
                    if (awaited.computeIfAbsent(state.flag(rank, op.signal() + leg), flag -> growth) != growth) {
                        return false;
                    }
                }
                return !op.isExact() && op.bits() == Long.SIZE;
            }
            case ALLOC, FREE, JOIN, ROUND, MILESTONE -> {
                return false;
            }
            default -> {
                return true;
            }
        }
    }
}
