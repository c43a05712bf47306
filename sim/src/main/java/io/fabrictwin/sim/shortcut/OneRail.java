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
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.sim.fold.Rails;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The short cut {@value #NAME}, for one large call whose rails all do the same, with every node's GPUs turned round. Only the
 * first rail's work is run, on links that are turned likewise, so that it meets itself wherever it would meet the others'.
 *
 * <p>In an all-reduce by trees, that work is the first rail's two trees. A rank's kernel then ends too soon, so no other call
 * may follow. In an all-to-all it is all that each node's first GPU does. Either way, only the order of ties is lost.
 */
final class OneRail {
    static final String NAME = "one-rail";

    private OneRail() {}

    /** @param hashesAverageOut whether one rail's hashed uplinks are a fair sample of all */
    static Rails of(Plan plan, List<LibraryProgram> programs, boolean hashesAverageOut) {
        if (!railsAreAlike(plan, hashesAverageOut) || !isOneCallOfAll(plan, programs)) {
            return Rails.ALL;
        }
        LibraryProgram program = programs.get(0);
        CallSchedule schedule = program.schedule(program.calls().get(0));
        int gpus = plan.cluster().gpusPerNode();
        if (schedule instanceof TreeSchedule
                && program.channelSets().stream().allMatch(channels -> dealtEvenly(channels, gpus))) {
            return new Rails(gpus, 1);
        }
        // A slot's place depends on the round alone, so a message can land at its receiver's stand-in.
        boolean slotted = schedule instanceof AllToAllSchedule all
                && all.networkRounds()
                        .filter(rounds -> rounds.geometry().hasCredits())
                        .isPresent();
        return slotted ? new Rails(gpus, gpus) : Rails.ALL;
    }

    private static boolean railsAreAlike(Plan plan, boolean hashesAverageOut) {
        Cluster cluster = plan.cluster();
        // Where the rails share their uplinks, one rail's flows would load those less evenly than all do.
        boolean sampled = hashesAverageOut
                && cluster.faults().isEmpty()
                && cluster.network().topology().hasRails();
        return cluster.nodes() > 1
                && cluster.gpusPerNode() > 1
                && cluster.gpusPerNic() == 1
                && cluster.gpusPerDomain() == cluster.gpusPerNode()
                && !cluster.gpu().shared()
                && cluster.network().leavesPerPod() == 0
                && cluster.network().queues() == Network.Queues.NONE
                && plan.noise().stragglerRank() < 0
                && (sampled || plan.fabric().asymmetry().isEmpty());
    }

    private static boolean isOneCallOfAll(Plan plan, List<LibraryProgram> programs) {
        if (plan.jobs().size() != 1
                || programs.size() != 1
                || programs.get(0).calls().size() != 1) {
            return false;
        }
        LibraryProgram program = programs.get(0);
        LibraryCall call = program.calls().get(0);
        return call.groups().size() == plan.ranks()
                && IntStream.range(0, plan.ranks())
                        .allMatch(rank -> call.groups().indexOf(rank) == rank && hasOneCallAlone(plan, program, rank));
    }

    /** Whether each tree has as many channels as the first rail's tree of its kind. */
    private static boolean dealtEvenly(ChannelSet channels, int rails) {
        int[] ofWay = new int[2 * rails];
        IntStream.range(0, channels.size()).forEach(channel -> ofWay[channels.way(channel)]++);
        return IntStream.range(0, ofWay.length).allMatch(way -> ofWay[way] == ofWay[way - way % rails]);
    }

    /** Beside the call there may only be ops that move nothing, such as the host's overhead. */
    private static boolean hasOneCallAlone(Plan plan, LibraryProgram program, int rank) {
        List<StreamOp> ops = program.ops(rank);
        return plan.lanesByRank().apply(rank).isEmpty()
                && ops.stream().filter(StreamOp.Launch.class::isInstance).count() == 1
                && ops.get(0) instanceof StreamOp.Launch
                && ops.stream().skip(1).allMatch(op -> op instanceof StreamOp.Ops own && movesNothing(own.script()));
    }

    private static boolean movesNothing(Script script) {
        Op op = new Op();
        return LongStream.range(0, script.size()).allMatch(index -> {
            script.op(index, op);
            return op.kind() == OpKind.ROUND || op.kind() == OpKind.COMPUTE;
        });
    }
}
