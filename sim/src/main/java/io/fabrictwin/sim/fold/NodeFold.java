package io.fabrictwin.sim.fold;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Plan;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The nodes that stand for all the others. What they send to another node arrives at its image, and so takes the
 * place of what the rest of the cluster would have sent there.
 *
 * @param ranks how many ranks are simulated, from rank 0
 * @param copies how often they repeat round the cluster
 * @param firstUplink the first resource that belongs to no node
 * @param obstacle why every node is simulated; empty if that is not so
 */
public record NodeFold(int ranks, int copies, int firstUplink, String obstacle, Rails rails) {
    public static final String UNLIKE_WORK = "they do different work, as in a tree or from a root";

    private static final int RANKS_FOR_JITTER = 64;
    private static final int RANKS_FOR_HASHES = 128;

    public static NodeFold none(Plan plan, String obstacle) {
        return new NodeFold(plan.ranks(), 1, 0, obstacle, Rails.ALL);
    }

    /** The same nodes, for a plan that has the lanes of only some rails. */
    public NodeFold on(Rails simulated) {
        return new NodeFold(ranks, copies, firstUplink, obstacle, simulated);
    }

    /** Folds onto the fewest nodes after which both the jobs and the leaves repeat. */
    public static NodeFold of(Plan plan, Fabric fabric) {
        return plan.noise().jitter() > 0 && plan.cluster().nodes() > 1
                ? none(plan, "there is jitter (workload.jitter)")
                : onto(plan, fabric, 1, fabric.asymmetry());
    }

    /**
     * Folds in spite of jitter, and of hashing if it may, onto enough nodes that their luck is a fair sample of everyone's.
     * That luck then repeats round the cluster, so this is not exact.
     */
    public static NodeFold sampling(Plan plan, Fabric fabric, boolean ofHashes, Rails rails) {
        return ofHashes
                        && plan.cluster().faults().isEmpty()
                        && fabric.asymmetry().isPresent()
                ? onto(plan, fabric, RANKS_FOR_HASHES * rails.gpusAlike(), Optional.empty())
                : onto(plan, fabric, RANKS_FOR_JITTER * rails.gpusAlike(), fabric.asymmetry());
    }

    private static NodeFold onto(Plan plan, Fabric fabric, int leastRanks, Optional<String> unlikeHardware) {
        Cluster cluster = plan.cluster();
        Optional<String> obstacle = obstacle(plan).or(() -> unlikeHardware);
        if (cluster.nodes() == 1 || obstacle.isPresent()) {
            return none(plan, cluster.nodes() == 1 ? "" : obstacle.orElseThrow());
        }
        int firstUplink = cluster.nodes() * fabric.perNode();
        int nodes = fabric.period();
        if (cluster.nodes() % nodes != 0) {
            return none(plan, "the last leaf is not full (cluster.network.nodes_per_leaf)");
        }
        nodes = commonMultiple(nodes, cluster.interconnect().nodesPerDomain());
        for (Job job : plan.jobs()) {
            nodes = commonMultiple(nodes, job.symmetry().period());
        }
        int period = nodes;
        while (nodes < cluster.nodes()
                && (nodes * cluster.gpusPerNode() < leastRanks || cluster.nodes() % nodes != 0)) {
            nodes += period;
        }
        int ranks = nodes * cluster.gpusPerNode();
        return cluster.nodes() % nodes == 0 && buffersRepeat(plan, ranks)
                ? new NodeFold(ranks, cluster.nodes() / nodes, firstUplink, "", Rails.ALL)
                : none(plan, UNLIKE_WORK);
    }

    private static int commonMultiple(int step, int period) {
        int multiple = step;
        while (multiple % period != 0) {
            multiple += step;
        }
        return multiple;
    }

    private static Optional<String> obstacle(Plan plan) {
        if (plan.noise().stragglerRank() >= 0) {
            return Optional.of("rank " + plan.noise().stragglerRank() + " straggles (workload.straggler)");
        }
        if (plan.jobs().stream().anyMatch(job -> job.symmetry().period() == 0)) {
            return Optional.of(UNLIKE_WORK);
        }
        return Optional.empty();
    }

    private static boolean buffersRepeat(Plan plan, int ranks) {
        return plan.buffers().stream().allMatch(buffer -> IntStream.range(ranks, plan.ranks())
                .allMatch(rank -> buffer.bytes(rank) == buffer.bytes(rank % ranks)));
    }

    /** The same GPU of the simulated node that stands for this rank's. */
    public int image(int rank) {
        return rank < ranks ? rank : rank % ranks;
    }

    /** The rank whose lanes and flags stand for this one's. */
    public int standIn(int rank) {
        int image = image(rank);
        return rails.gpusAlike() == 1 ? image : image - image % rails.gpusAlike();
    }

    /** Whether some ranks' lanes are left to others. */
    public boolean leavesOutRanks() {
        return copies > 1 || rails.gpusAlike() > 1;
    }

    /** How many resources the simulated nodes and leaves have. */
    public int resources(Fabric fabric) {
        return fabric.size() / copies;
    }

    /** The place among those of the one that stands for this resource. The nodes' own keep their ids. */
    public int slot(Fabric fabric, int resource) {
        int id = rails.count() == 1 ? resource : fabric.onFirstRail(resource);
        if (copies == 1) {
            return id;
        }
        int ofNodes = firstUplink / copies;
        return id < firstUplink ? id % ofNodes : ofNodes + (id - firstUplink) % (resources(fabric) - ofNodes);
    }

    /** How many times over a resource carries what the simulated rail puts on it. */
    public int sharers(Fabric fabric, int resource) {
        return rails.count() > 1 && fabric.isSharedByRails(resource) ? rails.count() : 1;
    }

    /** The rank that does to {@code peer}'s image what {@code rank} does to {@code peer}. */
    public int mirror(int rank, int peer) {
        return Math.floorMod(rank - (peer - image(peer)), ranks * copies);
    }
}
