package io.fabrictwin.model.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.interpret.Interpreter;
import io.fabrictwin.model.interpret.RankMemory;
import io.fabrictwin.model.library.choice.Algorithm;
import io.fabrictwin.model.library.choice.Choice;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.plan.SendCounts;
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LibraryTest {
    private static final String[] PROFILES = {"ideal", "mi355x-pollara", "h100-ib", "p5en-efa"};
    private static final int ROOM = 270_000;

    private static Plan plan(BiConsumer<Library, PlanBuilder> body, String... settings) {
        Workload workload = Workload.of("own", (own, plan) -> body.accept(Library.of(own, plan), plan));
        return Study.parse("workload: {kind: own}", Path.of("s.yaml"), workload)
                .with(settings)
                .points()
                .get(0)
                .plan();
    }

    /** A seeded series of calls shares two communicators' connections, from two streams. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
    void aSeriesOfCallsOverAnyRanksLeavesTheRightBytes(int seed) {
        Random random = new Random(seed);
        int nodes = 2 + random.nextInt(2);
        int gpus = 2 + random.nextInt(2);
        List<Integer> shuffled =
                new ArrayList<>(IntStream.range(0, nodes * gpus).boxed().toList());
        Collections.shuffle(shuffled, random);
        int[] some = shuffled.stream()
                .limit(shuffled.size() - 1)
                .mapToInt(Integer::intValue)
                .toArray();
        List<Call> calls = new ArrayList<>();
        Plan plan = plan(
                (library, builder) -> {
                    Communicator listed = library.communicator("some", RankGroups.of(some));
                    Communicator rails = library.communicator("rails", RankGroups.strided(nodes * gpus, nodes, gpus));
                    IntStream.range(0, 10)
                            .forEach(i -> calls.add(randomCall(random.nextInt(3) > 0 ? listed : rails, random)));
                    issue(library, builder, calls);
                },
                "cluster.profile=" + PROFILES[seed % 4],
                "cluster.nodes=" + nodes,
                "cluster.gpus_per_node=" + gpus,
                "env.NCCL_MAX_NCHANNELS=2",
                "env.NCCL_BUFFSIZE=64KiB",
                "env.NCCL_PROTO=" + List.of("Simple", "^LL128", "LL128").get(seed % 3));
        assertRightBytes(plan, calls, seed);
    }

    @ParameterizedTest
    @CsvSource({
        "h100-ib, 2, 1, PAT",
        "h100-ib, 7, 1, PAT",
        "mi355x-pollara, 8, 1, PAT",
        "p5en-efa, 5, 2, PAT",
        "mi355x-pollara, 1, 8, DDA",
        "mi355x-pollara, 2, 3, DIRECT"
    })
    void everyCollectiveThatAnAlgorithmServesLeavesTheRightBytes(
            String profile, int nodes, int gpus, Algorithm algorithm) {
        List<Call> calls = new ArrayList<>();
        int ranks = nodes * gpus;
        Plan plan = plan(
                (library, builder) -> {
                    for (CollectiveOp op : Arrays.stream(CollectiveOp.values())
                            .filter(algorithm::serves)
                            .toList()) {
                        for (long block : new long[] {3, 7001, (ROOM - 1) / ranks}) {
                            calls.add(library.world()
                                    .forced(op, block * ranks, Dtype.FP8, new Choice(algorithm, Protocol.SIMPLE, 2)));
                        }
                    }
                    issue(library, builder, calls);
                },
                "cluster.profile=" + profile,
                "cluster.nodes=" + nodes,
                "cluster.gpus_per_node=" + gpus,
                "env.NCCL_BUFFSIZE=64KiB");
        assertRightBytes(plan, calls, ranks);
    }

    /** Each call has its own part of two buffers, and they take two streams unevenly. */
    private static void issue(Library library, PlanBuilder builder, List<Call> calls) {
        int in = builder.buffer("in", (long) ROOM * calls.size());
        int out = builder.buffer("out", (long) ROOM * calls.size());
        library.streams(builder.job(Job.of(builder.ranks(), 0)), List.of("a", "b"), (rank, streams) -> {
            for (int i = 0; i < calls.size(); i++) {
                if (calls.get(i).spec().groups().groupOf(rank) >= 0) {
                    streams.get(i % 3 % 2)
                            .call(calls.get(i), new Address(in, (long) i * ROOM), new Address(out, (long) i * ROOM));
                }
            }
        });
    }

    private static void assertRightBytes(Plan plan, List<Call> calls, int seed) {
        Random random = new Random(seed);
        Interpreter interpreter = new Interpreter(plan);
        RankMemory memory = interpreter.memory();
        IntStream.range(0, plan.ranks()).forEach(rank -> random.nextBytes(memory.bytes(rank, "in")));
        assertThat(interpreter.run(seed)).isEmpty();
        for (int i = 0; i < calls.size(); i++) {
            int start = i * ROOM;
            Call call = calls.get(i);
            for (int rank = 0; rank < plan.ranks(); rank++) {
                byte[] got = Arrays.copyOfRange(memory.bytes(rank, "out"), start, start + (int) call.outputBytes(rank));
                if (got.length > 0) {
                    byte[] right = expected(
                            call, rank, peer -> Arrays.copyOfRange(memory.bytes(peer, "in"), start, start + ROOM));
                    assertThat(Arrays.mismatch(got, right))
                            .as("rank %d of %s", rank, call.spec())
                            .isEqualTo(-1);
                }
                assertThat(memory.bytes(rank, "out")[start + got.length])
                        .as("past the end of %s", call.spec())
                        .isEqualTo((byte) 0xA5);
            }
        }
    }

    /** Elements are bytes, so that sizes can be odd. */
    private static Call randomCall(Communicator comm, Random random) {
        int size = comm.groups().size();
        long bytes = 1 + (long) Math.pow(ROOM - 20, random.nextBoolean() ? 1 : random.nextDouble()) - random.nextInt(2);
        long divided = Math.max(1, bytes / size) * size;
        int root = random.nextInt(size);
        return switch (random.nextInt(9)) {
            case 0 -> comm.allReduce(bytes, Dtype.FP8);
            case 1 -> comm.allGather(divided, Dtype.FP8);
            case 2 -> comm.reduceScatter(divided, Dtype.FP8);
            case 3 -> comm.broadcast(bytes, Dtype.FP8, root);
            case 4 -> comm.reduce(bytes, Dtype.FP8, root);
            case 5 -> comm.allToAll(divided, Dtype.FP8);
            case 6 -> comm.allToAll((from, to) -> (from + 2 * to) % 3 * (bytes / size / 2), Dtype.FP8);
            case 7 -> comm.gather(rank -> bytes / size / (1 + rank), Dtype.FP8, root);
            default -> comm.sendRecv(root, bytes, Dtype.FP8);
        };
    }

    private static byte[] expected(Call call, int rank, IntFunction<byte[]> inputs) {
        LibraryCall spec = call.spec();
        RankGroups groups = spec.groups();
        int size = groups.size();
        int own = groups.indexOf(rank);
        int block = (int) spec.bytes() / size;
        SendCounts counts = spec.counts().orElse((from, to) -> block);
        byte[] result = new byte[(int) call.outputBytes(rank)];
        int filled = 0;
        for (int index = 0; index < size; index++) {
            int peer = groups.rank(groups.groupOf(rank), index);
            byte[] input = inputs.apply(peer);
            int skipped = IntStream.range(0, own)
                    .map(i -> (int) counts.bytes(peer, groups.rank(groups.groupOf(rank), i)))
                    .sum();
            int[] fromAndLength =
                    switch (spec.op()) {
                        case ALL_REDUCE, REDUCE -> new int[] {0, result.length};
                        case REDUCE_SCATTER -> new int[] {own * block, block};
                        case ALL_GATHER -> new int[] {0, block};
                        case BROADCAST -> new int[] {0, index == spec.root() ? result.length : 0};
                        case SEND_RECV -> new int[] {0, (index + spec.root()) % size == own ? result.length : 0};
                        case ALL_TO_ALL -> new int[] {skipped, (int) counts.bytes(peer, rank)};
                    };
            for (int i = 0; i < fromAndLength[1]; i++) {
                result[filled + i] += input[fromAndLength[0] + i];
            }
            filled +=
                    spec.op() == CollectiveOp.ALL_GATHER || spec.op() == CollectiveOp.ALL_TO_ALL ? fromAndLength[1] : 0;
        }
        return result;
    }

    @ParameterizedTest
    @ValueSource(strings = {"ideal", "h100-ib"})
    void aPipelinesStagesPassABufferOnAndSumItInPlace(String profile) {
        Plan plan = plan(
                (library, builder) -> {
                    Call forward = library.world().sendRecv(1, 1000, Dtype.FP8);
                    Call sum = library.world().allReduce(1000, Dtype.FP8);
                    Address data = Address.of(builder.buffer("data", 1000));
                    library.streams(builder.job(Job.of(3, 0)), List.of("sends", "sums"), (rank, streams) -> {
                        if (rank > 0) {
                            streams.get(0).recv(forward, data);
                        }
                        if (rank < 2) {
                            streams.get(0).send(forward, data);
                        }
                        streams.get(1).await(streams.get(0).record());
                        streams.get(1).call(sum, data, data);
                    });
                },
                "cluster.profile=" + profile,
                "cluster.nodes=3",
                "cluster.gpus_per_node=1");
        Interpreter interpreter = new Interpreter(plan);
        Arrays.fill(interpreter.memory().bytes(0, "data"), (byte) 7);
        assertThat(interpreter.run(1)).isEmpty();
        assertThat(interpreter.memory().bytes(2, "data")).containsOnly(21);
        assertThat(plan.programs().get(0).ops(2))
                .filteredOn(StreamOp.Launch.class::isInstance)
                .map(op -> op.stream() + " "
                        + ((StreamOp.Launch) op).calls().get(0).call().op())
                .containsExactly("0 send-recv", "1 all-reduce");
    }

    @Test
    void ranksThatIssueTheirCallsInDifferentOrdersHang() {
        Plan plan = plan(
                (library, builder) -> {
                    List<Call> calls = Stream.of("one", "two")
                            .map(name -> library.communicator(name, RankGroups.of(new int[] {0, 1}))
                                    .allReduce(64, Dtype.FP32))
                            .toList();
                    Address data = Address.of(builder.buffer("data", 64));
                    library.streams(builder.job(Job.of(2, 0)), List.of("stream"), (rank, streams) -> {
                        streams.get(0).call(calls.get(rank), data, data);
                        streams.get(0).call(calls.get(1 - rank), data, data);
                    });
                },
                "cluster.profile=h100-ib",
                "cluster.gpus_per_node=2");
        assertThat(new Interpreter(plan).run(1)).map(Finding::status).contains(Status.HANG);
    }

    @Test
    void aWrongDeclarationIsRefusedWithTheMend() {
        Map.<String, Consumer<Library>>of(
                        "a positive multiple of 8", library -> library.world().allGather(12, Dtype.BF16),
                        "pick one from 0 to 3", library -> library.world().broadcast(4, Dtype.FP32, 4),
                        "use 0 to 3", library -> library.communicator("far", RankGroups.of(new int[] {0, 4})))
                .forEach((mend, mistake) -> assertThatThrownBy(() -> plan(
                                (library, builder) -> mistake.accept(library),
                                "cluster.profile=ideal",
                                "cluster.nodes=4"))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining(mend));
    }

    @Test
    void twoJobsCannotShareOneLibrarysConnections() {
        assertThatThrownBy(() -> plan(
                        (library, builder) -> {
                            library.streams(builder.job(Job.of(2, 0)), List.of("first"), (rank, streams) -> {});
                            library.streams(builder.job(Job.of(2, 0)), List.of("second"), (rank, streams) -> {});
                        },
                        "cluster.profile=ideal",
                        "cluster.nodes=2"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("a Library of its own");
    }
}
