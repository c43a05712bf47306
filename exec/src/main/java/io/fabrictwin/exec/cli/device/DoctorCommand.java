package io.fabrictwin.exec.cli.device;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.run.Checkup;
import io.fabrictwin.exec.run.Launched;
import io.fabrictwin.exec.run.Rails;
import io.fabrictwin.exec.run.Transport;
import io.fabrictwin.hardware.bootstrap.Launch;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.Version;
import java.nio.file.Path;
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
            "Under srun or mpirun it also sends checked puts over every rail, and exits 3 if one fails.",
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
    Transport transport;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A shared folder in which launched ranks meet. Default: out.")
    Path meetings = Path.of("out");

    @Override
    public Integer call() {
        Optional<Launch> launch = Launch.of(System.getenv());
        if (launch.isEmpty()) {
            checkHost();
            return Exit.OK;
        }
        return Launched.run(launch.get(), meetings, "doctor " + Version.product(), new NativeRank(), group -> {
            checkHost();
            NicTransport nic = Optional.ofNullable(transport)
                    .flatMap(Transport::nic)
                    .orElseGet(() -> Rails.transportOf(Sysfs.HOST));
            if (!Rails.tryAll(group, nic, console::say)) {
                throw new HostException("not every rail works; mend it, or leave it out with NCCL_IB_HCA");
            }
            return Exit.OK;
        });
    }

    private void checkHost() {
        Checkup checkup = new Checkup(Sysfs.HOST);
        checkup.lines().forEach(console::say);
        if (transport != null && !checkup.canRun(transport)) {
            throw new HostException("this host cannot run --transport " + transport + "; its line above says why");
        }
    }
}
