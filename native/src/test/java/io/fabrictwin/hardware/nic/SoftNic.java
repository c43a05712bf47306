package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.Needs;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/** A host with software NICs under the real providers, and ranks on it. See src/test/cpp/softnic. */
final class SoftNic implements AutoCloseable {
    static final String NEWEST = "2.6.0";
    /** The libraries that the executor was built against. */
    static final String SYSTEM = "system";

    private static final int LACKING = 3;

    private final Path folder;
    private final NicTransport transport;
    private final Map<String, String> environment = new HashMap<>();
    private RankGroup group;

    /** A destroyed queue pair, as the NIC saw it. {@code serial} rises with each that a process creates. */
    record Logged(
            int pid,
            int serial,
            int nic,
            int peerNic,
            int pipeline,
            int doorbells,
            int wqes,
            int reads,
            List<Integer> classLevelTimeoutRetries) {
        static Logged of(String line) {
            List<Integer> n = Stream.of(line.split(" ")).map(Integer::valueOf).toList();
            return new Logged(
                    n.get(0), n.get(1), n.get(2), n.get(3), n.get(4), n.get(5), n.get(6), n.get(7), n.subList(8, 12));
        }
    }

    /** @param family efa or ionic */
    SoftNic(String family, int nics, String libfabric, Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        transport = family.equals("efa") ? NicTransport.EFA : NicTransport.VERBS;
        Needs.backEnd(family.equals("efa") ? BackEnd.LIBFABRIC : BackEnd.VERBS);
        Process setup = new ProcessBuilder(
                        Cases.ROOT
                                .resolve("native/src/test/cpp/softnic/setup.sh")
                                .toString(),
                        family,
                        String.valueOf(nics),
                        folder.toString(),
                        libfabric)
                .redirectErrorStream(true)
                .start();
        List<String> lines = setup.inputReader().lines().toList();
        Needs.that(setup.waitFor() != LACKING, String.join("\n", lines));
        assertThat(setup.exitValue()).as(String.join("\n", lines)).isZero();
        lines.stream().map(line -> line.split("=", 2)).forEach(pair -> environment.put(pair[0], pair[1]));
    }

    /** The ranks' variables, which may be changed until they start. */
    Map<String, String> environment() {
        return environment;
    }

    SoftNic start(int ranks, String... jvmOptions) {
        group = Cases.group(ranks, List.of(jvmOptions), environment);
        return this;
    }

    RankGroup group() {
        return group;
    }

    /** Replaces the settings of softnic.h, and empties the log. */
    SoftNic set(String settings) throws IOException {
        Files.writeString(folder.resolve("settings"), settings);
        Files.deleteIfExists(folder.resolve("log"));
        return this;
    }

    Engine engine() {
        return engine(Cases.PATIENT, DeviceRequirements.NONE);
    }

    /** With one warm-up. */
    Engine engine(Duration timeout, DeviceRequirements requirements) {
        return new NicEngine(group, new Procedure(transport, 1, timeout), requirements);
    }

    List<Logged> log() {
        return Assertions.linesOf(folder.resolve("log")).stream()
                .map(Logged::of)
                .toList();
    }

    @Override
    public void close() {
        if (group != null) {
            group.close();
        }
    }
}
