package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.study.Point;
import java.util.List;

/** A way to measure a study with a process for each rank. It refuses what is sure to fail before it measures anything. */
public interface RankRun {
    /** Starts as many ranks on this host as the largest point needs. */
    RankGroup startRanks(List<Point> points);

    /** The same checks, for ranks that a launcher started. */
    void requireRoom(List<Point> points, RankGroup group);

    Engine engine(Point point, RankGroup group);
}
