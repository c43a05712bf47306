package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * All-to-all and send-recv, which the libraries build from sends and receives. Every send starts at once. A rank's
 * channels are divided among its peers, and peers that must share a channel share its rate.
 */
final class Exchange implements Schedule {
    /** In one node, a send takes more channels once each would carry this much. */
    private static final long MOST_PER_CHANNEL = 16 * Size.MIB;

    private static final long LEAST_PER_CHANNEL = 64 * Size.KIB;

    private final Cluster cluster;
    private final boolean toAll;
    private final long block;
    private final int input;
    private final int output;
    private final int landed;
    private final int channels;
    private final long setUp;
    private final double localRate;
    private final int[] contexts;
    private final int width;
    private final Optional<Backend> backend;

    Exchange(Call call, PlanBuilder plan) {
        Settings settings = call.settings();
        cluster = call.cluster();
        toAll = call.operation() == Operation.ALL_TO_ALL;
        block = toAll
                ? Operation.share(call.bytes(), call.ranks())
                : Part.of(call.bytes()).bytes();
        int peers = toAll ? call.ranks() : 1;
        input = plan.buffer("input", block * peers);
        output = plan.buffer("output", block * peers);
        landed = plan.flag("messages landed");
        int available = call.spansNodes() ? call.channels() : call.bounded(settings.get(CollectiveKeys.P2P_CHANNELS));
        int perPeer = perPeer(call, available);
        channels = (int) Math.min(available, (long) perPeer * peers);
        long turns = Part.ceilDiv(peers, channels / perPeer);
        setUp = settings.get(CollectiveKeys.P2P_PEER_COST) * peers;
        // The sends inside a node are consecutive, so they are spread over the channels before any two share one.
        localRate = settings.get(CollectiveKeys.P2P_RATE)
                * Math.min(channels, perPeer * (toAll ? cluster.gpusPerNode() : 1));
        if (call.spansNodes()) {
            Stripes stripes = new Stripes(call, plan, Protocol.SIMPLE);
            width = stripes.width(perPeer, block);
            double rate = settings.get(CollectiveKeys.P2P_NETWORK_RATE) * perPeer / turns / width;
            List<Integer> ids =
                    IntStream.range(0, stripes.distinct(channels)).boxed().toList();
            contexts = stripes.connect(ids, "", true, toAll ? Peers.everyone(call.ranks()) : neighbours(), rate);
            backend = Optional.of(stripes.backend());
        } else {
            width = 1;
            contexts = new int[0];
            backend = Optional.empty();
        }
    }

    private int perPeer(Call call, int available) {
        Settings settings = call.settings();
        int most = call.spansNodes()
                ? settings.find(CollectiveKeys.CHANNELS_PER_NET_PEER)
                        .orElse(settings.get(CollectiveKeys.P2P_NETWORK_CHANNELS))
                : Math.max(1, available / call.ranks());
        int count = (int) Math.min(Math.min(most, available), Part.ceilDiv(block, LEAST_PER_CHANNEL));
        while (!call.spansNodes() && block / count > MOST_PER_CHANNEL && 2 * count <= available) {
            count *= 2;
        }
        return count;
    }

    private Peers neighbours() {
        return Peers.of(rank -> ifRemote(rank, 1), rank -> ifRemote(rank, -1));
    }

    private int[] ifRemote(int rank, int distance) {
        int peer = Math.floorMod(rank + distance, cluster.ranks());
        return cluster.sameNode(rank, peer) ? new int[0] : new int[] {peer};
    }

    int channels() {
        return channels;
    }

    Optional<Backend> backend() {
        return backend;
    }

    @Override
    public Symmetry symmetry() {
        return Symmetry.NODES;
    }

    @Override
    public List<Lane> lanes(int rank, int job) {
        int gpus = cluster.gpusPerNode();
        int first = rank - cluster.gpuOf(rank);
        int remotePeers = toAll ? cluster.ranks() - gpus : ifRemote(rank, 1).length;
        long expected =
                toAll ? (long) remotePeers * width + (gpus > 1 ? gpus : 0) : ifRemote(rank, -1).length > 0 ? width : 1;
        Script local = Script.sequence();
        if (toAll) {
            local = Script.of(op -> {
                op.copy().legs(gpus).from(rank, input, first * block, block).into(first, output, rank * block, block);
                op.source().perLeg(0, block);
                op.target().perLeg(1, 0);
            });
            local = gpus > 1
                    ? Script.sequence(
                            local, Script.of(op -> op.notify(first, landed).legs(gpus)))
                    : local;
        } else if (remotePeers == 0) {
            int next = (rank + 1) % cluster.ranks();
            local = Script.sequence(
                    Script.of(op -> op.copy().from(rank, input, 0, block).into(next, output, 0, block)),
                    Script.of(op -> op.notify(next, landed)));
        }
        Script script = Script.sequence(
                new Loop(rank, turn -> 0).overhead(setUp).times(1),
                Script.loop(remotePeers, width, (turn, stripe, op) -> put(rank, (int) turn, stripe, op)),
                local,
                Script.of(op -> op.await(landed, expected)));
        return List.of(Lane.of("sends", job, script).limitedTo(localRate));
    }

    /** Ranks take the other nodes in turn, and in each start from the GPU in their own place. */
    private void put(int rank, int turn, int stripe, Op op) {
        int gpus = cluster.gpusPerNode();
        int node = (cluster.nodeOf(rank) + 1 + turn / gpus) % cluster.nodes();
        int peer = toAll ? node * gpus + (rank + turn) % gpus : node * gpus;
        long start = Part.start(block, stripe, width);
        long size = Part.size(block, stripe, width);
        op.put(contexts[(turn * width + stripe) % contexts.length], peer)
                .from(rank, input, (toAll ? peer * block : 0) + start, size)
                .into(peer, output, (toAll ? rank * block : 0) + start, size)
                .signal(landed);
    }
}
