package io.fabrictwin.sim.timed;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.hardware.Endpoint;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.FairShare;
import io.fabrictwin.sim.flow.Link;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.memory.Ledger;
import io.fabrictwin.sim.memory.RaceWatch;
import io.fabrictwin.sim.telemetry.Tracer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** What all parts of one simulation share. */
final class Machine {
    /** Each costs about a kilobyte. */
    private static final int MOST_IN_FLIGHT = 1 << 22;

    final Plan plan;
    final Fabric fabric;
    final NodeFold fold;
    final Tracer tracer;
    final Clock clock = new Clock();
    final FairShare network = new FairShare(clock);
    final RaceWatch races;
    final Ledger ledger;
    final Rank[] ranks;
    final JobClock[] jobs;
    final Memory[] memories;
    final List<LaneRun> lanes = new ArrayList<>();
    final List<PeerStream> streams = new ArrayList<>();
    final List<NetworkPath> networkPaths = new ArrayList<>();
    final List<DirectPath> directPaths = new ArrayList<>();
    final List<Pipeline> pipelines = new ArrayList<>();
    final Pool<Transfer> transfers = new Pool<>(this::newTransfer);
    final Pool<Notice> notices = new Pool<>(() -> new Notice(this));
    /** Ops begun so far, and the lane that began the latest. */
    long ops;

    @Nullable
    LaneRun lastLane;

    /** Until a value is stored in one, flags only grow. */
    boolean flagsStored;

    private final @Nullable Link[] links;
    private final Map<Integer, Pipeline> pipelinesById = new HashMap<>();

    private final double jitter;
    private final SplittableRandom random;

    Machine(Plan plan, Fabric fabric, NodeFold fold, Tracer tracer, SplittableRandom random) {
        this.plan = plan;
        this.fabric = fabric;
        this.fold = fold;
        this.tracer = tracer;
        this.random = random;
        jitter = plan.noise().jitter();
        races = new RaceWatch(fold.ranks(), plan.buffers().size());
        ledger = new Ledger(plan, fold.ranks());
        links = new Link[fabric.size()];
        memories = plan.buffers().stream().map(Buffer::memory).toArray(Memory[]::new);
        jobs = plan.jobs().stream().map(JobClock::new).toArray(JobClock[]::new);
        ranks = new Rank[fold.ranks()];
    }

    long time() {
        return clock.elapsed();
    }

    long jittered(long latency) {
        return jitter == 0 ? latency : latency + Math.round(latency * jitter * random.nextDouble());
    }

    Memory memory(Range range) {
        return range.buffer() == Op.NONE ? Memory.GPU : memories[range.buffer()];
    }

    /** The links of those resources that can limit. */
    Link[] links(int[] resources) {
        Link[] limiting = new Link[resources.length];
        int count = 0;
        for (int resource : resources) {
            int id = fold.standIn(fabric, resource);
            Link link = links[id];
            if (link == null && fabric.rate(id) != Rate.UNLIMITED) {
                link = new Link(fabric.rate(id), Cause.of(fabric.kind(id)));
                links[id] = link;
            }
            if (link != null) {
                limiting[count++] = link;
            }
        }
        return Arrays.copyOf(limiting, count);
    }

    Pipeline pipeline(Endpoint end) {
        return pipelinesById.computeIfAbsent(fabric.pipeline(end), id -> {
            Pipeline pipeline = new Pipeline(plan.cluster().nic().wqeCost());
            pipelines.add(pipeline);
            return pipeline;
        });
    }

    private Transfer newTransfer() {
        if (transfers.all().size() + streams.size() >= MOST_IN_FLIGHT) {
            throw new BadInputException(
                    "the plan needs more than " + Numbers.grouped(MOST_IN_FLIGHT)
                            + " queue pairs and WQEs at once, which is the simulator's limit; use fewer ranks or puts, or limit cluster.nic.send_queue_depth");
        }
        return new Transfer(this);
    }
}
