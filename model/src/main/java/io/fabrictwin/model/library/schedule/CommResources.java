package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.choice.Algorithm;
import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.choice.LibraryKind;
import io.fabrictwin.model.library.fifo.Fifos;
import io.fabrictwin.model.library.fifo.NetTraffic;
import io.fabrictwin.model.library.fifo.NetTransport;
import io.fabrictwin.model.library.fifo.SwitchFifos;
import io.fabrictwin.model.library.topology.BinaryTree;
import io.fabrictwin.model.library.topology.CommShape;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.library.topology.GroupLayout;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a communicator keeps between calls: its channels and their connections, made when a call first needs them. */
public final class CommResources {
    private final String prefix;
    private final Settings settings;
    private final CommTopology topology;
    private final Fifos.Owner owner;
    private final List<ChannelSet> channelSets = new ArrayList<>();
    private final Map<NetTraffic, Links> rings = new HashMap<>();
    private final Map<NetTraffic, Trees> trees = new HashMap<>();
    private final Map<P2pLinks.Kind, P2pLinks> sends = new HashMap<>();
    private final BlockId copier;
    private final Map<Boolean, Pat> pats = new HashMap<>();
    private @Nullable Nvls nvls;
    private @Nullable Dda dda;
    private @Nullable Scratch gathered;
    private @Nullable Backend backend;

    record Trees(Links up, Links down) {}

    /** @param turn takes a root's sums to its own multicasting threads */
    record Nvls(int heads, SwitchFifos fifos, Trees trees, Links turn) {}

    /** @param turn lets a rank's receiving threads tell its sending ones that an exchange is in */
    record Pat(Links links, Links turn, Scratch rows) {}

    /** @param arrivals the first of a flag for each rank, which counts the barriers that it has reached */
    record Dda(BlockId block, Scratch scratch, int arrivals) {}

    /**
     * @param prefix of the names of its lanes, buffers and flags
     * @param reused whether a rank may issue more than one call on it
     */
    public CommResources(String prefix, Settings settings, PlanBuilder plan, CommTopology topology, boolean reused) {
        this.prefix = prefix;
        this.settings = settings;
        this.topology = topology;
        copier = new BlockId(new ChannelSet(prefix, channel -> 0), 0, " copy");
        boolean credits = settings.get(LibraryKeys.LIBRARY) != LibraryKind.NONE;
        owner = new Fifos.Owner(plan, settings.get(WorkloadKeys.MEMORY), topology::has, credits, reused);
    }

    public CommTopology topology() {
        return topology;
    }

    /** Those whose channels divide each call evenly among them. */
    public List<ChannelSet> channelSets() {
        return List.copyOf(channelSets);
    }

    public Optional<Backend> backend() {
        return Optional.ofNullable(backend);
    }

    Fifos.Owner owner() {
        return owner;
    }

    BlockId copier() {
        return copier;
    }

    String prefix() {
        return prefix;
    }

    /** Null for a communicator of one node. */
    @Nullable
    NetTransport net(NetTraffic traffic, Key<Double> efficiency) {
        if (topology.shape().nodes() == 1) {
            return null;
        }
        NetTransport net = new NetTransport(settings, owner.plan(), traffic, efficiency);
        backend = net.backend();
        return net;
    }

    private ChannelSet channelSet(IntUnaryOperator ways) {
        ChannelSet channels = new ChannelSet(prefix, ways);
        register(channels);
        return channels;
    }

    void register(ChannelSet channels) {
        channelSets.add(channels);
    }

    Links ring(NetTraffic traffic) {
        return rings.computeIfAbsent(traffic, any -> {
            int count = topology.shape().orders().count();
            NetTransport net = net(traffic, LibraryKeys.NETWORK_EFFICIENCY);
            return new Links(
                    topology,
                    channelSet(channel -> channel % count),
                    "",
                    new Fifos(owner, prefix + traffic + " ring", 1, 1, net),
                    net,
                    (layout, way, member) -> new int[] {layout.ring(way).next(member)},
                    (layout, way, member) -> new int[] {layout.ring(way).previous(member)});
        });
    }

    /** @param available the communicator's channels, whose second half repeats the first on the other tree */
    Trees trees(NetTraffic traffic, int available) {
        return trees.computeIfAbsent(traffic, any -> {
            CommShape shape = topology.shape();
            int orders = shape.orders().count();
            int half = shape.nodes() == 1 ? Integer.MAX_VALUE : Math.max(orders, available / 2);
            return trees(
                    owner,
                    traffic + " tree",
                    traffic,
                    channelSet(channel -> channel % orders + (channel < half ? 0 : orders)),
                    Math.min(1, shape.gpusPerNode() - 1) + Math.min(2, shape.nodes() - 1),
                    (layout, way, member) -> BinaryTree.chained(layout, way % orders, way >= orders));
        });
    }

    private interface TreeOfMember {
        BinaryTree of(GroupLayout layout, int way, int member);
    }

    private Trees trees(
            Fifos.Owner of, String name, NetTraffic traffic, ChannelSet channels, int fan, TreeOfMember tree) {
        NetTransport net = net(traffic, LibraryKeys.NETWORK_EFFICIENCY);
        Links.Neighbours parent =
                (layout, way, member) -> tree.of(layout, way, member).parent(member);
        Links.Neighbours children =
                (layout, way, member) -> tree.of(layout, way, member).children(member);
        int up = Math.min(1, fan);
        return new Trees(
                new Links(
                        topology,
                        channels,
                        " up",
                        new Fifos(of, prefix + name + " up", fan, up, net),
                        net,
                        parent,
                        children),
                new Links(
                        topology,
                        channels,
                        " down",
                        new Fifos(of, prefix + name + " down", up, fan, net),
                        net,
                        children,
                        parent));
    }

    /** Across nodes, even and odd channels take the two trees. The switch always works through slots. */
    Nvls nvls(NetTraffic traffic) {
        if (nvls == null) {
            CommShape shape = topology.shape();
            int heads = Math.min(Algorithm.MOST_HEADS, shape.gpusPerNode());
            ChannelSet channels = channelSet(channel -> shape.nodes() == 1 ? 0 : channel % 2);
            Fifos.Owner slotted = slotted();
            nvls = new Nvls(
                    heads,
                    new SwitchFifos(slotted, prefix + "NVLS", shape.gpusPerNode(), heads),
                    trees(
                            slotted,
                            "NVLSTree",
                            traffic,
                            channels,
                            Math.min(2, shape.nodes() - 1),
                            (layout, way, member) -> BinaryTree.ofHeads(layout, layout.placeOf(member), way == 1)),
                    toSelf(channels, "NVLS sums"));
        }
        return nvls;
    }

    private Fifos.Owner slotted() {
        return new Fifos.Owner(owner.plan(), owner.memory(), owner.members(), true, true);
    }

    private Links toSelf(ChannelSet channels, String name) {
        Links.Neighbours self = (layout, way, member) -> new int[] {member};
        return new Links(topology, channels, "", new Fifos(slotted(), prefix + name, 1, 1, null), null, self, self);
    }

    /** Gathering sends to the ranks 1, 2, 4, ... before, and summing to those after. */
    Pat pat(boolean gathers, NetTraffic traffic) {
        return pats.computeIfAbsent(gathers, any -> {
            String name = gathers ? "PAT gather" : "PAT sum";
            int levels = levels(topology.shape().ranks());
            ChannelSet channels = channelSet(channel -> 0);
            NetTransport net = net(traffic, LibraryKeys.NETWORK_EFFICIENCY);
            int sign = gathers ? -1 : 1;
            Fifos fifos = new Fifos(slotted(), prefix + name, levels, levels, net);
            return new Pat(
                    new Links(topology, channels, "", fifos, net, doubling(sign, levels), doubling(-sign, levels)),
                    toSelf(channels, name + " exchanges"),
                    new Scratch(owner, "rows of " + prefix + name));
        });
    }

    static int levels(int ranks) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
    }

    private static Links.Neighbours doubling(int sign, int levels) {
        return (layout, way, member) -> IntStream.range(0, levels)
                .map(level -> Math.floorMod(member + (sign << level), layout.size()))
                .toArray();
    }

    Dda dda() {
        if (dda == null) {
            dda = new Dda(
                    new BlockId(copier.channels(), 0, " DDA"),
                    new Scratch(owner, prefix + "DDA scratch"),
                    owner.plan().flags(topology.shape().ranks(), gpu -> prefix + "DDA barriers of GPU " + gpu));
        }
        return dda;
    }

    /** Where a direct reduce-scatter's blocks land. */
    Scratch gathered() {
        if (gathered == null) {
            gathered = new Scratch(owner, prefix + "blocks to sum");
        }
        return gathered;
    }

    P2pLinks sends(CallRequest request, P2pLinks.Kind kind) {
        return sends.computeIfAbsent(kind, any -> new P2pLinks(this, request, kind));
    }
}
