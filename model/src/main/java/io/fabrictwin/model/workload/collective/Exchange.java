package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What the libraries build from sends and receives: all-to-all, send-recv and RCCL's direct all-gather. As many sends
 * as the channels hold start at once, and peers that must share a channel share its rate.
 */
final class Exchange implements Schedule {
    /** Relayed blocks go in about this many pieces, so that crossing the node overlaps with the network. */
    private static final int RELAYED_PIECES = 16;

    private static final long LEAST_PIECE = 128 * Size.KIB;

    private final Cluster cluster;
    private final int gpus;
    private final boolean toAll;
    private final long block;
    /** From one peer's block of the input to the next. A gather sends the same to all. */
    private final long inputStep;

    private final int input;
    private final int output;
    private final int landed;
    private final int channels;
    private final long setUp;
    private final double channelRate;
    private final PeerChannels shares;
    private final int[] contexts;
    private final int width;

    /** The most peers in other nodes that a rank sends to at a time. */
    private final int window;

    private final Optional<Backend> backend;
    private final Optional<Relay> relay;

    /** PXN: where a GPU keeps what its node's GPUs send along its rail, and the first of their flags. */
    private record Relay(int staging, int firstFlag, int pieces) {}

    Exchange(Call call, PlanBuilder plan) {
        Settings settings = call.settings();
        cluster = call.cluster();
        gpus = cluster.gpusPerNode();
        toAll = call.operation() != Operation.SEND_RECV;
        block = toAll
                ? Operation.share(call.bytes(), call.ranks())
                : Part.of(call.bytes()).bytes();
        inputStep = call.operation() == Operation.ALL_TO_ALL ? block : 0;
        int peers = toAll ? call.ranks() : 1;
        input = plan.buffer("input", block + inputStep * (peers - 1));
        output = plan.buffer("output", block * peers);
        landed = plan.flag("messages landed");
        shares = PeerChannels.of(call, block);
        channels = shares.busy(peers);
        setUp = settings.get(CollectiveKeys.P2P_PEER_COST) * peers;
        channelRate = settings.get(CollectiveKeys.P2P_RATE);
        int remote = toAll ? call.ranks() - gpus : 1;
        window = shares.atOnce(call.library(), remote);
        relay = toAll && relays(call) ? Optional.of(relay(plan)) : Optional.empty();
        if (call.spansNodes()) {
            Stripes stripes = new Stripes(call, plan, shares.protocol(), CollectiveKeys.P2P_NETWORK_EFFICIENCY);
            // A full window loads every queue pair with whole messages. Only a hash would tell their stripes apart.
            boolean whole =
                    window < remote && relay.isEmpty() && cluster.network().routing() != Network.Routing.HASH;
            width = whole ? 1 : stripes.width(shares.perPeer(), block);
            int streams = width * (relay.isPresent() ? cluster.nodes() - 1 : window);
            double rate = settings.get(CollectiveKeys.P2P_NETWORK_RATE) * shares.busy(remote) / streams;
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

    private static boolean relays(Call call) {
        return call.spansNodes()
                && call.hasRails()
                && call.cluster().interconnect().kind() != Interconnect.Kind.PCIE
                && !call.settings()
                        .find(CollectiveKeys.PXN_DISABLE)
                        .orElse(!call.library().usesPxn(call.ranks()));
    }

    private Relay relay(PlanBuilder plan) {
        plan.note("PXN: blocks for another rail cross their own node first, and so stay off the spines.");
        long pieces = Math.min(RELAYED_PIECES / (cluster.nodes() - 1), block / LEAST_PIECE);
        return new Relay(
                plan.buffer("staging", block * (cluster.ranks() - gpus)),
                plan.flags(gpus, gpu -> "pieces relayed by GPU " + gpu),
                (int) Math.max(1, pieces));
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

    Protocol protocol() {
        return shares.protocol();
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
        Script start = new Loop(rank, Slices.NONE).overhead(setUp).times(1);
        int remote = toAll ? cluster.ranks() - gpus : ifRemote(rank, 1).length;
        long expected = toAll
                ? (long) remote * width * relay.map(Relay::pieces).orElse(1) + (gpus > 1 ? gpus : 0)
                : ifRemote(rank, -1).length > 0 ? width : 1;
        Script puts = puts(rank, relay.isPresent() ? 0 : remote);
        Script sends = Script.sequence(start, puts, local(rank, remote), Script.of(op -> op.await(landed, expected)));
        List<Lane> lanes = new ArrayList<>();
        lanes.add(Lane.of("sends", job, sends).limitedTo(channelRate * shares.busy(toAll ? gpus : 1)));
        relay.ifPresent(via -> {
            lanes.add(Lane.of("sends to rails", job, Script.sequence(start, toRails(rank, via)))
                    .limitedTo(channelRate * channels));
            lanes.add(Lane.of("relay", job, alongRail(rank, via)));
        });
        return lanes;
    }

    /** Past the window, each send waits for one more message to have come in. */
    private Script puts(int rank, int remote) {
        int opening = Math.min(remote, window);
        return Script.sequence(
                Script.loop(opening, width, (turn, stripe, op) -> put(rank, (int) turn, stripe, op)),
                Script.loop(remote - opening, 1 + width, (turn, index, op) -> {
                    if (index == 0) {
                        op.await(landed, (turn + 1) * width);
                    } else {
                        put(rank, opening + (int) turn, index - 1, op);
                    }
                }));
    }

    private Script local(int rank, int remote) {
        int first = rank - cluster.gpuOf(rank);
        int next = (rank + 1) % cluster.ranks();
        if (!toAll) {
            return Script.sequence(
                    remote > 0
                            ? List.of()
                            : List.of(
                                    Script.of(op -> op.copy()
                                            .from(rank, input, 0, block)
                                            .into(next, output, 0, block)),
                                    Script.of(op -> op.notify(next, landed))));
        }
        Script copy = Script.of(op -> scatter(
                op.copy().from(rank, input, first * inputStep, block).into(first, output, rank * block, block)));
        return gpus > 1
                ? Script.sequence(copy, Script.of(op -> op.notify(first, landed).legs(gpus)))
                : copy;
    }

    /** Gives a copy a leg to each GPU of the node. */
    private void scatter(Op copy) {
        copy.legs(gpus).source().perLeg(0, inputStep);
        copy.target().perLeg(1, 0);
    }

    /** Ranks take the other nodes in turn, and in each start from the GPU in their own place. */
    private void put(int rank, int turn, int stripe, Op op) {
        int peer = firstOfNode(rank, turn / gpus) + (toAll ? (rank + turn) % gpus : 0);
        long start = Part.start(block, stripe, width);
        long size = Part.size(block, stripe, width);
        op.put(context(turn, stripe), peer)
                .from(rank, input, peer * inputStep + start, size)
                .into(peer, output, (toAll ? rank * block : 0) + start, size)
                .signal(landed);
    }

    /** For each other node in turn, hands every GPU of this node the block for the GPU in its place there. */
    private Script toRails(int rank, Relay via) {
        int gpu = cluster.gpuOf(rank);
        return Script.loop((cluster.nodes() - 1L) * via.pieces(), 2, (turn, index, op) -> {
            if (index == 1) {
                op.notify(rank - gpu, via.firstFlag() + gpu).legs(gpus);
                return;
            }
            int node = (int) (turn / via.pieces());
            long start = Part.start(block, turn % via.pieces(), via.pieces());
            long size = Part.size(block, turn % via.pieces(), via.pieces());
            scatter(op.copy()
                    .from(rank, input, firstOfNode(rank, node) * inputStep + start, size)
                    .into(rank - gpu, via.staging(), ((long) node * gpus + gpu) * block + start, size));
        });
    }

    private Script alongRail(int rank, Relay via) {
        int gpu = cluster.gpuOf(rank);
        return Script.loop((cluster.nodes() - 1L) * via.pieces(), 1 + gpus * width, (turn, index, op) -> {
            if (index == 0) {
                op.await(via.firstFlag(), turn + 1).legs(gpus);
                return;
            }
            int node = (int) (turn / via.pieces());
            int sender = (index - 1) / width;
            int stripe = (index - 1) % width;
            long piece = Part.size(block, turn % via.pieces(), via.pieces());
            long start = Part.start(block, turn % via.pieces(), via.pieces()) + Part.start(piece, stripe, width);
            long size = Part.size(piece, stripe, width);
            int peer = firstOfNode(rank, node) + gpu;
            op.put(context(node, stripe), peer)
                    .from(rank, via.staging(), ((long) node * gpus + sender) * block + start, size)
                    .into(peer, output, (rank - gpu + sender) * block + start, size)
                    .signal(landed);
        });
    }

    /** The first rank of the node that a rank takes after so many others. */
    private int firstOfNode(int rank, int earlier) {
        return (cluster.nodeOf(rank) + 1 + earlier) % cluster.nodes() * gpus;
    }

    private int context(int peer, int stripe) {
        return contexts[(int) (((long) peer * width + stripe) % contexts.length)];
    }
}
