package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.library.LibraryProgram;
import io.fabrictwin.model.library.schedule.ChannelSet;
import io.fabrictwin.model.library.schedule.TreeSchedule;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.StreamOp;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The short cut {@value #NAME}, for one large all-reduce by trees. Its nodes all differ, but its rails do not: each rail's
 * two trees are the first rail's, with every node's GPUs turned round. Only the first rail's are run, on links that are
 * turned likewise, so that they meet themselves wherever they would meet the others.
 *
 * <p>It loses only the order of ties between rails. A rank's kernel ends too soon, so no other call may follow.
 */
final class OneRail {
    static final String NAME = "one-rail";

    private OneRail() {}

    static boolean suits(Plan plan, List<LibraryProgram> programs) {
        Cluster cluster = plan.cluster();
        boolean railsAlike = cluster.nodes() > 1
                && cluster.gpusPerNode() > 1
                && cluster.gpusPerNic() == 1
                && cluster.gpusPerDomain() == cluster.gpusPerNode()
                && !cluster.gpu().shared()
                && cluster.network().leavesPerPod() == 0
                && cluster.network().queues() == Network.Queues.NONE
                && plan.noise().stragglerRank() < 0
                && plan.fabric().asymmetry().isEmpty();
        if (!railsAlike
                || plan.jobs().size() != 1
                || programs.size() != 1
                || programs.get(0).calls().size() != 1) {
            return false;
        }
        LibraryProgram program = programs.get(0);
        LibraryCall call = program.calls().get(0);
        return program.schedule(call) instanceof TreeSchedule
                && call.groups().size() == plan.ranks()
                && program.channelSets().stream().allMatch(channels -> dealtEvenly(channels, cluster.gpusPerNode()))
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
