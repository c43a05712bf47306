package io.fabrictwin.sim.check.explain;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks the steps of a long counterexample that bear on it: those on the culprits' buffer, and those between their lanes. */
final class Relevance {
    private final Set<UnrolledPlan.Region> regions;
    private final Set<Flag> flags = new HashSet<>();
    private final Set<Integer> ranks;
    private final Op op = new Op();

    Relevance(Set<UnrolledLane> cast, List<LaneStep> culprits, List<MemoryAccess> accesses) {
        regions = accesses.stream().map(MemoryAccess::region).collect(Collectors.toSet());
        ranks = cast.stream().map(lane -> lane.rank).collect(Collectors.toSet());
        for (UnrolledLane lane : cast) {
            for (LaneStep step : lane.steps) {
                if (step instanceof LaneStep.Wait wait) {
                    Arrays.stream(wait.flags)
                            .filter(flag -> culprits.contains(wait)
                                    || flag.sources.stream()
                                            .anyMatch(source -> source.lane() != lane && cast.contains(source.lane())))
                            .forEach(flags::add);
                }
            }
        }
    }

    boolean includes(LaneStep step) {
        if (step instanceof LaneStep.Wait wait) {
            return Arrays.stream(wait.flags).anyMatch(flags::contains);
        }
        if (step instanceof LaneStep.Notify notify) {
            return Arrays.stream(notify.flags).anyMatch(flags::contains);
        }
        if (step instanceof PostedWqe post) {
            return ranks.contains(post.peer) || touchesBuffer(step);
        }
        return !(step instanceof LaneStep.Touch) || touchesBuffer(step);
    }

    private boolean touchesBuffer(LaneStep step) {
        return MemoryAccess.of(step, op).stream().anyMatch(access -> regions.contains(access.region()));
    }
}
