package io.fabrictwin.sim.check.proof;

import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.UnrolledQueue;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One order of the lanes' steps in a simpler machine, where queues never fill and every wait is for a number of raises.
 * Those only grow, so every order reaches the same steps.
 */
public final class LaneSchedule {
    /** The steps that were reached, in an order that respects every wait. */
    public final List<LaneStep> order = new ArrayList<>();

    private final UnrolledPlan code;
    private final FlagHistory history;
    private final BiConsumer<LaneStep, Consumer<PostedWqe>> lands;
    private final int[] positions;
    private final int[] legs;
    private final int[] raises;
    private final Map<Flag, List<UnrolledLane>> waiting = new HashMap<>();
    private final ArrayDeque<UnrolledLane> ready;

    /** @param lands names the WQEs that land once a step is done */
    private LaneSchedule(
            UnrolledPlan code,
            FlagHistory history,
            BiConsumer<LaneStep, Consumer<PostedWqe>> lands,
            WorkBudget budget) {
        this.code = code;
        this.history = history;
        this.lands = lands;
        positions = new int[code.lanes.size()];
        legs = new int[code.lanes.size()];
        raises = new int[code.flags.size()];
        ready = new ArrayDeque<>(code.lanes);
        while (!ready.isEmpty()) {
            run(ready.remove(), budget);
        }
    }

    /** Every WQE lands as it is posted, so no real order gets further than this. */
    static LaneSchedule hopeful(UnrolledPlan code, FlagHistory history, WorkBudget budget) {
        return new LaneSchedule(
                code,
                history,
                (step, land) -> {
                    if (step instanceof PostedWqe post) {
                        land.accept(post);
                    }
                },
                budget);
    }

    /** A WQE lands only once it is sure to be rung, so every real order gets this far, unless a queue jams. */
    public static LaneSchedule wary(UnrolledPlan code, FlagHistory history, LaneClocks clocks, WorkBudget budget) {
        SureDoorbells doorbells = new SureDoorbells(clocks, budget);
        Set<UnrolledQueue> filled = code.queues.stream()
                .filter(queue -> queue.fillsEveryBatch(budget))
                .collect(Collectors.toSet());
        return new LaneSchedule(
                code,
                history,
                (step, land) -> {
                    if (step instanceof PostedWqe post && filled.contains(post.queue)) {
                        land.accept(post);
                    } else {
                        doorbells.ring(step, land);
                    }
                },
                budget);
    }

    public boolean finishes() {
        return order.size() == code.steps.size();
    }

    public boolean reaches(LaneStep step) {
        return positions[step.lane.id] > step.at;
    }

    private void run(UnrolledLane lane, WorkBudget budget) {
        for (; positions[lane.id] < lane.steps.size(); positions[lane.id]++) {
            LaneStep step = lane.steps.get(positions[lane.id]);
            budget.spend(2);
            if (step instanceof LaneStep.Wait wait && !passes(wait)) {
                return;
            }
            order.add(step);
            if (step instanceof LaneStep.Notify notify) {
                Arrays.stream(notify.flags).forEach(flag -> raise(flag, budget));
            }
            lands.accept(step, post -> {
                raise(post.signal, budget);
                raise(post.counter, budget);
            });
        }
    }

    private boolean passes(LaneStep.Wait wait) {
        int lane = wait.lane.id;
        for (; legs[lane] < wait.flags.length; legs[lane]++) {
            if (!isMet(wait)) {
                waiting.computeIfAbsent(wait.flags[legs[lane]], flag -> new ArrayList<>())
                        .add(wait.lane);
                return false;
            }
        }
        legs[lane] = 0;
        return true;
    }

    private boolean isMet(LaneStep.Wait wait) {
        int leg = legs[wait.lane.id];
        return raises[wait.flags[leg].id] >= history.raises(wait, leg);
    }

    private void raise(@Nullable Flag flag, WorkBudget budget) {
        if (flag == null) {
            return;
        }
        raises[flag.id]++;
        List<UnrolledLane> waiters = waiting.get(flag);
        if (waiters != null) {
            budget.spend(waiters.size());
            waiters.removeIf(lane -> isMet((LaneStep.Wait) lane.steps.get(positions[lane.id])) && ready.add(lane));
        }
    }
}
