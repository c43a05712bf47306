package io.fabrictwin.exec.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.exec.Installed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** `run` and `doctor` between two network namespaces, which pass for two hosts. */
class TwoHostsTest {
    private static final List<String> ISOLATED = List.of("unshare", "--map-root-user", "--net", "--uts");

    @TempDir
    Path folder;

    @BeforeAll
    static void requireNamespaces() {
        Installed.libfabric();
        Installed.program("ip");
        ProcessBuilder probe = new ProcessBuilder(ISOLATED.toArray(String[]::new));
        probe.command().add("true");
        Installed.require(Cli.finish(probe).exit() == 0, "network namespaces are not allowed here");
    }

    private ProcessBuilder onBoth(Map<String, String> environment, Object... args) throws Exception {
        for (String name : List.of("made", "moved", "b.pid")) {
            Files.deleteIfExists(folder.resolve(name));
        }
        ProcessBuilder command = Cli.process(List.of(), args).directory(folder.toFile());
        Path script = Path.of(TwoHostsTest.class.getResource("two-hosts.sh").toURI());
        command.command().addAll(0, List.of("bash", script.toString()));
        command.command().addAll(0, ISOLATED);
        command.environment().putAll(environment);
        return command;
    }

    private String ending(String host, int status) throws Exception {
        String log = Files.readString(folder.resolve(host + ".log"));
        assertThat(folder.resolve(host + ".status")).as(log).hasContent(String.valueOf(status));
        return log;
    }

    /** The first point ends, and the second hangs for as long as the timeout. */
    private ProcessBuilder run(Map<String, String> environment, String timeout) throws Exception {
        return onBoth(
                environment,
                Stream.concat(
                                Stream.of("run", Cli.example("efa-doorbell.yaml"), "--timeout", timeout),
                                Stream.of(
                                        "--transport tcp --arm post --set workload.ending=[empty-put,flush] --repeats 1 --out out"
                                                .split(" ")))
                        .toArray());
    }

    private List<String> rows() {
        return Cli.table(folder.resolve("out/results.csv")).stream()
                .map(row -> row.get("status") + " on " + row.get("hosts"))
                .toList();
    }

    @Test
    void aKilledRankAndAWrongSecretEachEndClearlyAndTheRunThenResumes() throws Exception {
        ProcessBuilder first = run(Map.of(), "5min");
        CompletableFuture<Cli> running = CompletableFuture.supplyAsync(() -> Cli.finish(first));
        while (!running.isDone()
                && Stream.ofNullable(folder.resolve("out").toFile().listFiles())
                        .flatMap(Stream::of)
                        .noneMatch(file -> !file.getName().contains("bootstrap") && file.length() > 0)) {
            Thread.sleep(50);
        }
        ProcessHandle.of(
                        Long.parseLong(Files.readString(folder.resolve("b.pid")).strip()))
                .ifPresent(ProcessHandle::destroyForcibly);
        running.join();
        assertThat(ending("a", 3)).containsPattern("rank 1 \\(process \\d+ on b\\) has died");
        assertThat(rows()).containsExactly("ok on 2");

        Map<String, String> given = Map.of(
                "TWIN_BOOTSTRAP", "192.0.2.1:29500", "TWIN_SECRET", "the secret of this job", "TWIN_JOIN_SECONDS", "8");
        Files.writeString(folder.resolve("b.env"), "TWIN_SECRET='the secret of another job'");
        Cli.finish(run(given, "1s"));
        assertThat(ending("b", 3)).contains("refused this rank's secret").doesNotContain("another job");
        assertThat(ending("a", 3)).contains("rank 1 first, did not join", "wrong secret");
        assertThat(rows()).containsExactly("ok on 2");

        Files.delete(folder.resolve("b.env"));
        Cli.finish(run(Map.of("TWIN_BOOTSTRAP", "192.0.2.1:29500", "TWIN_SECRET", "the secret of this job"), "2s"));
        assertThat(ending("a", 1)).contains("Resuming: 1 of 2");
        assertThat(rows()).containsExactly("ok on 2", "hang on 2");
    }

    private Map<String, String> softNics(String family, String settings) throws Exception {
        Cli setup = Cli.finish(new ProcessBuilder(
                Cli.ROOT.resolve("native/src/test/cpp/softnic/setup.sh").toString(),
                family,
                "2",
                folder.resolve("nic").toString()));
        Installed.require(setup.exit() != 3, setup.out());
        Files.writeString(folder.resolve("nic/settings"), settings);
        return setup.exited(0)
                .out()
                .lines()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    @Test
    void doctorFindsIsolatedRailsARegionLimitAndAnOddHostAndWritesOneFile() throws Exception {
        Map<String, String> environment = new HashMap<>(softNics("ionic", "rails=2 max_region=600000000"));
        environment.putAll(Map.of("TWIN_BOOTSTRAP", "192.0.2.1:29500", "TWIN_SECRET", "the secret of this job"));
        Cli.finish(new ProcessBuilder("cp", "-a", "nic/sys", "older").directory(folder.toFile()))
                .exited(0);
        Files.writeString(folder.resolve("older/class/infiniband/ionic_1/fw_ver"), "older");
        Files.writeString(folder.resolve("b.env"), "export SYSFS_PATH=$PWD/older NCCL_IB_TC=104");
        Cli.finish(onBoth(environment, "doctor"));
        assertThat(ending("b", 3)).contains("these checks failed: regions;");
        assertThat(Files.readString(folder.resolve("out/doctor.txt")))
                .contains(
                        "b has ionic on firmware older",
                        "rail 0 (ionic_0:1): ok",
                        "rail 1 (ionic_1:1): ok",
                        "across rails: no path",
                        "regions: failed: host memory registers only up to 512 MiB each",
                        "traffic class 0",
                        "libionic.so.1.0.65",
                        "== b",
                        "NCCL_IB_TC=104")
                .doesNotContain("secret");
    }

    @Test
    void doctorPassesASoundEfaCluster() throws Exception {
        Cli.finish(onBoth(softNics("efa", ""), "doctor"));
        assertThat(ending("a", 0))
                .contains("libfabric 2.6 efa-direct", "with the same versions", "across rails: ok", "regions: ok");
    }

    @Test
    void theTimeoutEndsARankThatIsStuckInsideALibrary() throws Exception {
        // The first point rings 9 times on each queue pair, and the second 18.
        Cli.finish(onBoth(
                softNics("efa", "stall=12"),
                "run",
                Cli.example("efa-doorbell.yaml"),
                "--transport",
                "efa",
                "--arm",
                "post",
                "--repeats",
                "1",
                "--timeout",
                "2s",
                "--out",
                "out"));
        assertThat(ending("a", 3)).contains("is stuck inside a device's library", "the same command resumes");
        assertThat(ending("b", 3)).contains("is stuck inside a device's library");
        assertThat(rows()).containsExactly("ok on 2");
    }
}
