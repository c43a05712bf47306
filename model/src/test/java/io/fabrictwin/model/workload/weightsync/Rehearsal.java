package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a plan on memory in which each byte says where in the model it belongs. A seed chooses which lane or queue pair
 * moves next.
 */
final class Rehearsal {
    private static final int STALE = -1;

    private final Plan plan;
    private final int[][][] memory;
    private final long[][] flags;
    private final Map<List<Integer>, Deque<Op>> queues = new HashMap<>();
    private final List<BooleanSupplier> actors = new ArrayList<>();
    private final int workerWeights;
    private long opsLeft;

    private Rehearsal(Plan plan) {
        this.plan = plan;
        memory = new int[plan.ranks()][plan.buffers().size()][];
        flags = new long[plan.ranks()][plan.flags().size()];
        workerWeights = buffer("inference weights");
        for (int rank = 0; rank < plan.ranks(); rank++) {
            for (Lane lane : plan.lanes(rank)) {
                actors.add(actor(rank, lane.script()));
                opsLeft += lane.script().size();
            }
        }
    }

    /** Every worker ends with its own shard, each byte of it stored once, and every buffer that was allocated is freed. */
    static void assertDelivers(SyncStudy study, long seed) {
        Roles roles = study.roles();
        Rehearsal rehearsal = new Rehearsal(study.plan());
        int trainerWeights = rehearsal.buffer("trainer weights");
        roles.trainers()
                .ranks()
                .forEach(rank -> rehearsal.memory[rank][trainerWeights] = contents(roles, roles.trainers(), rank));
        roles.workers()
                .ranks()
                .forEach(rank -> rehearsal.memory[rank][rehearsal.workerWeights] =
                        new int[(int) roles.workers().bytes(rank)]);
        rehearsal.run(new Random(seed));
        roles.workers().ranks().forEach(rank -> assertThat(Arrays.mismatch(
                        rehearsal.memory[rank][rehearsal.workerWeights], contents(roles, roles.workers(), rank)))
                .as("the first wrong byte of rank %d", rank)
                .isEqualTo(-1));
        assertThat(Stream.of(rehearsal.memory)
                        .flatMap(Stream::of)
                        .filter(Objects::nonNull)
                        .count())
                .as("live buffers")
                .isEqualTo(roles.trainers().count() + roles.workers().count());
    }

    private static int[] contents(Roles roles, Shards shards, int rank) {
        IntStream.Builder bytes = IntStream.builder();
        long start = 1;
        for (TensorStack stack : roles.stacks()) {
            TensorBox whole = stack.whole();
            long columns = whole.columns().to();
            long tensorBytes = whole.rows().to() * columns * stack.elementBytes();
            TensorBox shard = shards.shard(stack, rank);
            for (long layer = shard.layers().from(); layer < shard.layers().to(); layer++) {
                for (long expert = shard.experts().from();
                        expert < shard.experts().to();
                        expert++) {
                    long tensor = start + (layer * whole.experts().to() + expert) * tensorBytes;
                    for (long row = shard.rows().from(); row < shard.rows().to(); row++) {
                        long first = tensor + (row * columns + shard.columns().from()) * stack.elementBytes();
                        IntStream.range((int) first, (int)
                                        (first + shard.columns().length() * stack.elementBytes()))
                                .forEach(bytes);
                    }
                }
            }
            start += whole.layers().to() * whole.experts().to() * tensorBytes;
        }
        return bytes.build().toArray();
    }

    private int buffer(String name) {
        return plan.buffers().stream().map(Buffer::name).toList().indexOf(name);
    }

    private void run(Random random) {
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
            if (isBlocked(rank, op)) {
                return false;
            }
            execute(rank, op);
            next[0]++;
            opsLeft--;
            return true;
        };
    }

    private boolean isBlocked(int rank, Op op) {
        return switch (op.kind()) {
            case WAIT -> IntStream.range(0, op.legs()).anyMatch(leg -> flags[rank][op.signal() + leg] < op.value());
            case FLUSH ->
                IntStream.range(0, plan.ranks())
                        .mapToObj(peer -> queues.get(List.of(rank, op.context(), peer)))
                        .anyMatch(queue -> queue != null && !queue.isEmpty());
            default -> false;
        };
    }

    private void execute(int rank, Op op) {
        Range target = op.target();
        switch (op.kind()) {
            case NOTIFY ->
                IntStream.range(0, op.legs()).forEach(leg -> flags[near(rank, op.peer() + leg)][op.signal()]++);
            case COPY ->
                IntStream.range(0, op.legs()).forEach(leg -> {
                    near(rank, op.source().rank(leg));
                    near(rank, target.rank(leg));
                    move(op, leg);
                });
            case PUT, GET -> post(rank, op);
            case WRITE ->
                Arrays.fill(
                        memory[rank][target.buffer()],
                        (int) target.offset(),
                        (int) (target.offset() + target.bytes()),
                        STALE);
            case ALLOC -> {
                assertThat(memory[rank][target.buffer()])
                        .as("a buffer before its alloc")
                        .isNull();
                assertThat(target.bytes())
                        .isLessThanOrEqualTo(plan.buffers().get(target.buffer()).bytes(rank));
                memory[rank][target.buffer()] = new int[(int) target.bytes()];
            }
            case FREE -> memory[rank][target.buffer()] = null;
            case WAIT, FLUSH, COMPUTE, MILESTONE, ROUND -> {}
            default -> throw new AssertionError("a sync has no use for " + op.kind());
        }
    }

    private void post(int rank, Op op) {
        plan.wiring().queuePair(rank, op.context(), op.peer());
        queues.computeIfAbsent(List.of(rank, op.context(), op.peer()), key -> {
                    Deque<Op> queue = new ArrayDeque<>();
                    actors.add(() -> land(queue.poll()));
                    return queue;
                })
                .add(op);
    }

    private boolean land(Op op) {
        if (op == null) {
            return false;
        }
        move(op, 0);
        if (op.signal() != Op.NONE) {
            flags[op.peer()][op.signal()]++;
        }
        return true;
    }

    private int near(int rank, int peer) {
        assertThat(plan.cluster().sameNode(rank, peer))
                .as("direct access within a node")
                .isTrue();
        return peer;
    }

    private void move(Op op, int leg) {
        Range source = op.source();
        Range target = op.target();
        assertThat(target.bytes()).isEqualTo(source.bytes());
        for (long i = 0; i < source.bytes(); i++) {
            int[] into = memory[target.rank(leg)][target.buffer()];
            int place = place(target, leg, i);
            if (target.buffer() == workerWeights && into[place] != 0) {
                throw new AssertionError("rank " + target.rank(leg) + " gets byte " + place + " twice");
            }
            into[place] = memory[source.rank(leg)][source.buffer()][place(source, leg, i)];
        }
    }

    private static int place(Range range, int leg, long packed) {
        return (int) (range.offset(leg) + packed / range.rowBytes() * range.stride() + packed % range.rowBytes());
    }
}
