package io.fabrictwin.model.workload.gin;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.policy.ChannelIds;
import io.fabrictwin.model.policy.Connection;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;

/** Each round, a rank puts {@code workload.bytes} over its contexts, waits for its sources, and then for its senders' signals. */
public final class GinPut implements Workload {
    public enum Completion {
        FLUSH,
        COUNTER
    }

    public static final Key<TrafficPattern> PATTERN = Key.of(
            "workload.pattern",
            Types.choice(TrafficPattern.class),
            "rail-peer",
            "Whom a rank puts to: its GPU's counterpart on the next node, the next rank, rank 0, or everyone.");
    public static final Key<Integer> CONTEXTS =
            Key.of("workload.contexts", Types.integer(1, 4096), "4", "GIN contexts, each driven by one block.");
    public static final Key<Integer> PUTS =
            Key.of("workload.puts", Types.integer(1, 1 << 24), "1", "Puts of each context to each peer in a round.");
    public static final Key<Completion> COMPLETION = Key.of(
            "workload.completion",
            Types.choice(Completion.class),
            "flush",
            "How a block learns that its sources are free.");
    public static final Key<Long> STAGGER =
            Key.of("workload.stagger", Types.TIME, "0", "Each rank starts this much later than the one before.");
    public static final Key<Integer> NET_CHANNELS = Key.of(
            "workload.net_channels",
            Types.integer(0, ChannelIds.MAX_CHANNELS),
            "0",
            "Ordinary NET channels, connected before the contexts.");
    public static final Key<Long> NET_BYTES =
            Key.of("workload.net_bytes", Types.SIZE, "0", "What a rank sends over those channels within a round.");
    public static final Key<Long> ROUND_COST = Key.of(
            "cluster.gin.round_cost", Types.TIME, "0", "The launch and barrier of one round of RCCL's GIN benchmark.");

    @Override
    public String kind() {
        return "gin-put";
    }

    @Override
    public List<Key<?>> keys() {
        return List.of(PATTERN, CONTEXTS, PUTS, COMPLETION, STAGGER, NET_CHANNELS, NET_BYTES, ROUND_COST);
    }

    @Override
    public List<String> ignores() {
        return List.of("cluster.interconnect.");
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Cluster cluster = plan.cluster();
        TrafficPattern pattern = settings.get(PATTERN);
        if (pattern == TrafficPattern.RAIL_PEER ? cluster.nodes() < 2 : cluster.ranks() < 2) {
            throw settings.error(
                    Cluster.NODES,
                    "the pattern " + Types.word(pattern) + " needs a second "
                            + (pattern == TrafficPattern.RAIL_PEER ? "node" : "rank") + "; set it to 2 or more");
        }
        long bytes = settings.get(WorkloadKeys.BYTES);
        long stagger = settings.get(STAGGER);
        if (stagger > Time.MAX / cluster.ranks()) {
            throw settings.error(STAGGER, "the last rank would start more than a day late; lower it");
        }
        if (bytes > Size.MAX / pattern.inboxes(cluster, 0)) {
            throw settings.error(
                    WorkloadKeys.BYTES,
                    "rank 0 would receive more than the limit of " + Size.format(Size.MAX) + "; lower it");
        }
        Transport transport = plan.ginTransport();
        int job = plan.job(Job.of(cluster.ranks(), bytes)
                .with(Columns.BACKEND, transport.backend().toString())
                .withLaunch(settings.get(ROUND_COST))
                .withSymmetry(pattern == TrafficPattern.INCAST || stagger > 0 ? Symmetry.NONE : Symmetry.NODES));
        plan.repeat(settings.get(WorkloadKeys.ROUNDS));
        addNetChannels(settings, plan, job);

        int contexts = settings.get(CONTEXTS);
        PutLanes.Shape shape = new PutLanes.Shape(
                pattern, bytes, contexts, settings.get(PUTS), settings.get(COMPLETION) == Completion.COUNTER, stagger);
        plan.lanes(
                new PutLanes(
                        plan,
                        shape,
                        "context",
                        job,
                        plan.ginContexts(contexts, transport),
                        settings.get(WorkloadKeys.MEMORY))::of);
    }

    /** Even idle channels matter: they take turns in the pipelines' rotation, and the low ids. */
    private static void addNetChannels(Settings settings, PlanBuilder plan, int job) {
        int channels = settings.get(NET_CHANNELS);
        if (channels == 0) {
            return;
        }
        Transport transport = plan.netTransport();
        Peers peers = Peers.everyone(plan.cluster().ranks());
        int[] contexts = new int[channels];
        for (int id = 0; id < channels; id++) {
            contexts[id] =
                    plan.connect(new Connection("channel " + id, Context.Role.NET, id, id, 1, true, transport, peers));
        }
        long bytes = settings.get(NET_BYTES);
        if (bytes > 0) {
            PutLanes.Shape shape =
                    new PutLanes.Shape(settings.get(PATTERN), bytes, channels, 1, false, settings.get(STAGGER));
            plan.lanes(new PutLanes(plan, shape, "channel", job, contexts[0], settings.get(WorkloadKeys.MEMORY))::of);
        }
    }
}
