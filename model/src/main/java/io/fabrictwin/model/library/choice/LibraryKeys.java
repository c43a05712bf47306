package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.policy.ChannelIds;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.List;

/** The keys of every workload that calls the library. A profile that sets none has one channel and no cost. */
public final class LibraryKeys {
    private static final ValueType<Integer> CHANNEL_COUNT = Types.integer(1, ChannelIds.MAX_CHANNELS / 2);

    public static final Key<Filter> ALGO = Key.of(
            "env.NCCL_ALGO",
            Filter.of(
                    new Algorithm[] {Algorithm.RING, Algorithm.TREE, Algorithm.NVLS, Algorithm.NVLS_TREE, Algorithm.PAT
                    },
                    "CollnetDirect",
                    "CollnetChain"),
            "The algorithms that the library may choose from.");
    public static final Key<Filter> PROTO =
            Key.of("env.NCCL_PROTO", Filter.of(Protocol.values()), "The protocols that the library may choose from.");
    public static final Key<Integer> MIN_CHANNELS = Key.of(
            "env.NCCL_MIN_NCHANNELS",
            CHANNEL_COUNT,
            "The fewest channels that the library sets up. Small messages still use fewer.");
    public static final Key<Integer> MAX_CHANNELS = Key.of(
            "env.NCCL_MAX_NCHANNELS",
            Types.integer(1, 1024),
            "The most channels that the library sets up. It wins over the minimum.");
    public static final Key<Integer> MIN_CTAS = Key.of("env.NCCL_MIN_CTAS", CHANNEL_COUNT, "As `NCCL_MIN_NCHANNELS`.");
    public static final Key<Integer> MAX_CTAS =
            Key.of("env.NCCL_MAX_CTAS", MAX_CHANNELS.type(), "As `NCCL_MAX_NCHANNELS`.");
    public static final Key<Integer> CHANNELS_PER_NET_PEER = Key.of(
            "env.NCCL_NCHANNELS_PER_NET_PEER",
            CHANNEL_COUNT,
            "Channels for each peer of an all-to-all or send-recv that spans nodes.");
    public static final Key<Integer> NVLS_ENABLE =
            Key.of("env.NCCL_NVLS_ENABLE", Types.integer(0, 2), "2", "0 turns in-switch reduction off.");
    public static final Key<Boolean> PXN_DISABLE = Key.of(
            "env.NCCL_PXN_DISABLE",
            Types.FLAG,
            "Whether an all-to-all on rails sends each block from its own GPU's NIC, through the spines. By default it does under RCCL below 32 ranks.");
    public static final Key<Integer> QPS = Key.of(
            "env.NCCL_IB_QPS_PER_CONNECTION",
            Types.integer(1, 128),
            "Queue pairs among which a connection's slices rotate. By default 2 under IB-CAST, else 1.");
    public static final Key<Boolean> SPLIT_ON_QPS = Key.of(
            "env.NCCL_IB_SPLIT_DATA_ON_QPS",
            Types.FLAG,
            "false",
            "Whether each slice is split among those queue pairs instead.");
    public static final Key<Long> BUFFER_SIZE = Key.of(
            "env.NCCL_BUFFSIZE",
            Types.size(64 * Size.KIB),
            "The bytes of a connection's eight slots under Simple. It wins over `cluster.collectives.simple.buffer_size`.");

    public static final Key<LibraryKind> LIBRARY = Key.of(
            "cluster.collectives.library",
            Types.choice(LibraryKind.class),
            "none",
            "Whose rules choose the algorithm, protocol, channels and chunks. `none` takes Ring and Simple, and sends each step whole.");
    public static final Key<LibraryVersion> VERSION = Key.of(
            "cluster.collectives.version",
            LibraryVersion.TYPE,
            "The library's version, by default NCCL 2.29 or RCCL 2.27. Another follows those rules, but for the changes that docs/collectives.md lists.");
    public static final Key<TunerPlugin> TUNER_PLUGIN = Key.of(
            "cluster.collectives.tuner_plugin",
            Types.choice(TunerPlugin.class),
            "none",
            "The plugin that picks algorithms and protocols before the library does.");
    public static final Key<List<Integer>> ONE_NODE_CHANNELS = Key.of(
            "cluster.collectives.channels.one_node",
            Types.listOf(CHANNEL_COUNT),
            "Channels in a job of one node, for 1, 2, 3, ... GPUs. The last entry holds for more. By default the library's search decides.");
    public static final Key<List<Integer>> MULTI_NODE_CHANNELS = Key.of(
            "cluster.collectives.channels.multi_node",
            Types.listOf(CHANNEL_COUNT),
            "Channels in a job of several nodes, for 1, 2, 3, ... GPUs a node. The last entry holds for more. By default the library's search decides.");
    public static final Key<Long> LAUNCH =
            time("launch_cost", "Fixed cost of one call: the launch, and loading its work.");
    public static final Key<Long> HOST_COST = time(
            "host_cost", "Time that a host thread takes to issue one call on one GPU. The call before runs meanwhile.");
    public static final Key<Long> NETWORK_LATENCY =
            time("network_latency", "What the library's proxies add to a slice's way between nodes.");
    public static final Key<Double> NETWORK_EFFICIENCY =
            share("network_efficiency", "The share of a NIC's rate that rings and trees reach.");
    public static final Key<Double> LAST_PASS = Key.of(
            "cluster.collectives.last_pass",
            Types.number(0, 1),
            "0",
            "A channel's time on a ring's last pass, which only receives, as a share of its time on a pass that sends.");
    public static final Key<Long> SIMPLE_BUFFER = Key.of(
            "cluster.collectives.simple.buffer_size",
            Types.size(64 * Size.KIB),
            "4MiB",
            "The bytes of a connection's eight slots under Simple, unless `NCCL_BUFFSIZE` is set.");
    public static final Key<Boolean> FLUSH = Key.of(
            "cluster.collectives.simple.flush",
            Types.FLAG,
            "Whether the proxy reads from the GPU after each slice has landed, before it tells the kernel. By default it does under RCCL and on Ampere.");
    public static final Key<Long> FLUSH_LATENCY = time(
            "simple.flush_latency",
            "What Simple's fences add to a slice's way between nodes, apart from the flush itself.");
    public static final Key<Long> ADVERTISED_LATENCY = time(
            "advertised_latency",
            "The latency that the NET plugin reports. It steers the library's choice, and costs nothing.");
    public static final Key<Integer> NVLS_CHANNELS = Key.of(
            "cluster.collectives.nvls.channels",
            CHANNEL_COUNT,
            "Channels of NVLS and NVLSTree. By default NCCL's for the architecture.");
    public static final Key<Double> NVLS_EFFICIENCY = share(
            "nvls.efficiency",
            "The share of a GPU's NVLink rate that in-switch reduction and multicast reach together.");
    public static final Key<Long> NVLS_CHUNK = Key.of(
            "cluster.collectives.nvls.chunk", Types.size(4096), "128KiB", "The largest chunk of NVLS and NVLSTree.");
    public static final Key<Double> NVLS_RATE =
            rate("nvls.channel_rate", "The most of a call's bytes that one channel of NVLS moves.");
    public static final Key<Double> NVLS_TREE_RATE =
            rate("nvls.tree_channel_rate", "The same under NVLSTree, which gives some of its warps to the network.");
    public static final Key<Long> NVLS_SYNC = time(
            "nvls.sync_cost",
            "Time to gather a node's GPUs before the first in-switch operation, and again after the last.");
    public static final Key<Integer> P2P_LOCAL_CHANNELS = Key.of(
            "cluster.collectives.p2p.local_channels",
            CHANNEL_COUNT,
            "1",
            "The most channels for each peer in a job of one node.");
    public static final Key<Integer> P2P_NETWORK_CHANNELS = Key.of(
            "cluster.collectives.p2p.network_channels",
            CHANNEL_COUNT,
            "1",
            "The most channels for each peer in a job of several nodes.");
    public static final Key<Long> P2P_NETWORK_CHUNK = Key.of(
            "cluster.collectives.p2p.network_chunk",
            Types.size(4096),
            "128KiB",
            "The largest chunk of a send in a job of several nodes.");
    public static final Key<Double> P2P_RATE = rate(
            "p2p.channel_rate",
            "The most that one channel sends to peers in its node. Half of its threads receive meanwhile.");
    public static final Key<Double> P2P_NETWORK_RATE = rate(
            "p2p.network_channel_rate",
            "The most that one channel sends to peers in other nodes, in the smaller chunks used there.");
    public static final Key<Double> P2P_NETWORK_EFFICIENCY = share(
            "p2p.network_efficiency", "The share of a NIC's rate that sends reach, in small chunks to many peers.");
    public static final Key<Long> P2P_PEER_COST =
            time("p2p.peer_cost", "What the send and the receive of each peer add to `host_cost`.");

    private LibraryKeys() {}

    public static List<Key<?>> all() {
        List<Key<?>> keys = new ArrayList<>(List.of(
                ALGO,
                PROTO,
                MIN_CHANNELS,
                MAX_CHANNELS,
                MIN_CTAS,
                MAX_CTAS,
                CHANNELS_PER_NET_PEER,
                NVLS_ENABLE,
                PXN_DISABLE,
                QPS,
                SPLIT_ON_QPS,
                BUFFER_SIZE,
                LIBRARY,
                VERSION,
                TUNER_PLUGIN,
                ONE_NODE_CHANNELS,
                MULTI_NODE_CHANNELS,
                LAUNCH,
                HOST_COST,
                NETWORK_LATENCY,
                NETWORK_EFFICIENCY,
                ADVERTISED_LATENCY,
                LAST_PASS));
        for (Protocol protocol : Protocol.values()) {
            keys.add(protocol.channelRate());
            keys.add(protocol.stepCost());
            keys.add(protocol.hopCost());
        }
        keys.addAll(List.of(
                SIMPLE_BUFFER,
                FLUSH,
                FLUSH_LATENCY,
                NVLS_CHANNELS,
                NVLS_EFFICIENCY,
                NVLS_CHUNK,
                NVLS_RATE,
                NVLS_TREE_RATE,
                NVLS_SYNC,
                P2P_LOCAL_CHANNELS,
                P2P_NETWORK_CHANNELS,
                P2P_NETWORK_CHUNK,
                P2P_RATE,
                P2P_NETWORK_RATE,
                P2P_NETWORK_EFFICIENCY,
                P2P_PEER_COST));
        return keys.stream().distinct().toList();
    }

    private static Key<Double> rate(String name, String doc) {
        return Key.of("cluster.collectives." + name, Types.RATE, "unlimited", doc);
    }

    private static Key<Double> share(String name, String doc) {
        return Key.of("cluster.collectives." + name, Types.EFFICIENCY, "1", doc);
    }

    private static Key<Long> time(String name, String doc) {
        return Key.of("cluster.collectives." + name, Types.TIME, "0", doc);
    }
}
