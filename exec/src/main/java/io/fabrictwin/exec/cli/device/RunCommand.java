package io.fabrictwin.exec.cli.device;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.cli.StudyOptions;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Publisher;
import io.fabrictwin.exec.run.Campaign;
import io.fabrictwin.exec.run.Forecast;
import io.fabrictwin.exec.run.Launched;
import io.fabrictwin.exec.run.LibraryRun;
import io.fabrictwin.exec.run.NicRun;
import io.fabrictwin.exec.run.RankRun;
import io.fabrictwin.exec.run.RunTransport;
import io.fabrictwin.hardware.bootstrap.Launch;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bootstrap.RankService;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.gpu.GpuEngine;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.nccl.NcclRank;
import io.fabrictwin.hardware.nic.Procedure;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Time;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        sortOptions = false,
        description = "Execute every arm and sweep point of a study on devices, and check every byte.",
        footer = {
            "",
            "Alone, it starts the ranks on this host. Under srun or mpirun each process is one rank.",
            "An interrupted run resumes when the same command is given again.",
            "",
            "Example:",
            "  twin run examples/loopback.yaml --transport shm"
        })
public final class RunCommand implements Callable<Integer> {
    private static final int MOST_REPEATS = 1000;

    @Mixin
    Console console;

    @Mixin
    StudyOptions input;

    @Option(
            names = "--transport",
            required = true,
            paramLabel = "T",
            description =
                    "efa, verbs, tcp or shm for NICs; hip or cuda for the GPUs of one node; nccl or rccl for the real library.")
    RunTransport transport;

    @Mixin
    OutOption out;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "How long no rank may progress before a round is a hang. Default: 30s.")
    String timeoutText = "30s";

    @Option(
            names = "--repeats",
            paramLabel = "N",
            description = "Measurements of each point, with the arms' order rotated. Default: 3.")
    int repeats = 3;

    @Option(
            names = "--warm-ups",
            paramLabel = "N",
            description = "Untimed runs before each measurement, except on hip and cuda. Default: 2.")
    int warmUps = 2;

    @Option(
            names = "--lanes",
            paramLabel = "WHERE",
            description =
                    "On a NIC transport: gpu runs the lanes as kernels, host on each rank's thread. Default: auto.")
    NicRun.Lanes lanes = NicRun.Lanes.AUTO;

    @Option(names = "--dry-run", description = "Only show the ranks, memory and time that the run needs.")
    boolean dryRun;

    @Override
    public Integer call() {
        Duration timeout = timeout();
        requireCount("--repeats", repeats);
        requireCount("--warm-ups", warmUps);
        Optional<NicTransport> nic = transport.nic();
        if (nic.isEmpty() && lanes == NicRun.Lanes.HOST) {
            throw new BadInputException(
                    "--lanes host: " + transport + " runs only kernels; use --transport shm or tcp");
        }
        Study study = input.load();
        Optional<BackEnd> kernels = nic.isEmpty() || dryRun ? Optional.empty() : backEndFor(study);
        study = nic.isPresent() ? NicRun.byExecutor(study, kernels.isPresent() || lanes == NicRun.Lanes.GPU) : study;
        Optional<Launch> launch = Launch.of(System.getenv());
        if (dryRun) {
            if (launch.map(Launch::leads).orElse(true)) {
                forecast(study, timeout);
            }
            return Exit.OK;
        }
        if (transport.isOneProcess() && launch.isPresent()) {
            throw new BadInputException("--transport " + transport
                    + " drives all of a node's GPUs from one process; start it without srun or mpirun, or as one task");
        }
        if (transport.isOneProcess()) {
            return onGpus(study, timeout);
        }
        Supplier<RankRun> ranks = () -> nic.isPresent()
                ? new NicRun(new Procedure(nic.get(), nic.get().traits(), warmUps, timeout, kernels), console::log)
                : new LibraryRun(transport.library().orElseThrow(), warmUps, timeout);
        return launch.isPresent() ? underLauncher(study, ranks, launch.get()) : alone(study, ranks);
    }

    private Optional<BackEnd> backEndFor(Study study) {
        return lanes.backEndFor(
                () -> console.prepare("Compiling", study.points().size(), "points", () -> NicRun.postsFromHost(study)),
                console::log);
    }

    private void forecast(Study study, Duration timeout) {
        review(study);
        List<Point> points = study.points();
        Forecast forecast = new Forecast(transport, repeats, warmUps, timeout);
        List<Forecast.Estimate> estimates =
                console.prepare("Forecasting", points.size(), "points", () -> forecast.estimates(points));
        console.result(Forecast.columns(points), Forecast.rows(points, estimates));
        forecast.lines(points, estimates).forEach(console::say);
    }

    private int onGpus(Study study, Duration timeout) {
        Measuring measuring = new Measuring(study);
        Engine engine = new GpuEngine(
                transport.backEnd().load(), timeout, study.points().stream().map(Point::plan));
        measuring.measure(point -> engine);
        return measuring.publish();
    }

    private int alone(Study study, Supplier<RankRun> ranks) {
        Measuring measuring = new Measuring(study);
        RankRun run = ranks.get();
        try (RankGroup group = run.startRanks(study.points())) {
            measuring.measure(point -> run.engine(point, group));
        }
        return measuring.publish();
    }

    /** The others stay until the results are written, since a launcher may end the job when one rank leaves. */
    private int underLauncher(Study study, Supplier<RankRun> ranks, Launch launch) {
        Path shared = out.named().orElse(Path.of("out"));
        String digest = UUID.nameUUIDFromBytes(
                        (Version.product() + method() + repeats + study.summary()).getBytes(StandardCharsets.UTF_8))
                .toString();
        RankService rank = transport.nic().isPresent() ? new NativeRank() : new NcclRank();
        return Launched.run(launch, shared, digest, rank, group -> {
            Measuring measuring = new Measuring(study);
            RankRun run = ranks.get();
            run.requireRoom(study.points(), group);
            measuring.measure(point -> run.engine(point, group));
            return measuring.publish();
        });
    }

    private String method() {
        return transport + " warm-ups " + warmUps + " lanes " + lanes + " "
                + IbVariables.from(name -> Optional.ofNullable(System.getenv(name)));
    }

    private List<String> review(Study study) {
        return console.review(
                study,
                warning -> (transport != RunTransport.VERBS || !NicRun.honours(warning))
                        && (transport.library().isEmpty() || !LibraryRun.honours(warning)));
    }

    private Duration timeout() {
        try {
            Duration timeout = Duration.ofNanos(
                    Time.parse(timeoutText.matches("[\\d.]+") ? timeoutText + "s" : timeoutText) / Time.NS);
            if (timeout.toMillis() < 1) {
                throw new IllegalArgumentException("'" + timeoutText + "' is under 1ms; write 30s, say");
            }
            return timeout;
        } catch (IllegalArgumentException e) {
            throw new BadInputException("--timeout: " + e.getMessage(), e);
        }
    }

    private static void requireCount(String option, int count) {
        if (count < 1 || count > MOST_REPEATS) {
            throw new BadInputException(option + " " + count + ": give a number from 1 to " + MOST_REPEATS);
        }
    }

    /** A study on its way into the output folder. */
    private final class Measuring {
        private final Study study;
        private final List<String> warnings;
        private final OutputFolder folder;
        private final Campaign campaign;

        Measuring(Study study) {
            this.study = study;
            warnings = review(study);
            folder = out.measurements(study.name(), "run");
            campaign = new Campaign(study.points(), repeats, folder.path(), method());
        }

        void measure(Function<Point, Engine> engines) {
            try {
                campaign.run(engines, console.progress("Running"));
            } catch (HostException e) {
                Run partial = soFar();
                if (partial.points().isEmpty()) {
                    throw e;
                }
                // Not marked as measured, so that the resumed run may move it aside.
                OutputFolder.forResults(folder.path(), false).write(staging -> Publisher.tables(partial, staging));
                throw new HostException(
                        e.getMessage() + ". The rows measured so far are in "
                                + folder.path().resolve("results.csv") + ", and the same command resumes",
                        e);
            }
        }

        int publish() {
            Run run = soFar();
            console.show(run);
            Publisher.publish(run, folder, staging -> Publisher.attachments(study.points(), staging));
            campaign.discardJournals();
            console.wrote(folder);
            return Exit.of(run);
        }

        private Run soFar() {
            return Run.of(Repeats.ENGINE, console.command(), study.summary(), warnings, campaign.results());
        }
    }
}
