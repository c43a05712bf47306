package io.fabrictwin.model.policy;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.QueuePair;
import io.fabrictwin.model.plan.Wiring;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Gives every queue pair its NIC and pipeline, by replaying the order in which a rank creates them.
 *
 * <p>Connections are made in turn. Within one, a rank makes its sending queue pairs to a peer, then its receiving ones
 * from a peer and their flush pair, and so on. Each process is taken to have its devices' cursors to itself.
 */
public final class PipelineBinding implements Wiring {
    public static final Key<Boolean> QP_SHARING = Key.of(
            "env.RCCL_IB_QP_SHARING_ENABLE", Types.FLAG, "false", "Whether groups of connections share queue pairs.");
    public static final Key<Integer> GROUPS =
            Key.of("env.RCCL_IB_COMM_NGROUPS", Types.integer(1, 1024), "4", "Groups of shared queue pairs.");
    public static final Key<List<Integer>> MAP = Key.of(
            "policy.pipeline_map",
            Types.listOf(Types.integer(0, 1023)),
            "The pipeline of each GIN context. A short list repeats.");
    static final List<Key<?>> KEYS = List.of(UdmaPolicy.KEY, QP_SHARING, GROUPS, MAP);

    private final Cluster cluster;
    private final List<Connection> connections;
    private final int[] connectionOfContext;
    private final int[] firstContext;
    private final UdmaPolicy policy;
    /** 0 when queue pairs are not shared. */
    private final int groups;

    private final List<Integer> map;
    private final Map<Integer, Start[]> startsByRank = new ConcurrentHashMap<>();

    /** A device's counters as one connection begins. Each pair holds the sending side's, then the receiving side's. */
    private record Start(long created, int ginContexts, long[] connections, long[] pointToPoint, int[] affinity) {}

    public PipelineBinding(Settings settings, Cluster cluster, List<Connection> connections) {
        this.cluster = cluster;
        this.connections = List.copyOf(connections);
        connectionOfContext = IntStream.range(0, connections.size())
                .flatMap(
                        i -> IntStream.range(0, connections.get(i).queuePairs()).map(qp -> i))
                .toArray();
        firstContext = new int[connections.size()];
        for (int i = 1; i < firstContext.length; i++) {
            firstContext[i] = firstContext[i - 1] + connections.get(i - 1).queuePairs();
        }
        boolean binds = connections.stream().anyMatch(this::readsPolicy);
        policy = binds ? settings.get(UdmaPolicy.KEY) : UdmaPolicy.DRIVER_DEFAULT;
        groups = binds && settings.get(QP_SHARING) ? settings.get(GROUPS) : 0;
        boolean gin = connections.stream().anyMatch(connection -> connection.role() == Context.Role.GIN);
        map = gin ? settings.find(MAP).orElse(List.of()) : List.of();
        for (int pipeline : map) {
            if (pipeline >= cluster.nic().pipelines()) {
                throw settings.error(
                        MAP,
                        "there is no pipeline " + pipeline + "; this NIC has 0 to "
                                + (cluster.nic().pipelines() - 1));
            }
        }
    }

    /** On each connection that it accepts, NCCL's verbs transport also makes a loopback queue pair for flushes. */
    private static int flushPairs(Connection connection) {
        Backend backend = connection.transport().backend();
        return connection.role() != Context.Role.PLAIN && (backend == Backend.GENERIC_IB || backend == Backend.IB_CAST)
                ? 1
                : 0;
    }

    /** A note for the plan, if the driver picks some pipeline. */
    public Optional<String> assumption() {
        boolean byDriver = connections.stream()
                .anyMatch(connection -> (connection.role() != Context.Role.GIN || map.isEmpty())
                        && (!readsPolicy(connection) || policy == UdmaPolicy.DRIVER_DEFAULT));
        return byDriver && cluster.nic().pipelines() > 1
                ? Optional.of(
                        "The driver gives queue pairs their pipelines in turn, so the times rest on an assumed order of"
                                + " creation: each connection's sending queue pairs, then its receiving ones, then one for the flush.")
                : Optional.empty();
    }

    /** Only IB-CAST in AINIC mode binds. */
    private boolean readsPolicy(Connection connection) {
        return connection.transport().backend() == Backend.IB_CAST
                && cluster.nic().family() == Nic.Family.IONIC;
    }

    @Override
    public QueuePair queuePair(int rank, int context, int peer) {
        int connection = connectionOfContext[context];
        int qp = context - firstContext[connection];
        Peers peers = connections.get(connection).peers();
        return new QueuePair(
                end(rank, connection, qp, 0, peers.sendOrder(rank, peer)),
                end(peer, connection, qp, 1, peers.receiveOrder(peer, rank)));
    }

    private QueuePair.End end(int rank, int index, int qp, int side, int order) {
        Connection connection = connections.get(index);
        Start start = startsByRank.computeIfAbsent(rank, this::replay)[index];
        Peers peers = connection.peers();
        // An end's own queue pairs come before its flush pair.
        long sent = side == 0 ? order : Math.min(order + 1, peers.sends(rank));
        long accepted = side == 0 ? Math.min(order, peers.receives(rank)) : order;
        long created =
                start.created() + (sent + accepted) * connection.queuePairs() + accepted * flushPairs(connection) + qp;
        long chosen = choose(connection, start, qp, side, order);
        int pipeline = (int) ((chosen < 0 ? created : chosen) % cluster.nic().pipelines());
        return new QueuePair.End(cluster.nicOf(rank, connection.nicSlot()), pipeline, created, chosen >= 0);
    }

    /** A number to take modulo the pipelines, or -1 to leave the choice to the driver. The first rule that fits wins. */
    private long choose(Connection connection, Start start, int qp, int side, int order) {
        if (connection.role() == Context.Role.GIN && !map.isEmpty()) {
            return map.get(start.ginContexts() % map.size());
        }
        if (!readsPolicy(connection) || policy == UdmaPolicy.DRIVER_DEFAULT) {
            return -1;
        }
        if (policy == UdmaPolicy.SPLIT_CONNECTION) {
            return Integer.bitCount(connection.channelId()) % 2L + qp;
        }
        if (policy == UdmaPolicy.P2P_ROUND_ROBIN && connection.pointToPoint()) {
            return start.pointToPoint()[side] + (long) order * connection.queuePairs() + qp;
        }
        if (groups > 0) {
            return groups == 1 ? qp : start.connections()[side] % groups;
        }
        return start.affinity()[side];
    }

    private Start[] replay(int rank) {
        Device[] devices = new Device[cluster.nicsPerGpu()];
        Arrays.setAll(devices, slot -> new Device());
        Start[] starts = new Start[connections.size()];
        int ginContexts = 0;
        for (int i = 0; i < starts.length; i++) {
            Connection connection = connections.get(i);
            starts[i] = devices[connection.nicSlot() % devices.length].connect(rank, connection, ginContexts);
            ginContexts += connection.role() == Context.Role.GIN ? 1 : 0;
        }
        return starts;
    }

    /** One process's view of one NIC. Data and clear-to-send queue pairs have separate rotations. */
    private final class Device {
        private final long[] connected = new long[2];
        private final long[] pointToPoint = new long[2];
        private final List<Map<Integer, Integer>> firstUse = List.of(new HashMap<>(), new HashMap<>());
        private long created;

        Start connect(int rank, Connection connection, int ginContexts) {
            Start start = new Start(created, ginContexts, connected.clone(), pointToPoint.clone(), new int[2]);
            created += (long) flushPairs(connection) * connection.peers().receives(rank);
            for (int side = 0; side < 2; side++) {
                long queuePairs = (long) connection.queuePairs()
                        * (side == 0
                                ? connection.peers().sends(rank)
                                : connection.peers().receives(rank));
                created += queuePairs;
                if (queuePairs == 0 || !readsPolicy(connection)) {
                    continue;
                }
                connected[side]++;
                if (policy == UdmaPolicy.P2P_ROUND_ROBIN && connection.pointToPoint()) {
                    pointToPoint[side] += queuePairs;
                } else {
                    Map<Integer, Integer> rotation = firstUse.get(side);
                    int next = rotation.size();
                    start.affinity()[side] = rotation.computeIfAbsent(connection.channelId(), id -> next);
                }
            }
            return start;
        }
    }
}
