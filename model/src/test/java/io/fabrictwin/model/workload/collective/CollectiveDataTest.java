package io.fabrictwin.model.workload.collective;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.interpret.Interpreter;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.Plan;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CollectiveDataTest {
    private static final String[] PROFILES = {"ideal", "mi355x-pollara", "h100-ib", "p5en-efa"};

    @ParameterizedTest
    @EnumSource(CollectiveOp.class)
    void everyRankEndsWithTheRightDataRoundRings(CollectiveOp op) {
        Random random = new Random(op.ordinal());
        for (int i = 0; i < 8; i++) {
            verify(random, PROFILES[i % 4], 1 + random.nextInt(4), 1 + random.nextInt(8), op, "Ring");
        }
    }

    @Test
    void everyRankEndsWithTheSumThroughTrees() {
        Random random = new Random(1);
        for (int nodes = 1; nodes <= 19; nodes++) {
            verify(
                    random,
                    PROFILES[nodes % 4],
                    nodes,
                    1 + random.nextInt(nodes < 6 ? 8 : 2),
                    CollectiveOp.ALL_REDUCE,
                    "Tree");
            verify(random, "h100-ib", nodes, 1, CollectiveOp.ALL_REDUCE, "Tree");
        }
    }

    @Test
    void everyRankEndsWithTheRightDataThroughTheSwitch() {
        Random random = new Random(2);
        for (int gpus = 2; gpus <= 8; gpus += 3) {
            for (CollectiveOp op :
                    List.of(CollectiveOp.ALL_REDUCE, CollectiveOp.ALL_GATHER, CollectiveOp.REDUCE_SCATTER)) {
                verify(random, "h100-ib", 1, gpus, op, "NVLS");
            }
            verify(random, "h100-ib", 10 - gpus, gpus, CollectiveOp.ALL_REDUCE, "NVLSTree");
        }
        // A domain of 36 GPUs has only 32 heads.
        String[] domains = {
            "cluster.interconnect.nodes_per_domain=9", "env.NCCL_ALGO=NVLS,NVLSTree", "env.NCCL_MAX_NCHANNELS=2"
        };
        verify(3, "h100-ib", 9, 4, CollectiveOp.ALL_REDUCE, 50_001, 0, domains);
        verify(4, "h100-ib", 18, 4, CollectiveOp.ALL_REDUCE, 50_001, 0, domains);
    }

    @Test
    void everyRankEndsWithTheRightDataWhenSendsAreDirectOrRelayed() {
        for (String topology : List.of("flat", "rail")) {
            String[] settings = {"cluster.network.topology=" + topology, "env.NCCL_PXN_DISABLE=0"};
            verify(1, "mi355x-pollara", 2, 8, CollectiveOp.ALL_GATHER, 70_000, 0, settings);
            verify(2, "h100-ib", 3, 2, CollectiveOp.ALL_TO_ALL, 2_500_000, 0, settings);
        }
    }

    private static void verify(Random random, String profile, int nodes, int gpus, CollectiveOp op, String algorithm) {
        int root = random.nextInt(nodes * gpus);
        long bytes = 1 + (long) Math.pow(2, random.nextBoolean() ? 19 : 19 * random.nextDouble()) + random.nextInt(50);
        String[] settings = {
            "env.NCCL_ALGO=" + algorithm,
            "env.NCCL_PROTO=" + (algorithm.startsWith("NVLS") ? "Simple" : Protocol.values()[random.nextInt(3)]),
            "env." + (random.nextBoolean() ? "NCCL_MAX" : "NCCL_MIN") + "_NCHANNELS=" + (1 + random.nextInt(5)),
            "cluster.network.topology=" + (random.nextBoolean() ? "flat" : "rail"),
            "cluster.gpus_per_nic=" + (1 + random.nextInt(2)),
            "cluster.nics_per_gpu=" + (1 + random.nextInt(2)),
            "env.NCCL_BUFFSIZE=" + (64 << random.nextInt(3)) + "KiB",
            "env.NCCL_IB_QPS_PER_CONNECTION=" + (1 + random.nextInt(3)),
            "workload.calls=" + (1 + random.nextInt(3)),
            "workload.root=" + root
        };
        verify(random.nextLong(), profile, nodes, gpus, op, bytes, root, settings);
    }

    private static void verify(
            long seed, String profile, int nodes, int gpus, CollectiveOp op, long bytes, int root, String[] settings) {
        String what =
                List.of(profile, nodes, gpus, op, bytes, List.of(settings)).toString();
        Plan plan = Plans.of(profile, nodes, gpus, op, bytes, settings);
        Interpreter machine = new Interpreter(plan);
        for (int rank = 0; rank < plan.ranks(); rank++) {
            IntBuffer input = elements(machine, rank, "input");
            for (int i = 0; i < input.limit(); i++) {
                input.put(i, value(rank, i));
            }
        }
        assertThat(machine.run(seed)).as(what).isEmpty();
        int length = elements(machine, 0, "output").limit();
        int[] sums = new int[elements(machine, 0, "input").limit()];
        for (int rank = 0; rank < plan.ranks(); rank++) {
            int owner = rank;
            Arrays.setAll(sums, i -> sums[i] + value(owner, i));
        }
        assertThat(4L * Math.max(length, sums.length)).as(what).isGreaterThan(bytes - 16L * plan.ranks());
        IntBinaryOperator expected = expected(op, plan.ranks(), root, length, sums);
        for (int rank = 0; rank < plan.ranks(); rank++) {
            int owner = rank;
            IntBuffer output = elements(machine, rank, "output");
            IntBuffer input = elements(machine, rank, "input");
            if (op != CollectiveOp.REDUCE || rank == root) {
                assertThat(IntStream.range(0, length)
                                .filter(i -> output.get(i) != expected.applyAsInt(owner, i))
                                .findFirst())
                        .as("first wrong element of rank %d in %s", rank, what)
                        .isEmpty();
            }
            assertThat(IntStream.range(0, input.limit()).allMatch(i -> input.get(i) == value(owner, i)))
                    .as(what)
                    .isTrue();
        }
        int period = plan.jobs().get(0).symmetry().period() * gpus;
        for (int rank = 0; period > 0 && rank < plan.ranks(); rank++) {
            assertThat(shape(plan, rank)).as(what).isEqualTo(shape(plan, (rank + period) % plan.ranks()));
        }
    }

    private static IntBuffer elements(Interpreter machine, int rank, String buffer) {
        return ByteBuffer.wrap(machine.memory().bytes(rank, buffer))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer();
    }

    private static IntBinaryOperator expected(CollectiveOp op, int ranks, int root, int length, int[] sums) {
        int block = Math.max(1, length / ranks);
        return switch (op) {
            case ALL_REDUCE, REDUCE -> (rank, i) -> sums[i];
            case ALL_GATHER -> (rank, i) -> value(i / block, i % block);
            case REDUCE_SCATTER -> (rank, i) -> sums[rank * length + i];
            case BROADCAST -> (rank, i) -> value(root, i);
            case ALL_TO_ALL -> (rank, i) -> value(i / block, rank * block + i % block);
            case SEND_RECV -> (rank, i) -> value((rank + ranks - 1) % ranks, i);
        };
    }

    private static int value(int rank, int index) {
        return (rank * 1_000_003 + index) * 0x9E3779B1 >>> 16;
    }

    /** What a declared symmetry promises to be the same in every node. */
    private static List<List<Object>> shape(Plan plan, int rank) {
        List<List<Object>> ops = new ArrayList<>();
        Op op = new Op();
        for (Lane lane : plan.lanes(rank)) {
            for (long i = 0; i < lane.script().size(); i++) {
                lane.script().op(i, op);
                int peer = op.peer() != Op.NONE
                        ? op.peer()
                        : op.target().isEmpty() ? rank : op.target().rank();
                ops.add(List.of(
                        op.kind(),
                        op.source().bytes(),
                        op.signal(),
                        op.value(),
                        op.context(),
                        op.legs(),
                        op.rate(),
                        Math.floorMod(peer - rank, plan.ranks())));
            }
        }
        return ops;
    }
}
