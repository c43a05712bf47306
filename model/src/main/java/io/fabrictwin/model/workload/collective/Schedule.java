package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Symmetry;
import java.util.List;

/** An algorithm whose buffers, flags and connections are in the plan. */
interface Schedule {
    /** Makes a rank's lanes, on any thread and without reading settings. */
    List<Lane> lanes(int rank, int job);

    Symmetry symmetry();
}
