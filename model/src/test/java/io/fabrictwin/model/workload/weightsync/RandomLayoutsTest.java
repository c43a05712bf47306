package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.workload.weightsync.RandomSync.Slice;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RandomLayoutsTest {
    @TempDir
    Path folder;

    static LongStream seeds() {
        return new Random(6).longs(40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void transfersGiveEachWorkerEachElementOfItsShardOnceFromARankThatHoldsIt(long seed) {
        RandomSync sync = new RandomSync(seed);
        List<Map<String, Slice>> trainers = IntStream.range(0, sync.trainer.ranks())
                .mapToObj(rank -> sync.held(sync.trainer, rank))
                .toList();
        Map<String, List<Map<String, String>>> byWorker =
                sync
                        .in(folder)
                        .with("policy.sync_method=" + (seed % 2 == 0 ? "push" : "shard-pull"))
                        .transfers()
                        .stream()
                        .collect(Collectors.groupingBy(row -> row.get("inference_rank")));
        assertThat(byWorker).hasSize(sync.inference.ranks());
        byWorker.forEach((worker, rows) -> {
            Map<String, Slice> shard = sync.held(sync.inference, Integer.parseInt(worker));
            Set<String> arrived = new HashSet<>();
            long elements = 0;
            for (Map<String, String> row : rows) {
                String tensor = row.get("tensor");
                Slice slice = Slice.parse(row.get("slice"));
                Slice atSource =
                        trainers.get(Integer.parseInt(row.get("source_rank"))).get(tensor);
                assertThat(atSource).as("what the source holds for %s", row).isNotNull();
                assertThat(atSource.at(Slice.parse(row.get("source_slice")))).isEqualTo(slice);
                assertThat(shard.get(tensor).at(Slice.parse(row.get("destination_slice"))))
                        .isEqualTo(slice);
                assertThat(Long.parseLong(row.get("bytes"))).isEqualTo(2L * slice.elements());
                IntStream.range(slice.top(), slice.bottom()).forEach(i -> IntStream.range(slice.left(), slice.right())
                        .forEach(j -> arrived.add(tensor + i + "," + j)));
                elements += slice.elements();
            }
            assertThat((long) arrived.size())
                    .isEqualTo(elements)
                    .isEqualTo(
                            shard.values().stream().mapToLong(Slice::elements).sum());
        });
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyMethodLeavesEachWorkerWithItsShard(long seed) {
        SyncStudy study = new RandomSync(seed).in(folder);
        for (String method : List.of("broadcast", "pull", "shard-pull", "push")) {
            SyncRun.assertDelivers(study.with("policy.sync_method=" + method), seed);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"broadcast", "pull", "shard-pull", "push"})
    void slicesAndStripesOfLargeTensorsLandInPlace(String method) {
        SyncStudy study = Config.of("llama", 3, 192, 4, 2, 1004, 3001)
                .in(folder)
                .with(
                        "policy.sync_method=" + method,
                        "cluster.gpus_per_node=2",
                        "cluster.nic.pipelines=3",
                        "workload.bucket=2MiB")
                .with("workload.trainer={pp: 2, dp: 2}", "workload.inference={tp: 2, replicas: 2}");
        SyncRun.assertDelivers(study, 1);
    }

    @Test
    void theInterpreterNoticesWeightsThatWereUpdatedTooEarly() {
        SyncStudy early = Config.tiny("llama").in(folder).with("policy.weight_guard=none", "workload.inference.tp=2");
        assertThatThrownBy(() -> SyncRun.assertDelivers(early, 1)).hasMessageContaining("the first wrong byte");
    }
}
