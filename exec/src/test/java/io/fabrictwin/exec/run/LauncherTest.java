package io.fabrictwin.exec.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.exec.Installed;
import io.fabrictwin.exec.OneNodeSlurm;
import io.fabrictwin.exec.output.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** `run` and `doctor` as one process of several. */
class LauncherTest {
    private static final List<String> SMALL = List.of(
            "--transport", "tcp", "--set", "workload.bytes=64KiB", "--set", "workload.rounds=3", "--repeats", "2");

    @TempDir
    Path folder;

    @BeforeAll
    static void build() {
        Installed.libfabric();
    }

    private ProcessBuilder twin(List<String> launcher, Object... args) {
        ProcessBuilder command = Cli.process(List.of(), args).directory(folder.toFile());
        command.command().addAll(0, launcher);
        return command;
    }

    private ProcessBuilder run(List<String> launcher, String... more) {
        ProcessBuilder command = twin(launcher, "run", Cli.example("loopback.yaml"));
        command.command().addAll(SMALL);
        command.command().addAll(List.of(more));
        return command;
    }

    private void assertMeasured(String repeats) {
        assertThat(Cli.table(folder.resolve("out/loopback-run/results.csv")))
                .singleElement()
                .satisfies(row -> assertThat(row)
                        .containsEntry("status", "ok")
                        .containsEntry("repeats", repeats)
                        .containsEntry("wrong_bytes", "0"));
        assertThat(folder.resolve("out").toFile().list()).noneMatch(name -> name.contains("bootstrap"));
    }

    /** mpirun listens on every address whatever it is told, so it gets a network that has only loopback. */
    @Test
    void runsUnderMpirun() {
        Installed.program("mpirun");
        List<String> isolated = List.of(
                "unshare",
                "--map-root-user",
                "--net",
                "sh",
                "-c",
                Installed.program("ip") + " link set lo up && exec \"$@\"",
                "sh");
        Installed.require(
                Cli.finish(new ProcessBuilder("unshare", "--map-root-user", "--net", "true"))
                                .exit()
                        == 0,
                "network namespaces are not allowed here");
        List<String> launcher = Stream.concat(
                        isolated.stream(), Stream.of("mpirun", "--allow-run-as-root", "--oversubscribe", "-np", "2"))
                .toList();
        assertThat(Cli.finish(run(launcher)).exited(0).out()).containsOnlyOnce("64 KiB");
        assertMeasured("2");
    }

    /**
     * An example as it is shipped, but for its size: its own #SBATCH lines ask for two nodes of GPUs.
     *
     * @return the job's log
     */
    private String sbatch(String example, Map<String, String> variables, String arguments) throws Exception {
        Path twin = Files.writeString(
                folder.resolve("twin"),
                "#!/bin/sh\nexec " + Shell.join(Cli.process(List.of()).command()) + " \"$@\"\n");
        assertThat(twin.toFile().setExecutable(true)).isTrue();
        Path script = Files.writeString(
                folder.resolve("job"),
                Files.readString(Cli.example("slurm/" + example)).replaceAll("#SBATCH --(nodes|gpus|ntasks).*", ""));
        ProcessBuilder sbatch = new ProcessBuilder("sbatch", "--wait", "--ntasks=2", "--output=log", script.toString())
                .directory(folder.toFile());
        sbatch.command().addAll(List.of(arguments.split(" ")));
        sbatch.environment().putAll(variables);
        try (OneNodeSlurm slurm = OneNodeSlurm.start()) {
            int exit = Cli.finish(slurm.join(sbatch)).exit();
            String log = Files.readString(folder.resolve("log"));
            assertThat(exit).as(log).isZero();
            return log;
        }
    }

    @Test
    void theNicExampleRunsUnderSlurm() throws Exception {
        Map<String, String> variables =
                Map.of("STUDY", Cli.example("loopback.yaml").toString(), "TRANSPORT", "tcp", "OUT", "out/loopback-run");
        assertThat(sbatch("pollara.sbatch", variables, "--set workload.bytes=64KiB"))
                .contains("Expected duration", "rail 0 (tcp): ok", "Wrote out/loopback-run-validate");
        assertMeasured("3");
    }

    @Test
    void theLibraryExampleMeasuresValidatesAndCalibratesOnAStandInForNccl() throws Exception {
        Map<String, String> variables = new HashMap<>(Installed.emulatedGpu());
        variables.put(
                "STANDIN_DIR", Files.createDirectory(folder.resolve("messages")).toString());
        variables.put("STUDY", Cli.example("library-choices.yaml").toString());
        variables.put("OUT", "out/library");
        String small = "--arm tree-simple --set cluster.gpus_per_node=1 --set workload.bytes=[1KiB,16KiB,64KiB]";
        assertThat(sbatch("library.sbatch", variables, small))
                .contains("Expected duration", "Wrote out/library-validate");
        assertThat(Cli.table(folder.resolve("out/library/results.csv")))
                .hasSize(3)
                .allSatisfy(row -> assertThat(row).containsEntry("status", "ok").containsEntry("algorithm", "Tree"));
        assertThat(folder.resolve("out/library-profile.yaml")).isNotEmptyFile();
    }

    private List<Cli> byHand(ProcessBuilder... ranks) {
        List<CompletableFuture<Cli>> running = new ArrayList<>();
        for (ProcessBuilder rank : ranks) {
            rank.environment()
                    .putAll(Map.of(
                            "PMI_RANK",
                            String.valueOf(running.size()),
                            "PMI_SIZE",
                            String.valueOf(ranks.length),
                            "NCCL_SOCKET_IFNAME",
                            "=lo"));
            running.add(CompletableFuture.supplyAsync(() -> Cli.finish(rank), task -> new Thread(task).start()));
        }
        return running.stream().map(CompletableFuture::join).toList();
    }

    @Test
    void everyRankRefusesAPeerWithAnotherStudy() {
        assertThat(byHand(run(List.of()), run(List.of(), "--set", "workload.contexts=2")))
                .allSatisfy(rank -> assertThat(rank.exited(3).err()).contains("rank 1", "has another study"));
    }

    @Test
    void everyRankHearsThatThereAreTooFewOfThem() {
        assertThat(byHand(run(List.of(), "--set", "cluster.nodes=3"), run(List.of(), "--set", "cluster.nodes=3")))
                .allSatisfy(rank -> assertThat(rank.exited(3).err()).contains("needs 3 nodes", "started 2"));
    }
}
