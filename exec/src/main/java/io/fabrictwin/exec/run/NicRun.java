package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.gpu.GpuEngine;
import io.fabrictwin.hardware.host.GpuDrivers;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.hardware.nic.DeviceRequirements;
import io.fabrictwin.hardware.nic.Footprint;
import io.fabrictwin.hardware.nic.NicEngine;
import io.fabrictwin.hardware.nic.Procedure;
import io.fabrictwin.hardware.nic.RankPlacement;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.hardware.rank.NicRequirements;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a study needs of this host before any rank starts on a NIC transport, and each point's engine. */
public final class NicRun implements RankRun {
    private static final Pattern MEMORY_KEY = Pattern.compile("(workload|workloads\\.[^.]+)\\.memory");

    private final Procedure procedure;
    private final Optional<BackEnd> gpu;

    /** The values of {@code --lanes}. */
    public enum Lanes {
        /** On the GPU if this host has one, unless the study has only a host's own posts, as a benchmark's are. */
        AUTO,
        GPU,
        HOST;

        /**
         * One answer serves the whole study, so that all its arms run alike.
         *
         * @param postsFromHost gives {@link NicRun#postsFromHost}, and is asked only where that decides
         * @param log hears why the lanes stay on the host although there is a GPU
         */
        public Optional<BackEnd> backEndFor(BooleanSupplier postsFromHost, Consumer<String> log) {
            return switch (this) {
                case HOST -> Optional.empty();
                case GPU -> Optional.of(requireGpu("--lanes is gpu", "--lanes host"));
                case AUTO ->
                    postsFromHost.getAsBoolean()
                            ? Optional.empty()
                            : usableGpu(problem -> log.accept("warning: the lanes stay on the host: " + problem));
            };
        }
    }

    /** @param log hears why buffers stay in host memory although there is a GPU */
    public NicRun(Procedure procedure, Consumer<String> log) {
        this.procedure = procedure;
        this.gpu = procedure.transport().isSoftware()
                ? Optional.empty()
                : usableGpu(problem -> log.accept("warning: buffers stay in host memory: " + problem));
    }

    /** Whether every point has only a host's own posts. It compiles them, up to the first that has others. */
    public static boolean postsFromHost(Study study) {
        List<Point> points = study.points();
        return IntStream.range(0, points.size())
                .mapToObj(i ->
                        WorkMeter.part(i, points.size(), points.get(i)::plan).contexts())
                .allMatch(contexts -> !contexts.isEmpty()
                        && contexts.stream()
                                .allMatch(context -> context.transport().posting() == Posting.HOST));
    }

    /** The study as our executor runs it: some workloads' ops, and the costs that apply, depend on who posts. */
    public static Study byExecutor(Study study, boolean inKernels) {
        Transports.Poster poster = inKernels ? Transports.Poster.KERNELS : Transports.Poster.EXECUTOR;
        return study.with(Transports.POSTER.name() + "=" + Types.word(poster));
    }

    /** Whether a warning only says that the simulator ignores a variable that `run` honours. */
    public static boolean honours(String warning) {
        return IbVariables.NAMES.stream().anyMatch(name -> warning.contains("env." + name + " is not modelled"));
    }

    static boolean asksForGpu(Point point) {
        return point.settings().all().stream()
                .anyMatch(setting -> MEMORY_KEY.matcher(setting.key()).matches()
                        && setting.value().text().equalsIgnoreCase("gpu"));
    }

    private static Optional<BackEnd> usableGpu(Consumer<String> problems) {
        try {
            GpuDrivers.present().ifPresent(GpuEngine::devices);
            return GpuDrivers.present();
        } catch (HostException e) {
            problems.accept(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private DeviceRequirements requirementsOf(Point point) {
        Settings settings = point.settings();
        IbVariables variables = IbVariables.from(name ->
                settings.setting("env." + name).map(setting -> setting.value().text()));
        if (!asksForGpu(point)) {
            return new DeviceRequirements(gpu, variables, NicRequirements.NEAREST);
        }
        BackEnd backEnd = requireGpu("workload.memory is gpu", "--set workload.memory=host");
        return new DeviceRequirements(Optional.of(backEnd), variables, NicRequirements.NEAREST);
    }

    private static BackEnd requireGpu(String need, String mend) {
        BackEnd backEnd = GpuDrivers.present()
                .orElseThrow(() -> new HostException(need + ", but this host has no CUDA or ROCm device; use " + mend));
        backEnd.load();
        return backEnd;
    }

    /** Refuses what is sure to fail, before any cluster time is spent on the points that come first. */
    public List<Footprint> preflight(List<Point> points) {
        List<Footprint> footprints = points.stream()
                .map(point -> Footprint.of(procedure.survey(
                        point.plan(), requirementsOf(point).gpu().isPresent())))
                .toList();
        procedure.transport().backEnd().load();
        procedure.transport().requirePorts(Sysfs.HOST);
        return footprints;
    }

    @Override
    public RankGroup startRanks(List<Point> points) {
        return RankRun.start(preflight(points), NativeRank::command);
    }

    @Override
    public void requireRoom(List<Point> points, RankGroup group) {
        preflight(points).forEach(footprint -> new RankPlacement(footprint, group.members(), procedure.transport()));
    }

    @Override
    public Engine engine(Point point, RankGroup group) {
        return new NicEngine(group, procedure, requirementsOf(point));
    }
}
