package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lanes that only start others and then wait for them to end, as a stream does around one kernel. Such a lane would tie all
 * of a collective's channels into one part, although it orders nothing between them, so it is left out.
 *
 * <p>Its start flags are raised in every order, so a wait for one is no wait. Its end flags get their totals if every part
 * finishes. Both hold only if the other lanes use those flags in no other way, which {@link #hold} says.
 */
final class Launchers {
    private static final int MOST_OPS = 16;

    // By rank and flag.
    private final Map<Long, Long> starts = new HashMap<>();
    private final Map<Long, Long> missingEnds = new HashMap<>();

    private final BitSet lanes = new BitSet();
    private boolean misused;

    static Launchers none() {
        return new Launchers();
    }

    static Launchers among(List<Partition.Member> members) {
        Launchers launchers = new Launchers();
        Op op = new Op();
        for (int lane = 0; lane < members.size(); lane++) {
            Partition.Member member = members.get(lane);
            if (member.ops() <= MOST_OPS && launches(member, op)) {
                launchers.lanes.set(lane);
                launchers.add(member, op);
            }
        }
        launchers.misused = launchers.starts.keySet().stream().anyMatch(launchers.missingEnds::containsKey);
        return launchers;
    }

    private static boolean launches(Partition.Member member, Op op) {
        boolean raised = false;
        boolean waited = false;
        for (long index = 0; index < member.ops(); index++) {
            member.lane().script().op(index, op);
            if (op.kind() == OpKind.NOTIFY && isPlain(op) && op.peer() == member.rank() && !waited) {
                raised = true;
            } else if (op.kind() == OpKind.WAIT && isPlain(op)) {
                waited = true;
            } else if (!List.of(OpKind.SKIP, OpKind.COMPUTE, OpKind.ROUND, OpKind.MILESTONE)
                    .contains(op.kind())) {
                return false;
            }
        }
        return raised && waited;
    }

    private static boolean isPlain(Op op) {
        return op.legs() == 1
                && !op.isStore()
                && !op.isExact()
                && !op.isRelaxed()
                && op.bits() == Long.SIZE
                && op.value() >= 0;
    }

    private void add(Partition.Member member, Op op) {
        Script script = member.lane().script();
        for (long index = 0; index < member.ops(); index++) {
            script.op(index, op);
            if (op.kind() == OpKind.NOTIFY) {
                starts.merge(Partition.key(member.rank(), op.signal()), 1L, Long::sum);
            } else if (op.kind() == OpKind.WAIT) {
                missingEnds.merge(Partition.key(member.rank(), op.signal()), op.value(), Math::max);
            }
        }
    }

    boolean includes(int lane) {
        return lanes.get(lane);
    }

    boolean isStart(int rank, int flag) {
        return !starts.isEmpty() && starts.containsKey(Partition.key(rank, flag));
    }

    /** Whether a launcher raises or awaits the flag. */
    boolean owns(int rank, int flag) {
        return isStart(rank, flag) || (!missingEnds.isEmpty() && missingEnds.containsKey(Partition.key(rank, flag)));
    }

    /** Another lane's op names a flag that a launcher {@link #owns}. */
    void used(int rank, int flag, Op op) {
        long key = Partition.key(rank, flag);
        if (op.kind() == OpKind.WAIT) {
            misused |= !isPlain(op) || op.value() > starts.getOrDefault(key, -1L);
        } else {
            misused |= op.kind() != OpKind.NOTIFY || !isPlain(op) || starts.containsKey(key);
            missingEnds.computeIfPresent(key, (any, missing) -> missing - 1);
        }
    }

    /** Once every other lane has been read. */
    boolean hold() {
        return !misused && missingEnds.values().stream().allMatch(missing -> missing <= 0);
    }
}
