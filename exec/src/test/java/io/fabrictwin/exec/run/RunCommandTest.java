package io.fabrictwin.exec.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.exec.Cli;
import io.fabrictwin.exec.Installed;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
    private static final Path LOOPBACK = Cli.example("loopback.yaml");

    @TempDir
    Path folder;

    @Test
    void aHangIsARowAndTheRunGoesOn() {
        Installed.libfabric();
        Cli run = Cli.run(
                        "run",
                        Cli.example("efa-doorbell.yaml"),
                        "--transport",
                        "shm",
                        "--arm",
                        "drop",
                        "--arm",
                        "post",
                        "--set",
                        "workload.ending=empty-put",
                        "--timeout",
                        "3s",
                        "--out",
                        folder)
                .exited(1);
        assertThat(run.out()).contains("never rang");
        assertThat(Cli.table(folder.resolve("results.csv")))
                .extracting(row ->
                        row.get("arm") + " " + row.get("engine") + " " + row.get("status") + " " + row.get("repeats"))
                .containsExactly("drop native hang 1", "post native ok 3");
        assertThat(Cli.table(folder.resolve("samples.csv"))).hasSize(3 * 3);
        assertThat(Cli.run("run", LOOPBACK, "--transport", "shm", "--out", folder)
                        .exited(2)
                        .err())
                .contains("never overwritten");
    }

    @Test
    void measuresCalibratesAndValidates() {
        Installed.libfabric();
        Path measured = folder.resolve("run/results.csv");
        Path profile = folder.resolve("mine.yaml");
        Cli.run(
                        "run",
                        LOOPBACK,
                        "--transport",
                        "shm",
                        "--set",
                        "workload.bytes=[8KiB,64KiB,256KiB,1MiB]",
                        "--set",
                        "workload.rounds=20",
                        "--repeats",
                        "1",
                        "--out",
                        measured.getParent())
                .exited(0);
        Cli.run(
                        "calibrate",
                        LOOPBACK,
                        "--measured",
                        measured,
                        "--set",
                        "workload.bytes=[8KiB,64KiB,1MiB]",
                        "--fit",
                        "cluster.nic.port_rate",
                        "cluster.executor.round_cost",
                        "--save",
                        profile,
                        "--out",
                        folder.resolve("fit"))
                .exited(0);
        Cli validation = Cli.run(
                "validate",
                LOOPBACK,
                "--measured",
                measured,
                "--set",
                "workload.bytes=256KiB",
                "--set",
                "cluster.profile=" + profile,
                "--out",
                folder.resolve("check"));
        // How near it comes depends on the machine's load.
        assertThat(validation.exit()).as(validation.err()).isIn(0, 1);
        assertThat(Cli.table(folder.resolve("check/validation.csv")))
                .singleElement()
                .satisfies(row -> assertThat(row.get("error_percent")).isNotEmpty());
    }

    /** The second point stays in its hang until a process is killed. */
    private Object[] stalling(String... more) {
        return Stream.concat(
                        Stream.of(
                                "run",
                                Cli.example("efa-doorbell.yaml"),
                                "--transport",
                                "shm",
                                "--arm",
                                "post",
                                "--set",
                                "workload.ending=[empty-put,flush]",
                                "--repeats",
                                "1",
                                "--out",
                                folder.resolve("out")),
                        Stream.of(more))
                .toArray();
    }

    private Process startAndFinishOnePoint() throws Exception {
        Installed.libfabric();
        Process lead = Cli.process(List.of(), stalling("--timeout", "5min"))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        await(() -> !lead.isAlive()
                || Stream.ofNullable(folder.resolve("out").toFile().listFiles())
                        .flatMap(Stream::of)
                        .anyMatch(file -> file.length() > 0));
        return lead;
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertThat(tries).isLessThan(3000);
            Thread.sleep(100);
        }
    }

    /** A zombie has no command. */
    private static void assertLeaveNothing(List<ProcessHandle> ranks) throws InterruptedException {
        assertThat(ranks).hasSize(2);
        await(() -> ranks.stream().allMatch(rank -> rank.info().command().isEmpty()));
        ranks.forEach(rank -> assertThat(new File("/dev/shm").list())
                .noneMatch(name -> name.startsWith("fabric-twin-" + rank.pid() + "-")));
    }

    @Test
    void aKilledRankEndsTheRunWhichKeepsItsRowsAndResumes() throws Exception {
        Process lead = startAndFinishOnePoint();
        List<ProcessHandle> ranks = lead.children().toList();
        ranks.get(1).destroyForcibly();
        assertThat(lead.waitFor()).isEqualTo(3);
        assertThat(Files.readString(folder.resolve("log")))
                .contains("process " + ranks.get(1).pid(), "was killed by signal 9");
        assertLeaveNothing(ranks);
        List<Map<String, String>> kept = Cli.table(folder.resolve("out/results.csv"));
        assertThat(kept).singleElement().satisfies(row -> assertThat(row).containsEntry("status", "ok"));

        assertThat(Cli.run(stalling("--timeout", "1s")).exited(1).err()).contains("Resuming: 1 of 2");
        assertThat(Cli.table(folder.resolve("out/results.csv")))
                .extracting(row -> row.get("time_us"))
                .containsExactly(kept.get(0).get("time_us"), "");
    }

    @Test
    void ranksDoNotOutliveAKilledLead() throws Exception {
        Process lead = startAndFinishOnePoint();
        List<ProcessHandle> ranks = lead.children().toList();
        lead.destroyForcibly();
        assertLeaveNothing(ranks);
    }

    private Cli withoutCompiler(Object... args) {
        ProcessBuilder command = Cli.process(List.of("-Dtwin.native=" + folder.resolve("native")), args);
        command.environment().put("CXX", "no-such-compiler");
        return Cli.finish(command);
    }

    @Test
    void withoutACompilerEachCommandNamesWhatToInstall() {
        assertThat(withoutCompiler("run", LOOPBACK, "--transport", "tcp", "--out", folder.resolve("out"))
                        .exited(3)
                        .err())
                .containsPattern("sudo (apt|dnf) install .*libfabric-dev");
        assertThat(folder.resolve("out")).doesNotExist();
        assertThat(withoutCompiler("doctor").exited(0).out())
                .containsPattern("tcp +no: .*install")
                .contains("locked memory");
        assertThat(withoutCompiler("build-native").exited(3).err()).contains("Install it");
    }

    @Test
    void aDryRunGivesItsRowsAsJson() throws IOException {
        Cli ran = Cli.run(
                        "run",
                        Cli.example("gin-udma.yaml"),
                        "--transport",
                        "verbs",
                        "--dry-run",
                        "--json",
                        "--set",
                        "workload.bytes=4MiB")
                .exited(0);
        JsonNode first = new ObjectMapper().readTree(ran.out()).get(0);
        assertThat(first.get("ranks").asInt()).isEqualTo(16);
        assertThat(first.get("ranks_per_node").asInt()).isEqualTo(8);
        assertThat(first.get("expected_duration_s").asDouble()).isPositive();
    }

    @Test
    void aDryRunNeedsNoDevice() {
        assertThat(Cli.run(
                                "run",
                                Cli.example("gin-udma.yaml"),
                                "--transport",
                                "verbs",
                                "--dry-run",
                                "--out",
                                folder.resolve("out"))
                        .exited(0)
                        .out())
                .contains(
                        "Ranks: 16, as with srun --nodes 2 --ntasks-per-node 8",
                        "128 MiB of each GPU's",
                        "Expected duration");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | --timeout soon             | --timeout
            2 | --repeats 0                | --repeats 0
            2 | --set cluster.nodes=5000   | limit of 4,096
            3 | --set workload.bytes=1TiB  | of memory on this host
            """)
    void refusesAtOnce(int status, String option, String cause) {
        Installed.libfabric();
        assertThat(Cli.run(Stream.concat(
                                        Stream.of("run", LOOPBACK, "--transport", "shm", "--out", folder),
                                        Stream.of(option.split(" ")))
                                .toArray())
                        .exited(status)
                        .err())
                .contains(cause);
    }
}
