package io.fabrictwin.sim.state;

import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.flow.FairShare;
import io.fabrictwin.sim.flow.Link;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.memory.Ledger;
import io.fabrictwin.sim.memory.RaceWatch;
import io.fabrictwin.sim.telemetry.Tracer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** What all parts of one simulation share: the clock, the links, the memories' watchers, and every rank's flags. */
public final class ClusterState {
    public final Plan plan;
    public final Fabric fabric;
    public final NodeFold fold;
    public final Tracer tracer;
    public final Clock clock = new Clock();
    public final FairShare fairShare;
    public final RaceWatch races;
    public final Ledger ledger;
    public final JobClock[] jobs;

    final ObjectPool<PendingNotify> notifies = new ObjectPool<>(() -> new PendingNotify(this));

    private final Memory[] memories;
    private final RankTable<RankFlag> flags;
    private final @Nullable Link[] links;
    private final double jitter;
    private final SplittableRandom random;

    public ClusterState(
            Plan plan, Fabric fabric, NodeFold fold, Tracer tracer, SplittableRandom random, boolean maySharedSolve) {
        this.plan = plan;
        this.fabric = fabric;
        this.fold = fold;
        this.tracer = tracer;
        this.random = random;
        fairShare = new FairShare(clock, maySharedSolve);
        jitter = plan.noise().jitter();
        races = new RaceWatch(fold.ranks(), plan.buffers().size());
        ledger = new Ledger(plan, fold.ranks());
        links = new Link[fold.resources(fabric)];
        memories = plan.buffers().stream().map(Buffer::memory).toArray(Memory[]::new);
        jobs = plan.jobs().stream().map(JobClock::new).toArray(JobClock[]::new);
        flags = new RankTable<>(fold.ranks(), plan.flags().size(), (rank, index) -> new RankFlag(this));
    }

    public long jittered(long latency) {
        return jitter == 0 ? latency : latency + Math.round(latency * jitter * random.nextDouble());
    }

    public Memory memory(Range range) {
        return range.buffer() == Op.NONE ? Memory.GPU : memories[range.buffer()];
    }

    /** A signal or counter of a simulated rank. */
    public RankFlag flag(int rank, int index) {
        return flags.get(rank, index);
    }

    /** The link of a resource, or of its image among the simulated nodes. Null if it never limits. */
    public @Nullable Link link(int resource) {
        int slot = fold.slot(fabric, resource);
        if (links[slot] == null && fabric.rate(resource) != Rate.UNLIMITED) {
            links[slot] = new Link(fabric.rate(resource) / fold.sharers(fabric, resource), fabric.kind(resource));
        }
        return links[slot];
    }

    /** The links of those resources that can limit. */
    public Link[] links(int[] resources) {
        Link[] limiting = new Link[resources.length];
        int count = 0;
        for (int resource : resources) {
            Link link = link(resource);
            if (link != null) {
                limiting[count++] = link;
            }
        }
        return Arrays.copyOf(limiting, count);
    }
}
