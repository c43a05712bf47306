package io.fabrictwin.hardware.program;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The first rounds of a plan that is too long for one graph of kernels. Replaying them times as many as it has.
 *
 * @param kept of {@code all}; both are 0 if the plan runs whole
 */
public record LeadingRounds(int kept, int all) {
    public static final LeadingRounds WHOLE = new LeadingRounds(0, 0);

    /** Fewer could miss a race between rounds. */
    private static final int LEAST = 4;

    /** So that a replay's instructions stay in the GPU's cache, as a hand-written kernel's code does. */
    private static final long OPS = 100_000;

    private static final long KERNELS = 1500;

    /** As many as suit one graph. */
    public static LeadingRounds of(Plan plan) {
        List<Lane> lanes = IntStream.range(0, plan.ranks())
                .mapToObj(plan::lanes)
                .flatMap(List::stream)
                .toList();
        if (plan.jobs().size() > 1 || lanes.isEmpty()) {
            return WHOLE;
        }
        Script first = lanes.get(0).script();
        Budget.checkLane(first.size());
        long rounds = count(first, OpKind.ROUND);
        if (rounds <= LEAST || lanes.stream().anyMatch(lane -> endOf(lane.script(), LEAST + 1) < 0)) {
            return WHOLE;
        }
        double ops = lanes.stream().mapToDouble(lane -> lane.script().size()).sum();
        double share = Math.max(ops / OPS, (double) count(first, OpKind.JOIN) / KERNELS);
        return share <= 1 ? WHOLE : new LeadingRounds((int) Math.max(LEAST, rounds / share), (int) rounds);
    }

    /** As few as show every kind of kernel. */
    public LeadingRounds fewest() {
        return kept == 0 ? this : new LeadingRounds(LEAST, all);
    }

    Lane cut(Lane lane) {
        long end = kept == 0 ? -1 : endOf(lane.script(), kept);
        return end < 0 ? lane : lane.withScript(new Prefix(lane.script(), end));
    }

    private static long count(Script script, OpKind kind) {
        Script cursor = script.cursor();
        Op op = new Op();
        long found = 0;
        for (long index = 0; index < script.size(); index++) {
            cursor.op(index, op);
            found += op.kind() == kind ? 1 : 0;
        }
        return found;
    }

    /** The index after a round's mark, or -1 if there are not so many. */
    private static long endOf(Script script, int round) {
        Script cursor = script.cursor();
        Op op = new Op();
        int passed = 0;
        for (long index = 0; index < script.size(); index++) {
            cursor.op(index, op);
            if (op.kind() == OpKind.ROUND && ++passed == round) {
                return index + 1;
            }
        }
        return -1;
    }

    private record Prefix(Script whole, long size) implements Script {
        @Override
        public void op(long index, Op op) {
            whole.op(index, op);
        }

        @Override
        public Script cursor() {
            return new Prefix(whole.cursor(), size);
        }

        @Override
        public String origin(long index) {
            return whole.origin(index);
        }
    }
}
