package io.fabrictwin.sim.lane;

import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.shortcut.CallLoad;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.state.Worker;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import org.jspecify.annotations.Nullable;

/**
 * One group's call as a single flow over every link that the call uses. It starts when the last member arrives, and frees
 * them all when it ends. Alone it takes the call's measured time, and beside other flows it shares the links
 * as its channels would: its bytes are one channel's, as a bundle's are.
 */
public final class CallFlow extends Flow {
    private final CallLoad load;
    private final CriticalPath path = new CriticalPath();
    private @Nullable Worker waiting;
    private int arrived;
    private long calls;

    private CallFlow(ClusterState state, CallLoad load, int[] resources) {
        super(state.fairShare, state.links(resources), load.cause());
        this.load = load;
        for (int hop = 0; hop < resources.length; hop++) {
            weigh(hop, load.usage().resource(resources[hop]).wire * load.scale() / channelBytes());
        }
        limit(channelBytes() / Math.max(1, load.time()) * Time.SECOND);
    }

    private double channelBytes() {
        return (double) load.bytes() / Math.max(1, load.channels());
    }

    public static CallFlow of(ClusterState state, CallLoad load) {
        return new CallFlow(
                state,
                load,
                load.usage()
                        .resourcesUsed()
                        .filter(id -> state.link(id) != null)
                        .toArray());
    }

    /** The lane is woken when the call has ended. */
    void arrive(Worker lane) {
        waiting = lane.waitBefore(waiting);
        path.follow(lane.criticalPath);
        if (++arrived == load.members()) {
            calls++;
            if (!start(channelBytes())) {
                ended();
            }
        }
    }

    @Override
    protected CriticalPath criticalPath() {
        return path;
    }

    @Override
    protected void ended() {
        Worker.releaseAll(waiting, path);
        waiting = null;
        arrived = 0;
    }

    public void report(Usage usage, Tally job) {
        usage.add(load.usage(), calls * load.scale());
        job.add(load.totals(), calls * load.scale());
    }
}
