package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.host.Resources;
import io.fabrictwin.hardware.nic.Footprint;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.study.Point;
import java.util.List;
import java.util.function.Supplier;

/** A way to measure a study with a process for each rank. It refuses what is sure to fail before it measures anything. */
public interface RankRun {
    /** Starts as many ranks on this host as the largest point needs. */
    RankGroup startRanks(List<Point> points);

    /** The same checks, for ranks that a launcher started. */
    void requireRoom(List<Point> points, RankGroup group);

    Engine engine(Point point, RankGroup group);

    /** Starts enough ranks for the largest of the footprints, if this host has the memory for each. */
    static RankGroup start(List<Footprint> footprints, Supplier<ProcessBuilder> command) {
        long free = Resources.freeBytes();
        footprints.forEach(footprint -> Footprint.requireMemory(footprint.ranks(), "this host", free));
        int most = footprints.stream()
                .mapToInt(footprint -> footprint.ranks().size())
                .max()
                .orElseThrow();
        return RankGroup.start(most, command);
    }
}
