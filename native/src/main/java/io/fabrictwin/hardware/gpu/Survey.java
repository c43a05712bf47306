package io.fabrictwin.hardware.gpu;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** What a plan's first rounds hold: enough to refuse what GPUs cannot run, and to size a program of more rounds. */
final class Survey {
    /** Fewer could miss a race between rounds. */
    private static final int LEAST_ROUNDS = 4;

    private static final long MAX_OPS = 4_000_000;
    private static final long MAX_KERNELS = 20_000;
    private static final long MAX_LANE_OPS = 100_000_000;

    private static final long CHECKED_OPS = 2_000_000;
    private static final long CHECKED_BYTES = 128 * Size.MIB;
    /** So that a replay's instructions stay in the GPU's cache, as a hand-written kernel's code does. */
    private static final long TIMED_OPS = 200_000;

    private static final long GRAPH_KERNELS = 1500;

    private final Plan plan;
    private final Duration timeout;
    private final BitSet sharedBuffers = new BitSet();
    private final Set<Integer> writtenByPeers = new HashSet<>();
    private final int rounds;
    private int ranks;
    private long ops;
    private long kernels;
    private long resultBytes;

    Survey(Plan plan, Duration timeout) {
        this.plan = plan;
        this.timeout = timeout;
        if (plan.buffers().stream().anyMatch(buffer -> buffer.memory() == Memory.HOST)) {
            throw new BadInputException("workload.memory: kernels work on GPU memory; set it to gpu");
        }
        requireWithinTimeout(plan.noise().stragglerDelay(), Noise.STRAGGLER_DELAY.name());
        rounds = plan.jobs().size() > 1
                ? 0
                : IntStream.range(0, Math.min(plan.ranks(), Instruction.MAX_LEGS))
                        .mapToObj(plan::lanes)
                        .flatMap(List::stream)
                        .findFirst()
                        .map(Survey::countRounds)
                        .orElse(0);
        for (int rank = 0; rank < plan.ranks(); rank++) {
            for (Lane lane : plan.lanes(rank)) {
                survey(rank, lane);
            }
        }
    }

    private static int countRounds(Lane lane) {
        requireAtMost(lane.script().size(), MAX_LANE_OPS, "ops in a lane");
        Op op = new Op();
        int marks = 0;
        for (long index = 0; index < lane.script().size(); index++) {
            lane.script().op(index, op);
            marks += op.kind() == OpKind.ROUND ? 1 : 0;
        }
        return marks;
    }

    /** Visits a lane's ops up to the end of a round. A lane that has no more rounds than that is visited to its end. */
    void visit(Lane lane, int upToRound, ObjIntConsumer<Op> visitor) {
        Op op = new Op();
        int marks = 0;
        for (int index = 0; index < lane.script().size() && (marks < upToRound || upToRound >= rounds); index++) {
            lane.script().op(index, op);
            visitor.accept(op, index);
            marks += op.kind() == OpKind.ROUND ? 1 : 0;
        }
    }

    private void survey(int rank, Lane lane) {
        long[] joins = {0};
        visit(lane, LEAST_ROUNDS, (op, index) -> {
            switch (op.kind()) {
                case PUT, GET, FLUSH ->
                    throw new BadInputException(
                            Explanations.actor(rank, lane) + " " + new Explanations(plan).describe(op)
                                    + ", which needs a NIC; run it with --transport efa, verbs, tcp or shm");
                case NOTIFY -> use(op.peer() + op.legs() - 1);
                case READ, WRITE, COPY, REDUCE -> access(rank, op);
                case COMPUTE -> requireWithinTimeout(op.isOverhead() ? 0 : op.value(), "compute");
                case JOIN -> kernels = Math.max(kernels, ++joins[0]);
                default -> {}
            }
            ops += Math.max(1, Math.max(op.source().rows(), op.target().rows()));
            requireAtMost(ops, MAX_OPS, "ops");
            requireAtMost(kernels, MAX_KERNELS, "kernels on a stream");
        });
        use(rank);
    }

    private void access(int rank, Op op) {
        requireAtMost(op.legs(), Instruction.MAX_LEGS, "peers in one op");
        if (op.kind() == OpKind.REDUCE && op.dtype() == Dtype.FP8) {
            throw new BadInputException("workload.dtype: the kernels sum bf16, fp16 and fp32; pick one of those");
        }
        for (Range range : List.of(op.source(), op.target(), op.addend())) {
            if (!range.isEmpty()) {
                use(Math.max(range.rank(), range.rank(op.legs() - 1)));
                if (range.rank() != rank || range.rankStep() != 0) {
                    sharedBuffers.set(range.buffer());
                }
            }
        }
        if (op.target().rank() != rank || op.target().rankStep() != 0) {
            writtenByPeers.add(op.target().buffer());
        }
        resultBytes += Math.max(op.source().bytes(), op.target().bytes())
                * (op.kind() == OpKind.WRITE ? 0 : op.kind() == OpKind.REDUCE ? 1 : op.legs());
    }

    private void use(int rank) {
        if (rank >= Instruction.MAX_LEGS || plan.cluster().nodeOf(rank) > 0) {
            throw new BadInputException("the plan uses rank " + rank + ", and kernels run on up to "
                    + Instruction.MAX_LEGS + " ranks of one node; lower cluster.nodes or cluster.gpus_per_node");
        }
        ranks = Math.max(ranks, rank + 1);
    }

    private void requireWithinTimeout(long picoseconds, String what) {
        if (picoseconds / Time.NS >= timeout.toNanos()) {
            throw new BadInputException(what + ": a pause of " + Time.format((double) picoseconds)
                    + " would look like a hang; shorten it or raise --timeout");
        }
    }

    private static void requireAtMost(long count, long limit, String what) {
        if (count > limit) {
            throw new BadInputException("the plan is past the GPU executor's limit of " + Numbers.grouped(limit) + " "
                    + what + "; make the workload smaller");
        }
    }

    Plan plan() {
        return plan;
    }

    Duration timeout() {
        return timeout;
    }

    int ranks() {
        return ranks;
    }

    /** 0 if the plan can only be run whole. */
    int rounds() {
        return rounds;
    }

    /** Whether a rank touches another's copy of the buffer. */
    boolean isShared(int buffer) {
        return sharedBuffers.get(buffer);
    }

    boolean isWrittenByPeers(int buffer) {
        return writtenByPeers.contains(buffer);
    }

    /** How many leading rounds have their results compared with the reference. */
    int checkedRounds() {
        return roundsWithin(Math.max((double) ops / CHECKED_OPS, (double) resultBytes / CHECKED_BYTES));
    }

    /** How many leading rounds a timed graph holds. */
    int timedRounds() {
        return roundsWithin((double) ops / TIMED_OPS);
    }

    /** @param surveyedShare the share of a budget that the surveyed rounds use */
    private int roundsWithin(double surveyedShare) {
        double share = Math.max(surveyedShare, (double) kernels / GRAPH_KERNELS);
        return (int) Math.min(rounds, Math.max(LEAST_ROUNDS, LEAST_ROUNDS / share));
    }
}
