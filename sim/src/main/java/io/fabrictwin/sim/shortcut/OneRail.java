package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.library.LibraryProgram;
import io.fabrictwin.model.library.schedule.AllToAllSchedule;
import io.fabrictwin.model.library.schedule.CallSchedule;
import io.fabrictwin.model.library.schedule.ChannelSet;
import io.fabrictwin.model.library.schedule.TreeSchedule;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.sim.fold.Rails;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The short cut {@value #NAME}, for one large call whose rails all do the same, with every node's GPUs turned round. Only the
 * first rail's work is run, on links that are turned likewise, so that it meets itself wherever it would meet the others'.
 *
 * <p>In an all-reduce by trees, that work is the first rail's two trees. In an all-to-all, and where every group keeps to one
 * rail, it is all that each node's first GPU does. Only the order of ties is lost.
 */
public final class OneRail {
    static final String NAME = "one-rail";

    /** With only the first rail's trees a rank's kernel ends too soon, so nothing may note when it does. */
    private static final Set<OpKind> UNTIMED = Set.of(OpKind.ROUND, OpKind.COMPUTE);

    private static final Set<OpKind> TIMED = Set.of(OpKind.ROUND, OpKind.COMPUTE, OpKind.MILESTONE);

    private OneRail() {}

    /** {@link Rails#ALL} if no rail of the plan can stand for the others. */
    public static Rails of(Plan plan) {
        if (!hasAlikeRails(plan.cluster())
                || plan.noise().stragglerRank() >= 0
                || plan.jobs().size() != 1
                || plan.programs().size() != 1
                || plan.programs().get(0).calls().size() != 1) {
            return Rails.ALL;
        }
        LibraryProgram program = (LibraryProgram) plan.programs().get(0);
        LibraryCall call = program.calls().get(0);
        CallSchedule schedule = program.schedule(call);
        int gpus = plan.cluster().gpusPerNode();
        boolean hashed = plan.fabric().asymmetry().isPresent();

        if ((!hashed && keepsToRails(plan, call)) || isAlikeAllToAll(plan, call, schedule, hashed)) {
            return allMakeOneCall(plan, program, TIMED) ? new Rails(gpus, gpus) : Rails.ALL;
        }
        boolean trees = !hashed
                && schedule instanceof TreeSchedule
                && isOfAllRanks(plan, call)
                && program.channelSets().stream().allMatch(channels -> dealtEvenly(channels, gpus));
        return trees && allMakeOneCall(plan, program, UNTIMED) ? new Rails(gpus, 1) : Rails.ALL;
    }

    private static boolean hasAlikeRails(Cluster cluster) {
        return cluster.nodes() > 1
                && cluster.gpusPerNode() > 1
                && cluster.gpusPerNic() == 1
                && cluster.gpusPerDomain() == cluster.gpusPerNode()
                && !cluster.gpu().shared()
                && cluster.faults().isEmpty()
                && cluster.network().leavesPerPod() == 0
                && cluster.network().queues() == Network.Queues.NONE;
    }

    private static boolean keepsToRails(Plan plan, LibraryCall call) {
        return call.counts().isEmpty()
                && call.groups() instanceof RankGroups.Strided groups
                && groups.stride() % plan.cluster().gpusPerNode() == 0;
    }

    /**
     * A slot's place depends on the round alone, so a message can land at its receiver's stand-in. One rail's hashed uplinks
     * are a fair sample if they are its own, and each has many flows.
     */
    private static boolean isAlikeAllToAll(Plan plan, LibraryCall call, CallSchedule schedule, boolean hashed) {
        int leastPeers = hashed ? WholeMessages.MANY_PEERS : 0;
        return schedule instanceof AllToAllSchedule all
                && plan.jobs().get(0).symmetry().period() > 0
                && (!hashed || plan.cluster().network().topology().hasRails())
                && all.networkRounds()
                        .filter(rounds -> rounds.geometry().hasCredits() && rounds.end() - rounds.first() >= leastPeers)
                        .isPresent()
                && isOfAllRanks(plan, call);
    }

    private static boolean isOfAllRanks(Plan plan, LibraryCall call) {
        return call.groups().size() == plan.ranks()
                && IntStream.range(0, plan.ranks())
                        .allMatch(rank -> call.groups().indexOf(rank) == rank);
    }

    /** Whether each tree has as many channels as the first rail's tree of its kind. */
    private static boolean dealtEvenly(ChannelSet channels, int rails) {
        int[] ofWay = new int[2 * rails];
        IntStream.range(0, channels.size()).forEach(channel -> ofWay[channels.way(channel)]++);
        return IntStream.range(0, ofWay.length).allMatch(way -> ofWay[way] == ofWay[way - way % rails]);
    }

    /** After the call there may only be ops of these kinds, such as the host's overhead. */
    private static boolean allMakeOneCall(Plan plan, LibraryProgram program, Set<OpKind> after) {
        return IntStream.range(0, plan.ranks()).allMatch(rank -> {
            List<StreamOp> ops = program.ops(rank);
            return plan.lanesByRank().apply(rank).isEmpty()
                    && !ops.isEmpty()
                    && ops.get(0) instanceof StreamOp.Launch
                    && ops.stream()
                            .skip(1)
                            .allMatch(op -> op instanceof StreamOp.Ops own && hasOnly(after, own.script()));
        });
    }

    private static boolean hasOnly(Set<OpKind> kinds, Script script) {
        Op op = new Op();
        return LongStream.range(0, script.size()).allMatch(index -> {
            script.op(index, op);
            return kinds.contains(op.kind());
        });
    }
}
