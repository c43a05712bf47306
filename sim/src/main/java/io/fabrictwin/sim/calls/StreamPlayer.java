package io.fabrictwin.sim.calls;

import io.fabrictwin.model.plan.StreamOp;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** One stream in a {@link StreamReplay}. It has {@code begun} if its first op is under way. */
final class StreamPlayer {
    final RankPlayer rank;
    final Deque<StreamOp> ops = new ArrayDeque<>();
    final List<RunningCall> moving = new ArrayList<>(2);
    boolean begun;
    long events;
    int rounds;
    int unfinishedCalls;
    double start;
    double remaining;

    StreamPlayer(RankPlayer rank) {
        this.rank = rank;
    }

    boolean isComputing() {
        return begun && ops.peek() instanceof StreamOp.Compute;
    }

    boolean isSpendingTime() {
        return begun && !(ops.peek() instanceof StreamOp.Launch);
    }

    double rate() {
        return isComputing() ? rank.computeRate : 1;
    }
}
