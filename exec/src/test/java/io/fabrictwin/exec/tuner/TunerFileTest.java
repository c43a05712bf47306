package io.fabrictwin.exec.tuner;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TunerFileTest {
    private static final Tuning RING = new Tuning("ring", "simple", 0);
    private static final Tuning TREE = new Tuning("tree", "ll", 0);

    @TempDir
    Path folder;

    private static SizeWinner winner(long bytes, Tuning best, double gainPercent) {
        return new SizeWinner(bytes, bytes < 3072 ? TREE : RING, 100, best, 100 - gainPercent, 10, "");
    }

    @Test
    void onlyAGainBeyondTheUncertaintyDisplacesTheLibrarysChoice() {
        Tuning few = RING.on(4);
        List<SizeRanges.Line> lines = new SizeRanges(
                        bytes -> Optional.of(bytes < 3072 ? TREE : RING),
                        List.of(
                                winner(1 << 10, RING, 9),
                                winner(1 << 16, few, 20),
                                winner(1 << 22, few, 11),
                                winner(1 << 24, TREE, 30)))
                .lines();
        assertThat(lines)
                .containsExactly(
                        new SizeRanges.Line(0, 3071, TREE),
                        new SizeRanges.Line(3072, 1 << 15, RING),
                        new SizeRanges.Line((1 << 15) + 1, 1 << 23, few),
                        new SizeRanges.Line((1 << 23) + 1, (1 << 25) - 1, TREE),
                        new SizeRanges.Line(1 << 25, Long.MAX_VALUE, RING));
    }

    private Cli explore(String study) throws IOException {
        Path file = Files.writeString(folder.resolve("s.yaml"), study);
        return Cli.run(
                "explore",
                file,
                "--tuner-file",
                folder.resolve("tuner.conf"),
                "--no-report",
                "--out",
                folder.resolve("out"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", env.NCCL_ALGO: [Ring, Tree], env.NCCL_MAX_NCHANNELS: [1, 64]"})
    void theLinesCoverEverySizeOnceAndHoldTheTablesChoices(String rivals) throws IOException {
        Cli ran = explore(
                "cluster: {profile: mi355x-pollara, nodes: 2, gpus_per_node: 2}\nworkload: {kind: collective}\nsweep: {workload.bytes: [4KiB, 1MiB]"
                        + rivals + "}");
        List<String[]> lines = Files.readAllLines(folder.resolve("tuner.conf")).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(",", -1))
                .toList();
        long next = 0;
        for (String[] line : lines) {
            assertThat(String.join(",", line))
                    .matches("allreduce," + next + ",\\d+,(ring|tree),(ll|ll128|simple),\\d+,2,4");
            next = Long.parseLong(line[2]) + 1;
        }
        assertThat(next - 1).isEqualTo(Long.MAX_VALUE);
        assertThat(ran.out()).contains("The tuner file ").doesNotContain("choice is 4 KiB");
        String[] covering = lines.stream()
                .filter(line -> Long.parseLong(line[2]) >= 1 << 20)
                .findFirst()
                .orElseThrow();
        assertThat(ran.out()).containsPattern("allreduce on 4 ranks +1 MiB .*" + covering[3] + "/" + covering[4]);
    }

    @Test
    void aStudyWhoseRivalsNoTunerCanChooseIsRefusedAtOnce() throws IOException {
        String study = "cluster: {profile: p5-efa, nodes: 2}\nworkload: {kind: collective, bytes: 1MiB}\n";
        assertThat(explore(study + "sweep: {cluster.nic.latency: [1us, 2us]}")
                        .exited(2)
                        .err())
                .contains("also varies cluster.nic.latency");
        assertThat(explore(study + "workload.op: all-to-all").exited(2).err()).contains("all-gather");
        assertThat(folder.resolve("out")).doesNotExist();
    }
}
