package io.fabrictwin.sim.check.proof;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.sim.check.machine.Execution;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.machine.Witness;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the accesses once, and tries to bring about each race that happens-before does not rule out: it holds both
 * accesses open, and lets everything else run.
 */
public final class RaceScan {
    /** After so many pairs that one order could not settle, the search takes over. */
    private static final int MOST_DOUBTS = 32;

    private final UnrolledPlan code;
    private final List<Agent> model;
    private final boolean guessed;
    private final boolean confluent;
    private final WorkBudget budget;
    private final Set<List<MemoryAccess>> tried = new HashSet<>();
    private @Nullable Witness race;
    private int doubts;

    /**
     * @param model the execution that the order was read off
     * @param confluent whether no move disables another, so that what one order cannot reach, none can
     */
    public RaceScan(UnrolledPlan code, HappensBefore order, List<Agent> model, boolean confluent, WorkBudget budget) {
        this.model = model;
        guessed = !code.flags.stream().allMatch(Flag::rises);
        this.code = code;
        this.confluent = confluent;
        this.budget = budget;
        Map<UnrolledPlan.Region, AccessHistory> histories = new HashMap<>();
        Map<UnrolledPlan.Region, Boolean> live = new HashMap<>();
        Op op = new Op();
        for (LaneStep step : order.schedule.order) {
            for (MemoryAccess access : MemoryAccess.of(step, op)) {
                UnrolledPlan.Region region = access.region();
                histories
                        .computeIfAbsent(region, key -> new AccessHistory())
                        .add(
                                access,
                                earlier -> {
                                    if (!order.orders(earlier, access)) {
                                        provoke(earlier, access);
                                    }
                                },
                                budget);
                if (!access.allocates()
                        && !live.getOrDefault(
                                region,
                                !code.plan.buffers().get(access.buffer()).dynamic())) {
                    provoke(access);
                }
                if (access.allocates() || access.frees()) {
                    live.put(region, access.allocates());
                }
            }
            if (isOver()) {
                return;
            }
        }
    }

    public Optional<Witness> race() {
        return Optional.ofNullable(race);
    }

    public boolean provesNoRace() {
        return race == null && doubts == 0;
    }

    private boolean isOver() {
        return race != null || doubts >= MOST_DOUBTS;
    }

    private void provoke(MemoryAccess first, MemoryAccess second) {
        if (isOver() || !tried.add(List.of(first, second))) {
            return;
        }
        boolean contend = first.step() instanceof PostedWqe one
                && second.step() instanceof PostedWqe other
                && one.lane != other.lane
                && one.landsInOrderWith(other);
        Execution run = hold(
                first,
                second,
                List.of(),
                contend ? (on, agent, access) -> on.starts(agent, access.step()) : Execution::ends);
        if (race == null && guessed) {
            hold(first, second, model, Execution::ends);
        }
        if (race == null && code.lingers()) {
            hold(first, second, List.of(), Execution::shows);
        }
        if (race == null && (!confluent || run.machine.isUnderWay(second))) {
            doubts++;
        }
    }

    /** Says which moves would close an access. */
    @FunctionalInterface
    private interface Closing {
        boolean test(Execution run, Agent agent, MemoryAccess access);
    }

    private Execution hold(MemoryAccess first, MemoryAccess second, List<Agent> lead, Closing closes) {
        Execution run = new Execution(code, budget);
        Predicate<Agent> held = agent -> closes.test(run, agent, first) || closes.test(run, agent, second);
        if (run.follow(lead, () -> run.machine.collide(first, second), held)) {
            race = run.witness(first, second);
        }
        return run;
    }

    private void provoke(MemoryAccess dangling) {
        if (isOver()) {
            return;
        }
        Execution run = new Execution(code, budget);
        if (run.runUntil(() -> run.machine.dangles(dangling), agent -> run.ends(agent, dangling))) {
            race = run.witness(dangling);
        } else {
            doubts++;
        }
    }
}
