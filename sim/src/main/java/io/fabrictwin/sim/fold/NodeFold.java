package io.fabrictwin.sim.fold;

import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.plan.Plan;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The nodes that stand for all the others. What they send to another node arrives at its stand-in, and so takes the
 * place of what the rest of the cluster would have sent there.
 *
 * @param ranks how many ranks are simulated, from rank 0
 * @param copies how often they repeat round the cluster
 * @param obstacle why every node is simulated; empty if that is not so
 */
public record NodeFold(int ranks, int copies, String obstacle) {
    public static NodeFold none(Plan plan, String obstacle) {
        return new NodeFold(plan.ranks(), 1, obstacle);
    }

    public static NodeFold of(Plan plan, Fabric fabric) {
        int ranks = plan.cluster().gpusPerNode();
        return obstacle(plan, fabric, ranks)
                .map(obstacle -> none(plan, obstacle))
                .orElseGet(() -> new NodeFold(ranks, plan.ranks() / ranks, ""));
    }

    private static Optional<String> obstacle(Plan plan, Fabric fabric, int ranks) {
        if (plan.noise().jitter() > 0) {
            return Optional.of("there is jitter");
        }
        if (plan.noise().stragglerRank() >= 0) {
            return Optional.of("rank " + plan.noise().stragglerRank() + " straggles");
        }
        if (!plan.jobs().stream().allMatch(job -> job.symmetry().nodes()) || !buffersRepeat(plan, ranks)) {
            return Optional.of("the nodes do different work, as in a tree or from a root");
        }
        return fabric.asymmetry();
    }

    private static boolean buffersRepeat(Plan plan, int ranks) {
        return plan.buffers().stream().allMatch(buffer -> IntStream.range(ranks, plan.ranks())
                .allMatch(rank -> buffer.bytes(rank) == buffer.bytes(rank % ranks)));
    }

    /** The simulated rank that stands for this one. */
    public int standIn(int rank) {
        return rank < ranks ? rank : rank % ranks;
    }

    public int standIn(Fabric fabric, int resource) {
        return copies == 1 ? resource : resource % fabric.perNode();
    }

    /** The rank that does to {@code peer}'s stand-in what {@code rank} does to {@code peer}. */
    public int mirror(int rank, int peer) {
        return Math.floorMod(rank - (peer - standIn(peer)), ranks * copies);
    }
}
