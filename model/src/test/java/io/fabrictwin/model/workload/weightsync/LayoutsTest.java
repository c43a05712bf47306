package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutsTest {
    private static final Config LLAMA_70B = Config.of("llama", 80, 8192, 64, 8, 28672, 128256);

    @TempDir
    Path folder;

    /** Transformers once cut a KV head in half where the ranks outnumbered the heads. */
    @Test
    void givesEachRankAWholeKvHead() {
        assertThat(Config.of("llama", 1, 4, 2, 1, 4, 64)
                        .in(folder)
                        .with("workload.inference.tp=2")
                        .transfersOf("model.layers.0.self_attn.k_proj.weight"))
                .containsExactly("0 [0:2, 0:4] to 0 [0:2, 0:4]", "0 [0:2, 0:4] to 1 [0:2, 0:4]");
        assertThat(Config.of("llama", 1, 1024, 8, 4, 8, 64)
                        .in(folder)
                        .with("workload.inference.tp=8")
                        .transfersOf("model.layers.0.self_attn.v_proj.weight"))
                .containsExactlyElementsOf(IntStream.range(0, 8)
                        .mapToObj(rank -> "0 [%d:%d, 0:1024] to %d [0:128, 0:1024]"
                                .formatted(128 * (rank / 2), 128 * (rank / 2 + 1), rank))
                        .toList());
    }

    @Test
    void givesLeftoverLayersToTheStagesBeforeTheLast() {
        Roles roles = Config.tiny("llama")
                .with("num_hidden_layers", 94)
                .in(folder)
                .with("workload.trainer.pp=4")
                .roles();
        TensorStack norms = roles.stacks().stream()
                .filter(stack -> stack.pattern().contains("input_layernorm"))
                .findFirst()
                .orElseThrow();
        assertThat(roles.trainers()
                        .ranks()
                        .mapToLong(rank -> roles.trainers().shard(norms, rank).tensors()))
                .containsExactly(23L, 24L, 24L, 23L);
    }

    @Test
    void sendsATensorLargerThanTheBucketAlone() {
        Roles roles = LLAMA_70B.in(folder).with("workload.trainer.pp=2").roles();
        List<Bucket> buckets = Bucket.fill(roles.trainers(), Size.GIB);
        assertThat(buckets.stream().mapToLong(Bucket::bytes).sum())
                .isEqualTo(roles.model().bytes());
        assertThat(buckets.stream().filter(bucket -> bucket.bytes() > Size.GIB))
                .hasSize(2)
                .allMatch(bucket -> bucket.tensors() == 1 && bucket.bytes() == 2_101_346_304L);
    }

    @Test
    void balancesTheReadsOverTheReplicasAndPairsRanksOneToOneInEachStep() {
        List<Map<String, String>> rows = LLAMA_70B
                .in(folder)
                .with("workload.trainer={tp: 4, dp: 3}", "workload.inference={tp: 8, replicas: 2}")
                .transfers();
        LongSummaryStatistics sent = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.get("source_rank"), Collectors.summingLong(row -> Long.parseLong(row.get("bytes")))))
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .summaryStatistics();
        assertThat(sent.getCount()).isEqualTo(12);
        assertThat((double) sent.getMax()).isLessThan(1.02 * sent.getMin());
        for (String end : List.of("source_rank", "destination_rank")) {
            assertThat(distinct(rows, "step", end))
                    .isEqualTo(distinct(rows, "step", "source_rank", "destination_rank"));
        }
    }

    private static long distinct(List<Map<String, String>> rows, String... columns) {
        return rows.stream()
                .map(row -> Stream.of(columns).map(row::get).toList())
                .distinct()
                .count();
    }

    @Test
    void aCollocatedWorkerReadsFromItsOwnGpuWhatThatHolds() {
        assertThat(Config.tiny("llama")
                        .in(folder)
                        .with(
                                "workload.placement=collocated",
                                "workload.trainer={tp: 2, dp: 2}",
                                "workload.inference={tp: 2, replicas: 2}")
                        .transfers())
                .isNotEmpty()
                .allMatch(row -> row.get("source_rank").equals(row.get("destination_rank"))
                        && row.get("step").equals("0"));
    }

    @Test
    void namesRangesOfLayersAndExpertsWhenAsked() {
        SyncStudy study = Config.tiny("mixtral")
                .with("num_local_experts", 4)
                .in(folder)
                .with("workload.inference={tp: 2, ep: 2}", "workload.transfer_rows=ranges");
        assertThat(study.transfersOf("model.layers.{0..1}.block_sparse_moe.experts.{2..3}.w2.weight"))
                .containsExactly("0 [0:16, 0:32] to 1 [0:16, 0:32]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            inference={tp: 7, replicas: 99}  | 7 does not divide the 24 attention heads
            trainer={tp: 4}                  | 4 neither divides nor is a multiple of the 6 KV heads
            trainer={tp: 24}                 | 24 does not divide the 36 rows in model.layers.0.block_sparse_moe.experts.0.w1.weight
            trainer={pp: 5}                  | 5 stages are more than the 4 layers
            trainer={dp: 3, ep: 3}           | 3 does not divide the 8 experts
            inference={tp: 2, ep: 8}         | ep 8 does not divide the 2 GPUs of a stage (tp 2 × replicas 1)
            trainer={fsdp: 2, dp: 4, ep: 4}  | ep 4 does not divide the 2 GPUs of a stage (tp 1 × fsdp 2)
            trainer={pp: 2, stage_layers: [3, 2]}    | adds up to 5, but
            trainer={pp: 2, stage_layers: [2, 1, 1]} | has 3 entries for pp 2
            trainer={pp: 2, vpp: 3}          | 2 stages of 3 chunks are more than the 4 layers
            inference={replicate: [nothing]} | 'nothing' matches no tensor
            inference={tp: 2, ep: 2, redundant_experts: 3} | 2 does not divide the 8 experts and 3 redundant ones
            inference={redundant_experts: 2} | a rank would hold an expert twice
            trainer={fsdp: true, dp: 4}      | give the number of GPUs that share each tensor
            trainer={tp: 2, pp: 4, dp: 8}    | need 65 GPUs, but 64 nodes of 1 have 64
            trainer={fsdp: 1048576, dp: 4096}| 4294967296 trainers
            trainer={weights: 1KiB}          | 1,024 bytes cannot hold the largest shard
            """)
    void namesTheNumbersThatDoNotFit(String layout, String message) {
        SyncStudy study = Config.of("mixtral", 4, 48, 24, 6, 36, 192)
                .with("num_local_experts", 8)
                .in(folder)
                .with("workload." + layout);
        assertThatThrownBy(study::plan).isInstanceOf(BadInputException.class).hasMessageContaining(message);
    }
}
