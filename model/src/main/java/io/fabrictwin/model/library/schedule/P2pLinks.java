package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.choice.LibraryKind;
import io.fabrictwin.model.library.choice.PeerChannels;
import io.fabrictwin.model.library.fifo.Fifos;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.NetChannel;
import io.fabrictwin.model.library.fifo.NetTraffic;
import io.fabrictwin.model.library.fifo.NetTransport;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.units.Sizes;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one kind of sends. A message is cut into parts, each with a connection of its own. A round is one
 * distance between sender and receiver, so that every rank has one send and one receive in it.
 */
final class P2pLinks {
    /** A channel's sends through the network share so many slots. */
    private static final int SHARED_SLOTS = 16;

    /** The rounds that share a channel's threads in one batch. RCCL does not batch by default. */
    private static final int BATCH = 8;

    /**
     * @param distance of the one round; -1 for an all-to-all, which has them all
     * @param even whether every message has all the parts
     */
    record Kind(int distance, int parts, boolean even, NetTraffic traffic) {}

    final Fifos fifos;
    final @Nullable NetTransport net;

    /** PXN's first hop, to the GPU on the receiver's rail; null where sends leave by their own NIC. */
    final @Nullable Fifos relays;

    /** The channels that the rounds and parts are dealt to. */
    final int channels;

    /** The parts that run at once, each on some of a channel's threads. */
    final int atOnce;

    final int depth;

    private final int parts;
    private final int rounds;
    private final ChannelSet set;
    private final NetChannel[] connected;
    private final BlockId[][] blocks;

    enum Role {
        SEND,
        RECV,
        RELAY
    }

    P2pLinks(CommResources comm, CallRequest request, Kind kind) {
        boolean toAll = kind.distance() < 0;
        parts = kind.parts();
        rounds = toAll ? request.ranks() : 1;
        channels = (int) Math.min(PeerChannels.all(request), (long) rounds * parts);
        boolean slotted = comm.owner().credits();
        // Without a library one lane posts every send at once, and only copies inside the node need lanes of their own.
        atOnce = slotted
                ? (int) Math.min(
                        (long) rounds * parts, (long) channels * (request.library() == LibraryKind.RCCL ? 1 : BATCH))
                : parts * (Math.min(rounds, request.shape().gpusPerNode()) + 1);
        int sharing = (int) Sizes.ceilDiv(atOnce, channels);
        depth = !slotted
                ? 0
                : request.spansNodes()
                        ? Math.min(Geometry.SLOTS, Integer.highestOneBit(SHARED_SLOTS / sharing))
                        : Geometry.SLOTS;
        String name = toAll ? "all-to-all" : "sends " + kind.distance() + " on";
        net = comm.net(kind.traffic(), LibraryKeys.P2P_NETWORK_EFFICIENCY);
        fifos = new Fifos(comm.owner(), comm.prefix() + name, rounds, rounds, net);
        relays = toAll && relays(comm, request)
                ? new Fifos(comm.owner(), comm.prefix() + "PXN", rounds, rounds, null)
                : null;
        if (relays != null) {
            comm.owner()
                    .plan()
                    .note("PXN: blocks for another rail cross their own node first, and so stay off the spines.");
        }
        set = new ChannelSet(comm.prefix() + (toAll ? "" : name + ", "), channel -> channel / parts);
        if (kind.even() && net == null && slotted && channels % parts == 0) {
            set.use(channels);
            comm.register(set);
        }
        Peers peers = Peers.everyone(request.cluster().ranks());
        NetTransport transport = net;
        connected = new NetChannel[channels];
        Arrays.setAll(
                connected,
                channel -> transport == null
                        ? NetChannel.NONE
                        : transport.connect(set.name(channel), channel, channel, true, peers));
        blocks = Arrays.stream(Role.values())
                .map(role -> IntStream.range(0, atOnce)
                        .mapToObj(lane -> new BlockId(
                                set,
                                lane % channels,
                                " " + Types.word(role) + (sharing > 1 ? " " + lane / channels : "")))
                        .toArray(BlockId[]::new))
                .toArray(BlockId[][]::new);
    }

    private static boolean relays(CommResources comm, CallRequest request) {
        // Where no path joins the rails, nothing else reaches another.
        boolean wanted = request.library().usesPxn(request.ranks())
                || request.cluster().network().topology() == Network.Topology.RAIL_ONLY;
        return request.spansNodes()
                && request.shape().onRails()
                && comm.topology().isRegular()
                && request.cluster().interconnect().kind() != Interconnect.Kind.PCIE
                && !request.settings().find(LibraryKeys.PXN_DISABLE).orElse(!wanted);
    }

    /** A message's parts take alike channels, so the first round's answer for all. */
    boolean keeps(KernelWork work, int part) {
        return work.lowering().keeps(set, part % channels);
    }

    void reserve(Geometry geometry) {
        fifos.reserve(parts, geometry, 1);
        if (relays != null) {
            relays.reserve(parts, geometry, 1);
        }
    }

    Fifos.Edge edge(int round, int part, int sender, int receiver) {
        return new Fifos.Edge(part, sender, round, receiver, round, connected[(round * parts + part) % channels]);
    }

    /** @param local whether the part stays in its node on this hop */
    BlockId block(Role role, int round, int part, boolean local) {
        int turn = depth > 0 ? round : local ? 1 + round % (atOnce / parts - 1) : 0;
        return blocks[role.ordinal()][(turn * parts + part) % atOnce];
    }

    /** Whether another part follows this one on its threads, in the next batch. */
    boolean isFollowed(int round, int part) {
        return depth > 0 && (long) round * parts + part + atOnce < (long) rounds * parts;
    }

    /** The share of a channel's threads that a part gets, among those that run at once with it. */
    double threads(int round, int part) {
        if (depth == 0) {
            return 1;
        }
        long earlier = (round * parts + part) / atOnce * (long) atOnce;
        return Math.min(1, (double) channels / Math.min(atOnce, (long) rounds * parts - earlier));
    }
}
