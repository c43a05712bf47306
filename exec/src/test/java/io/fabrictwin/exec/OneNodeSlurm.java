package io.fabrictwin.exec;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A Slurm cluster of one node with 4 CPUs, on loopback, with its own key, ports and folder. Closing it ends its daemons. */
public final class OneNodeSlurm implements AutoCloseable {
    private static final String CONF = """
            ClusterName=twin
            SlurmctldHost=localhost(127.0.0.1)
            CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
            SlurmctldPort=%2$d
            SlurmdPort=%3$d
            SlurmUser=%4$s
            SlurmdUser=%4$s
            AuthType=auth/munge
            AuthInfo=socket=%1$s/munge.socket
            StateSaveLocation=%1$s/state
            SlurmdSpoolDir=%1$s/spool
            SlurmctldPidFile=%1$s/slurmctld.pid
            SlurmdPidFile=%1$s/slurmd.pid
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            MpiDefault=none
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=batch_sched_delay=0,sched_interval=1
            SlurmdParameters=config_overrides
            ReturnToService=2
            MailProg=/bin/true
            NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4
            PartitionName=p Nodes=ALL Default=YES State=UP
            """;
    private static final int TRIES = 600;

    private final Path folder;
    private final Deque<Process> daemons = new ArrayDeque<>();

    private OneNodeSlurm(Path folder) {
        this.folder = folder;
    }

    /** Returns once the node takes jobs. */
    public static OneNodeSlurm start() throws IOException, InterruptedException {
        Stream.of("munged", "slurmctld", "slurmd", "srun").forEach(Installed::program);
        OneNodeSlurm slurm = new OneNodeSlurm(Files.createTempDirectory("slurm"));
        try {
            slurm.boot();
            return slurm;
        } catch (IOException | InterruptedException | RuntimeException e) {
            slurm.close();
            throw e;
        }
    }

    /** Points a command, and any Slurm command that it starts, at this cluster. */
    public ProcessBuilder join(ProcessBuilder command) {
        command.environment().keySet().removeIf(name -> name.matches("(SLURM|SBATCH|SRUN)_.*"));
        command.environment().put("SLURM_CONF", folder.resolve("slurm.conf").toString());
        return command;
    }

    private void boot() throws IOException, InterruptedException {
        byte[] secret = new byte[64];
        new SecureRandom().nextBytes(secret);
        Path key = Files.setPosixFilePermissions(
                Files.write(folder.resolve("munge.key"), secret), PosixFilePermissions.fromString("rw-------"));
        // munged wants a socket that every user could reach.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        Files.createDirectory(folder.resolve("state"));
        Files.createDirectory(folder.resolve("spool"));
        try (ServerSocket controller = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket node = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(
                    folder.resolve("slurm.conf"),
                    CONF.formatted(
                            folder, controller.getLocalPort(), node.getLocalPort(), System.getProperty("user.name")));
        }
        Path socket = folder.resolve("munge.socket");
        daemon(
                "munged",
                "-F",
                "--key-file=" + key,
                "--socket=" + socket,
                "--pid-file=" + folder.resolve("munged.pid"),
                "--seed-file=" + folder.resolve("munged.seed"));
        await(() -> Files.exists(socket));
        daemon("slurmctld", "-D", "-c");
        daemon("slurmd", "-D", "-N", "n1");
        await(() -> Cli.finish(join(new ProcessBuilder("sinfo", "-h", "-o", "%t")))
                .out()
                .strip()
                .equals("idle"));
    }

    private void daemon(String name, String... args) throws IOException {
        List<String> command = Stream.concat(Stream.of(Installed.program(name).toString()), Stream.of(args))
                .toList();
        daemons.push(join(new ProcessBuilder(command))
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
                .start());
    }

    private void await(BooleanSupplier ready) throws IOException, InterruptedException {
        for (int tries = 0; !ready.getAsBoolean(); tries++) {
            if (tries == TRIES || !daemons.stream().allMatch(Process::isAlive)) {
                throw new IllegalStateException("Slurm did not start:\n" + Files.readString(folder.resolve("log")));
            }
            Thread.sleep(200);
        }
    }

    @Override
    public void close() {
        if (daemons.size() > 2) {
            Cli.finish(join(new ProcessBuilder("scancel", "--partition=p")));
        }
        for (Process daemon : daemons) {
            daemon.descendants().forEach(ProcessHandle::destroyForcibly);
            daemon.destroyForcibly().onExit().join();
        }
        FileUtils.deleteQuietly(folder.toFile());
    }
}
