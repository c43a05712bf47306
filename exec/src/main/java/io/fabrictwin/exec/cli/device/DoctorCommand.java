package io.fabrictwin.exec.cli.device;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.doctor.ClusterCheckup;
import io.fabrictwin.exec.doctor.DoctorRank;
import io.fabrictwin.exec.doctor.HostReport;
import io.fabrictwin.exec.output.WholeFile;
import io.fabrictwin.exec.run.Launched;
import io.fabrictwin.exec.run.RunTransport;
import io.fabrictwin.hardware.bootstrap.Launch;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        sortOptions = false,
        description = "Show what this host can run, and how to install what it lacks.",
        footer = {
            "",
            "Under srun or mpirun it also compares the hosts, sends checked puts along and across the rails,",
            "and tries GPU memory and large regions. It exits 3 if a check fails.",
            "",
            "Example:",
            "  twin doctor"
        })
public final class DoctorCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Option(
            names = "--transport",
            paramLabel = "T",
            description = "Exit 3 unless this transport is ready. Under a launcher, try its rails.")
    @Nullable
    RunTransport transport;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where doctor.txt goes, for a bug report. Under a launcher: a shared folder, by default out.")
    @Nullable
    Path folder;

    private final List<String> said = new ArrayList<>();

    @Override
    public Integer call() {
        Optional<Launch> launch = Launch.of(System.getenv());
        if (launch.isEmpty()) {
            return checkHost();
        }
        Path shared = Objects.requireNonNullElse(folder, Path.of("out"));
        return Launched.run(
                launch.get(),
                shared,
                "doctor " + Version.product(),
                new DoctorRank(),
                group -> checkCluster(group, shared));
    }

    private int checkHost() {
        HostReport host = HostReport.of(Sysfs.HOST);
        host.lines().forEach(console::say);
        if (folder != null) {
            writeReport(folder, List.of(host));
        }
        if (transport != null && !host.ready().contains(transport)) {
            throw new HostException("this host cannot run --transport " + transport + "; its line above says why");
        }
        return Exit.OK;
    }

    private int checkCluster(RankGroup group, Path shared) {
        ClusterCheckup checkup = new ClusterCheckup(group, line -> {
            console.say(line);
            said.add(line);
        });
        try {
            checkup.run(Optional.ofNullable(transport));
        } catch (HostException e) {
            said.add("stopped: " + e.getMessage());
            throw e;
        } finally {
            writeReport(shared, checkup.hosts());
        }
        if (!checkup.failed().isEmpty()) {
            throw new HostException(
                    "these checks failed: " + String.join(", ", checkup.failed()) + "; their lines say why");
        }
        return Exit.OK;
    }

    private void writeReport(Path into, List<HostReport> hosts) {
        List<String> lines = new ArrayList<>(List.of(Version.product()));
        lines.addAll(said);
        hosts.forEach(host -> lines.addAll(host.section()));
        Path file = into.resolve("doctor.txt");
        WholeFile.write(file, String.join("\n", lines) + "\n");
        console.log("Wrote " + file + ", which is the file to attach to a bug report");
    }
}
