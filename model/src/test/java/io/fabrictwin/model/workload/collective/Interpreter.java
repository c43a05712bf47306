package io.fabrictwin.model.workload.collective;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Runs a plan on arrays of integers, letting a seed choose which lane or queue pair moves next. */
final class Interpreter {
    /** What memory holds before anything is stored, so that reading it spoils a sum. */
    static final int UNWRITTEN = 1 << 24;

    private final Plan plan;
    private final int[][][] memory;
    private final long[][] flags;
    private final Map<List<Integer>, Deque<Op>> queues = new HashMap<>();
    private final List<BooleanSupplier> actors = new ArrayList<>();
    private long opsLeft;

    Interpreter(Plan plan) {
        this.plan = plan;
        memory = new int[plan.ranks()][plan.buffers().size()][];
        flags = new long[plan.ranks()][plan.flags().size()];
        for (int rank = 0; rank < plan.ranks(); rank++) {
            for (int buffer = 0; buffer < plan.buffers().size(); buffer++) {
                memory[rank][buffer] = new int[(int) (plan.buffers().get(buffer).bytes(rank) / 4)];
                Arrays.fill(memory[rank][buffer], UNWRITTEN);
            }
            for (Lane lane : plan.lanes(rank)) {
                actors.add(actor(rank, lane.script()));
                opsLeft += lane.script().size();
            }
        }
    }

    int[] buffer(int rank, String name) {
        return memory[rank][plan.buffers().stream().map(Buffer::name).toList().indexOf(name)];
    }

    void run(long seed) {
        Random random = new Random(seed);
        boolean moved = true;
        while (moved) {
            moved = false;
            List<BooleanSupplier> order = new ArrayList<>(actors);
            Collections.shuffle(order, random);
            for (BooleanSupplier actor : order) {
                for (int burst = 1 << random.nextInt(8); burst > 0 && actor.getAsBoolean(); burst--) {
                    moved = true;
                }
            }
        }
        assertThat(opsLeft).as("ops that never ran").isZero();
    }

    private BooleanSupplier actor(int rank, Script script) {
        long[] next = {0};
        return () -> {
            if (next[0] == script.size()) {
                return false;
            }
            Op op = new Op();
            script.op(next[0], op);
            if (!execute(rank, op)) {
                return false;
            }
            next[0]++;
            opsLeft--;
            return true;
        };
    }

    private boolean execute(int rank, Op op) {
        switch (op.kind()) {
            case WAIT -> {
                return IntStream.range(0, op.legs()).allMatch(leg -> flags[rank][op.signal() + leg] >= op.value());
            }
            case NOTIFY ->
                IntStream.range(0, op.legs()).forEach(leg -> flags[near(rank, op.peer() + leg)][op.signal()]++);
            case COPY ->
                IntStream.range(0, op.legs())
                        .forEach(leg ->
                                store(near(rank, op.target(), leg), leg, load(near(rank, op.source(), leg), leg)));
            case REDUCE -> store(near(rank, op.target(), 0), 0, sum(rank, op));
            case PUT -> post(rank, op);
            case SKIP -> {}
            case COMPUTE -> assertThat(op.isOverhead()).isTrue();
            default -> throw new AssertionError("a collective has no use for " + op.kind());
        }
        return true;
    }

    private int[] sum(int rank, Op op) {
        int[] sum = op.addend().isEmpty() ? new int[(int) (op.target().bytes() / 4)] : load(op.addend(), 0);
        for (int leg = 0; leg < op.legs(); leg++) {
            int[] term = load(near(rank, op.source(), leg), leg);
            Arrays.setAll(sum, i -> sum[i] + term[i]);
        }
        return sum;
    }

    private void post(int rank, Op put) {
        plan.wiring().queuePair(rank, put.context(), put.peer());
        queues.computeIfAbsent(List.of(rank, put.context(), put.peer()), key -> {
                    Deque<Op> queue = new ArrayDeque<>();
                    actors.add(() -> land(queue.poll()));
                    return queue;
                })
                .add(put);
    }

    private boolean land(Op put) {
        if (put != null) {
            store(put.target(), 0, load(put.source(), 0));
            flags[put.peer()][put.signal()]++;
        }
        return put != null;
    }

    private int near(int rank, int peer) {
        assertThat(plan.cluster().sameNode(rank, peer))
                .as("direct access within a node")
                .isTrue();
        return peer;
    }

    private Range near(int rank, Range range, int leg) {
        near(rank, range.rank(leg));
        return range;
    }

    private int[] load(Range range, int leg) {
        int[] values = new int[(int) (range.bytes() / 4)];
        System.arraycopy(
                memory[range.rank(leg)][range.buffer()], (int) (range.offset(leg) / 4), values, 0, values.length);
        return values;
    }

    private void store(Range range, int leg, int[] values) {
        System.arraycopy(
                values, 0, memory[range.rank(leg)][range.buffer()], (int) (range.offset(leg) / 4), values.length);
    }
}
