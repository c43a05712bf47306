package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.fifo.Fifos;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.Inlet;
import io.fabrictwin.model.library.fifo.NetChannel;
import io.fabrictwin.model.library.fifo.NetTransport;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.library.topology.GroupLayout;
import io.fabrictwin.model.policy.Peers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The connections of a set of channels in one direction, such as down the trees. */
final class Links {
    /** A member's neighbours on one way. If a lists b on one side, b lists a on the other. */
    @FunctionalInterface
    interface Neighbours {
        int[] of(GroupLayout layout, int way, int member);
    }

    private final CommTopology topology;
    private final ChannelSet channels;
    private final String direction;
    private final Fifos fifos;
    private final @Nullable NetTransport net;
    private final Neighbours to;
    private final Neighbours from;
    private final List<NetChannel> connected = new ArrayList<>();

    /** @param direction tells its contexts from the channel's others: " up" */
    Links(
            CommTopology topology,
            ChannelSet channels,
            String direction,
            Fifos fifos,
            @Nullable NetTransport net,
            Neighbours to,
            Neighbours from) {
        this.topology = topology;
        this.channels = channels;
        this.direction = direction;
        this.fifos = fifos;
        this.net = net;
        this.to = to;
        this.from = from;
    }

    ChannelSet channels() {
        return channels;
    }

    Geometry geometry(int depth, long sliceBytes, long pieces) {
        return new Geometry(depth, sliceBytes, (int) Math.max(1, pieces), net == null ? 1 : net.stripes(sliceBytes));
    }

    int period(Geometry geometry) {
        return fifos.period(geometry);
    }

    /** Connects what a call needs that no earlier one did. */
    void reserve(int count, Geometry geometry, long slices) {
        channels.use(count);
        fifos.reserve(count, geometry, slices);
        for (int channel = connected.size(); channel < count; channel++) {
            int way = channels.way(channel);
            int earlier = (int) IntStream.range(0, channel)
                    .filter(other -> channels.way(other) == way)
                    .count();
            Peers peers = Peers.of(rank -> remote(to, way, rank), rank -> remote(from, way, rank));
            NetChannel made = net == null
                    ? NetChannel.NONE
                    : net.connect(channels.name(channel) + direction, channel, earlier, false, peers);
            connected.add(made);
            channels.connected(channel, made);
        }
    }

    private int[] remote(Neighbours side, int way, int rank) {
        if (!topology.has(rank)) {
            return new int[0];
        }
        GroupLayout layout = topology.layout(rank);
        int member = topology.groups().indexOf(rank);
        int[] peers = side.of(layout, way, member);
        int count = 0;
        for (int peer : peers) {
            if (layout.nodeOf(peer) != layout.nodeOf(member)) {
                peers[count++] = layout.rank(peer);
            }
        }
        return Arrays.copyOf(peers, count);
    }

    /** A rank's receiving ends on a channel, for a call of so many slices on each. */
    Inlet[] inlets(KernelWork work, int channel, Geometry geometry, long slices) {
        Inlet[] inlets = new Inlet[neighbours(from, work.rank(), channel).length];
        Arrays.setAll(inlets, i -> inlet(work, channel, i, geometry, slices));
        return inlets;
    }

    Outlet[] outlets(KernelWork work, int channel, Geometry geometry, long slices) {
        Outlet[] outlets = new Outlet[neighbours(to, work.rank(), channel).length];
        Arrays.setAll(outlets, i -> outlet(work, channel, i, geometry, slices));
        return outlets;
    }

    Inlet inlet(KernelWork work, int channel, int index, Geometry geometry, long slices) {
        int rank = work.rank();
        int sender = neighbours(from, rank, channel)[index];
        return fifos.inlet(
                edge(topology.layout(rank), channel, sender, topology.groups().indexOf(rank)),
                work.counters(),
                geometry,
                slices);
    }

    Outlet outlet(KernelWork work, int channel, int index, Geometry geometry, long slices) {
        int rank = work.rank();
        int receiver = neighbours(to, rank, channel)[index];
        return fifos.outlet(
                edge(topology.layout(rank), channel, topology.groups().indexOf(rank), receiver),
                work.counters(),
                geometry,
                slices);
    }

    private int[] neighbours(Neighbours side, int rank, int channel) {
        return side.of(
                topology.layout(rank), channels.way(channel), topology.groups().indexOf(rank));
    }

    private Fifos.Edge edge(GroupLayout layout, int channel, int sender, int receiver) {
        int way = channels.way(channel);
        return new Fifos.Edge(
                channel,
                layout.rank(sender),
                place(to.of(layout, way, sender), receiver),
                layout.rank(receiver),
                place(from.of(layout, way, receiver), sender),
                connected.get(channel));
    }

    private static int place(int[] members, int member) {
        int place = 0;
        while (members[place] != member) {
            place++;
        }
        return place;
    }
}
