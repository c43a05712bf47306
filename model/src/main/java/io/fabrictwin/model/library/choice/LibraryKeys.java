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
            "Limits the library's choice.");
    public static final Key<Filter> PROTO =
            Key.of("env.NCCL_PROTO", Filter.of(Protocol.values()), "Limits the library's choice.");
    public static final Key<Integer> MIN_CHANNELS = Key.of(
            "env.NCCL_MIN_NCHANNELS", CHANNEL_COUNT, "The fewest channels to set up. Small calls still use fewer.");
    public static final Key<Integer> MAX_CHANNELS = Key.of(
            "env.NCCL_MAX_NCHANNELS", Types.integer(1, 1024), "The most channels to set up. It wins over the minimum.");
    public static final Key<Integer> MIN_CTAS =
            Key.of("env.NCCL_MIN_CTAS", CHANNEL_COUNT, "The fewest channels to set up. Small calls still use fewer.");
    public static final Key<Integer> MAX_CTAS =
            Key.of("env.NCCL_MAX_CTAS", MAX_CHANNELS.type(), "The most channels to set up. It wins over the minimum.");
    public static final Key<Integer> CHANNELS_PER_NET_PEER =
            Key.of("env.NCCL_NCHANNELS_PER_NET_PEER", CHANNEL_COUNT, "Channels for sends to a peer on another node.");
    public static final Key<Integer> NVLS_ENABLE =
            Key.of("env.NCCL_NVLS_ENABLE", Types.integer(0, 2), "2", "0 turns NVLS off.");
    public static final Key<Boolean> PXN_DISABLE = Key.of(
            "env.NCCL_PXN_DISABLE",
            Types.FLAG,
            "Whether all-to-alls on rails skip the relay through another GPU. By default they do under RCCL below 32 ranks.");
    public static final Key<Integer> QPS = Key.of(
            "env.NCCL_IB_QPS_PER_CONNECTION",
            Types.integer(1, 128),
            "Queue pairs that take a connection's slices in turn. By default 2 under IB-CAST, otherwise 1.");
    public static final Key<Boolean> SPLIT_ON_QPS = Key.of(
            "env.NCCL_IB_SPLIT_DATA_ON_QPS",
            Types.FLAG,
            "false",
            "Whether each slice is split among those queue pairs instead.");
    public static final Key<Long> BUFFER_SIZE = Key.of(
            "env.NCCL_BUFFSIZE", Types.size(64 * Size.KIB), "Overrides `cluster.collectives.simple.buffer_size`.");

    public static final Key<LibraryKind> LIBRARY = Key.of(
            "cluster.collectives.library",
            Types.choice(LibraryKind.class),
            "none",
            "Whose rules to follow. `none` is a plain ring that sends each step whole, without slots or credits.");
    public static final Key<LibraryVersion> VERSION = Key.of(
            "cluster.collectives.version",
            LibraryVersion.TYPE,
            "The library's release, by default NCCL 2.29 or RCCL 2.27.");
    public static final Key<TunerPlugin> TUNER_PLUGIN = Key.of(
            "cluster.collectives.tuner_plugin",
            Types.choice(TunerPlugin.class),
            "none",
            "The aws-ofi-nccl tuner that chooses before the library does.");
    public static final Key<List<Integer>> ONE_NODE_CHANNELS = Key.of(
            "cluster.collectives.channels.one_node",
            Types.listOf(CHANNEL_COUNT),
            "Channels for 1, 2, 3, ... GPUs a node; the last entry holds for more. By default the library decides.");
    public static final Key<List<Integer>> MULTI_NODE_CHANNELS = Key.of(
            "cluster.collectives.channels.multi_node",
            Types.listOf(CHANNEL_COUNT),
            "Channels for 1, 2, 3, ... GPUs a node; the last entry holds for more. By default the library decides.");
    public static final Key<Long> LAUNCH = time("launch_cost", "Fixed cost of one call on the GPU.");
    public static final Key<Long> HOST_COST =
            time("host_cost", "The host's time to issue one call, while the one before runs.");
    public static final Key<Long> NETWORK_LATENCY =
            time("network_latency", "What the proxies add to a slice's latency between nodes.");
    public static final Key<Double> NETWORK_EFFICIENCY =
            share("network_efficiency", "The share of a NIC's rate that rings and trees reach.");
    public static final Key<Double> LAST_PASS = Key.of(
            "cluster.collectives.last_pass",
            Types.number(0, 1),
            "0",
            "The time of a ring's last, receive-only pass, as a share of a pass that sends.");
    public static final Key<Long> SIMPLE_BUFFER = Key.of(
            "cluster.collectives.simple.buffer_size",
            Types.size(64 * Size.KIB),
            "4MiB",
            "The bytes of a connection's eight slots.");
    public static final Key<Boolean> FLUSH = Key.of(
            "cluster.collectives.simple.flush",
            Types.FLAG,
            "Whether the receiving proxy flushes each slice with a read. By default it does under RCCL and on Ampere.");
    public static final Key<Long> FLUSH_LATENCY =
            time("simple.flush_latency", "What Simple's fences add between nodes, apart from that read.");
    public static final Key<Long> ADVERTISED_LATENCY =
            time("advertised_latency", "The latency that the NET plugin reports. It only steers the library's choice.");
    public static final Key<Integer> NVLS_CHANNELS = Key.of(
            "cluster.collectives.nvls.channels", CHANNEL_COUNT, "Channels of NVLS and NVLSTree. By default NCCL's.");
    public static final Key<Double> NVLS_EFFICIENCY =
            share("nvls.efficiency", "The share of a GPU's NVLink rate that NVLS reaches.");
    public static final Key<Long> NVLS_CHUNK = Key.of(
            "cluster.collectives.nvls.chunk", Types.size(4096), "128KiB", "The largest chunk of NVLS and NVLSTree.");
    public static final Key<Double> NVLS_RATE =
            rate("nvls.channel_rate", "The most that one channel moves under NVLS, or under NVLSTree.");
    public static final Key<Double> NVLS_TREE_RATE =
            rate("nvls.tree_channel_rate", "The most that one channel moves under NVLS, or under NVLSTree.");
    public static final Key<Long> NVLS_SYNC =
            time("nvls.sync_cost", "Time for a node's GPUs to meet, before NVLS and again after.");
    public static final Key<Integer> P2P_LOCAL_CHANNELS = Key.of(
            "cluster.collectives.p2p.local_channels",
            CHANNEL_COUNT,
            "1",
            "The most channels for each peer, in a job of one node, or of several.");
    public static final Key<Integer> P2P_NETWORK_CHANNELS = Key.of(
            "cluster.collectives.p2p.network_channels",
            CHANNEL_COUNT,
            "1",
            "The most channels for each peer, in a job of one node, or of several.");
    public static final Key<Long> P2P_NETWORK_CHUNK = Key.of(
            "cluster.collectives.p2p.network_chunk",
            Types.size(4096),
            "128KiB",
            "A send's largest chunk in a job of several nodes.");
    public static final Key<Double> P2P_RATE =
            rate("p2p.channel_rate", "The most that one channel sends within its node, or over the network.");
    public static final Key<Double> P2P_NETWORK_RATE =
            rate("p2p.network_channel_rate", "The most that one channel sends within its node, or over the network.");
    public static final Key<Double> P2P_NETWORK_EFFICIENCY =
            share("p2p.network_efficiency", "The share of a NIC's rate that sends reach.");
    public static final Key<Long> P2P_PEER_COST =
            time("p2p.peer_cost", "What each peer of a send-recv adds to `host_cost`.");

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
