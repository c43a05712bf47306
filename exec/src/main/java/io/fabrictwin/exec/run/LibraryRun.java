package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.host.GpuDrivers;
import io.fabrictwin.hardware.nccl.CallProgram;
import io.fabrictwin.hardware.nccl.CollectiveLibrary;
import io.fabrictwin.hardware.nccl.NcclEngine;
import io.fabrictwin.hardware.nccl.NcclRank;
import io.fabrictwin.hardware.nccl.NcclSessions;
import io.fabrictwin.hardware.nic.Footprint;
import io.fabrictwin.hardware.nic.RankPlacement;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.study.Point;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A study's calls on the real NCCL or RCCL. */
public final class LibraryRun implements RankRun {
    private static final String VARIABLE = "env.";

    private final CollectiveLibrary library;
    private final int warmUps;
    private final Duration timeout;
    private final NcclSessions sessions;
    private final IdentityHashMap<Point, Engine> engines = new IdentityHashMap<>();

    public LibraryRun(CollectiveLibrary library, int warmUps, Duration timeout) {
        this.library = library;
        this.warmUps = warmUps;
        this.timeout = timeout;
        sessions = new NcclSessions(library);
    }

    /** Whether a warning only says that the simulator ignores a variable. The library gets them all. */
    public static boolean honours(String warning) {
        return warning.matches("(?s).*\\benv\\.\\S+ (is not modelled|has no effect).*");
    }

    private List<Footprint> preflight(List<Point> points) {
        List<Footprint> footprints = points.stream()
                .map(point -> new CallProgram(point.plan()).footprint())
                .toList();
        if (!GpuDrivers.has(library.backEnd())) {
            throw new HostException(
                    "--transport " + library + " needs " + (library == CollectiveLibrary.NCCL ? "an NVIDIA" : "an AMD")
                            + " GPU, and this host has none; --dry-run needs no GPU");
        }
        library.backEnd().load();
        return footprints;
    }

    @Override
    public RankGroup startRanks(List<Point> points) {
        return RankRun.start(preflight(points), () -> NativeRank.command(NcclRank.class));
    }

    @Override
    public void requireRoom(List<Point> points, RankGroup group) {
        preflight(points).forEach(footprint -> new RankPlacement(footprint, group.members()));
    }

    @Override
    public Engine engine(Point point, RankGroup group) {
        return engines.computeIfAbsent(
                point, absent -> new NcclEngine(group, sessions, variablesOf(point), warmUps, timeout));
    }

    /** The study's own. A profile's only describe the cluster. */
    private static Map<String, String> variablesOf(Point point) {
        Map<String, String> variables = new TreeMap<>();
        for (Setting setting : point.settings().all()) {
            if (setting.key().startsWith(VARIABLE) && !setting.inherited()) {
                variables.put(
                        setting.key().substring(VARIABLE.length()),
                        setting.value().text());
            }
        }
        return variables;
    }
}
