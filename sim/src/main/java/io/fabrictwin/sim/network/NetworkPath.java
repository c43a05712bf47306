package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.Endpoint;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.Fault;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.hardware.Route;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.flow.HeadStart;
import io.fabrictwin.sim.flow.Link;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A connection's way in one direction between two kinds of memory. A bundle's crosses the links of all its members. */
final class NetworkPath extends Flow {
    private static final int[] HEALTHY = {};

    /** The longest of the members'. */
    final long latency;

    @Nullable
    NetworkPath next;

    /** The resources on its way that a fault touches, once for each member that crosses them. */
    final int[] afflicted;

    final boolean crossesIsolatedRails;
    final int sourceLeaf;
    final int targetLeaf;

    /** When it last started after a pause of a round trip or more. */
    long openedAt = -1;

    private final SwitchQueue[] queues;
    private final FluidConnection connection;
    private final boolean get;
    private final Memory from;
    private final Memory to;
    private final Route[] routes;

    /** How many members cross each hop; null for a single queue pair. */
    private final int @Nullable [] members;

    private final @Nullable HeadStart headStart;

    /** One member's totals. */
    private final Tally tally = new Tally();

    private double weighedHeaders;
    private double stretch = 1;
    private double size;
    private long startedAt;
    private long idleSince = Long.MIN_VALUE / 2;
    private long queueDelay;
    private boolean timedOut;

    private NetworkPath(
            FluidConnection connection, NetworkMessage message, Route[] routes, Link[] way, int @Nullable [] members) {
        super(
                connection.state.fairShare,
                way,
                connection.ends.transport().backend() == Backend.SOCKET ? Cause.SOCKET : Cause.CHANNEL);
        this.connection = connection;
        this.routes = routes;
        this.members = members;
        headStart = members != null && way.length > 0 && connection.ends.drifts()
                ? new HeadStart(
                        this,
                        routes.length,
                        members,
                        connection.ends.transport().postCost()
                                + connection.ends.transport().doorbellCost())
                : null;
        get = message.get;
        from = message.from;
        to = message.to;
        long longest = 0;
        for (Route route : routes) {
            longest = Math.max(longest, route.latency());
        }
        latency = longest;
        Fabric fabric = connection.state.fabric;
        Endpoint near = connection.ends.near(0, from);
        Endpoint far = connection.ends.far(0, to);
        crossesIsolatedRails = !fabric.joins(near, far);
        sourceLeaf = fabric.leaf(get ? far : near);
        targetLeaf = fabric.leaf(get ? near : far);
        afflicted = connection.state.plan.cluster().faults().isEmpty()
                ? HEALTHY
                : Arrays.stream(routes)
                        .flatMapToInt(route -> Arrays.stream(route.resources()))
                        .filter(id -> fabric.kind(id).carriesHeaders()
                                && fabric.health().isAfflicted(id))
                        .toArray();
        queues = connection.network.queues(routes);
    }

    static NetworkPath of(FluidConnection connection, NetworkMessage message) {
        ClusterState state = connection.state;
        ConnectionEnds ends = connection.ends;
        Route[] routes = new Route[ends.contexts().length];
        for (int i = 0; i < routes.length; i++) {
            routes[i] = message.get
                    ? state.fabric.network(ends.far(i, message.from), ends.near(i, message.to), ends.contexts()[i])
                    : state.fabric.network(ends.near(i, message.from), ends.far(i, message.to), ends.contexts()[i]);
        }
        if (routes.length == 1) {
            return new NetworkPath(connection, message, routes, state.links(routes[0].resources()), null);
        }
        // Members share most of their links, so the list stays short enough to search.
        int most = Arrays.stream(routes)
                .mapToInt(route -> route.resources().length)
                .sum();
        Link[] way = new Link[most];
        int[] members = new int[most];
        int hops = 0;
        for (Route route : routes) {
            for (Link link : state.links(route.resources())) {
                int hop = 0;
                while (hop < hops && way[hop] != link) {
                    hop++;
                }
                hops = Math.max(hops, hop + 1);
                way[hop] = link;
                members[hop]++;
            }
        }
        return new NetworkPath(connection, message, routes, Arrays.copyOf(way, hops), Arrays.copyOf(members, hops));
    }

    boolean fits(NetworkMessage message) {
        return get == message.get && from == message.from && to == message.to;
    }

    void count(NetworkMessage message, long times) {
        long messages = times * message.repeats;
        tally.wqes += messages;
        tally.doorbells += message.rang ? messages : 0;
        tally.payload += messages * message.bytes;
        tally.wire += message.bytes > 0 ? messages * nic().wireBytes(message.bytes) : 0;
    }

    /** Returns whether the bytes take time. */
    boolean carry(NetworkMessage message) {
        if (message.bytes == 0) {
            return false;
        }
        size = (double) message.bytes * message.repeats;
        weighHops((double) nic().wireBytes(message.bytes) / message.bytes);
        double most = Math.min(connection.ends.transport().streamRate(), message.rate);
        limit(most);
        tally.retransmitted += stretch == 1 ? 0 : Math.round(size * (stretch - 1));
        boolean takesTime = headStart == null || message.repeats > 1
                ? start(size)
                : headStart.start(size, most, connection.state.clock.now());
        if (queues.length > 0) {
            enterQueues();
        }
        return takesTime;
    }

    private void weighHops(double headers) {
        double resending = afflicted.length == 0 ? 1 : connection.network.faults.stretch(this);
        if (headers == weighedHeaders && resending == stretch) {
            return;
        }
        weighedHeaders = headers;
        stretch = resending;
        // Software's inefficiency wastes the pipeline's time, or the port's where the pipeline has no limit.
        ResourceKind wasted = nic().pipelineRate() == Rate.UNLIMITED ? ResourceKind.PORT : ResourceKind.PIPELINE;
        for (int hop = 0; hop < hops(); hop++) {
            ResourceKind kind = link(hop).kind;
            weigh(
                    hop,
                    (kind.carriesHeaders() ? headers : 1)
                            * stretch
                            * (kind == wasted ? 1 / connection.ends.transport().efficiency() : 1)
                            * (members == null ? 1 : members[hop]));
        }
    }

    private void enterQueues() {
        startedAt = connection.state.clock.now();
        if (startedAt - idleSince > roundTrip()) {
            openedAt = startedAt;
        }
        queueDelay = waitInQueues();
        for (SwitchQueue queue : queues) {
            queue.entered(this);
        }
    }

    /** A bundle's members wait side by side, so it takes the longest wait at a port and the longest at an uplink. */
    private long waitInQueues() {
        long atPort = 0;
        long atUplink = 0;
        for (SwitchQueue queue : queues) {
            if (queue.link.kind == ResourceKind.PORT) {
                atPort = Math.max(atPort, queue.delay());
            } else {
                atUplink = Math.max(atUplink, queue.delay());
            }
        }
        return atPort + atUplink;
    }

    /**
     * What queues and losses add to a departing message's flight. A long message's time already holds the queue, which is
     * partly its own bytes.
     */
    long lateness(NetworkMessage message, long departure) {
        long late = afflicted.length == 0 ? 0 : connection.network.faults.tailDelay(this);
        if (queues.length == 0) {
            return late;
        }
        if (message.bytes == 0) {
            return late + waitInQueues();
        }
        idleSince = departure;
        late += timedOut ? connection.state.plan.cluster().recovery().timeout() : 0;
        timedOut = false;
        connection.network.victims.sent(this, startedAt);
        return late + Math.max(0, startedAt + queueDelay - departure);
    }

    /** A switch has dropped part of the running message. */
    void timeOut(long droppedBytes) {
        timedOut = true;
        tally.retransmitted += droppedBytes;
    }

    /** A link has gone down under the running message, which goes on at the first retry that gets through. */
    void interrupt() {
        double left = suspend();
        long retry = connection.getsThrough(this);
        if (retry != Fault.FOREVER) {
            criticalPath().reach(retry, Cause.LATENCY);
            connection.state.clock.at(retry, Timer.of(() -> resume(left)));
        }
    }

    @Override
    protected void resume(double left) {
        double before = stretch;
        weighHops(weighedHeaders);
        tally.retransmitted += Math.round(left * (stretch - before));
        super.resume(left);
    }

    /** Whether a message may fail to get through at once. */
    boolean isExposed() {
        return afflicted.length > 0 || crossesIsolatedRails;
    }

    boolean crosses(SwitchQueue queue) {
        return Arrays.asList(queues).contains(queue);
    }

    /** The port that its bytes leave by. */
    Link sendingPort() {
        int hop = 0;
        while (link(hop).kind != ResourceKind.PORT) {
            hop++;
        }
        return link(hop);
    }

    long roundTrip() {
        return latency + nic().ackLatency();
    }

    /** One member's bytes in the running message. */
    double size() {
        return size;
    }

    int members() {
        return routes.length;
    }

    ConnectionEnds ends() {
        return connection.ends;
    }

    private Nic nic() {
        return connection.state.plan.cluster().nic();
    }

    @Override
    protected CriticalPath criticalPath() {
        return connection.streaming().criticalPath;
    }

    @Override
    protected void ended() {
        connection.streamed();
    }

    /** Adds its totals to the usage and to the job's tally. */
    void report(Usage usage, Tally[] jobs) {
        ConnectionEnds ends = connection.ends;
        for (int member = 0; member < routes.length; member++) {
            report(routes[member], usage);
            usage.context(ends.rank(), ends.contexts()[member]).add(tally, 1);
        }
        long payload = tally.payload * routes.length;
        usage.traffic(get ? ends.peer() : ends.rank(), get ? ends.rank() : ends.peer(), payload);
        jobs[ends.job()].doorbells += tally.doorbells * routes.length;
        jobs[ends.job()].payload += ends.peer() == ends.rank() ? 0 : payload;
    }

    /** Doorbells count at the poster's pipeline and port alone. */
    private void report(Route route, Usage usage) {
        int pipelinesSeen = 0;
        for (int id : route.resources()) {
            ResourceKind kind = connection.state.fabric.kind(id);
            pipelinesSeen += kind == ResourceKind.PIPELINE ? 1 : 0;
            Tally total = usage.resource(id);
            total.payload += tally.payload;
            total.wqes += tally.wqes;
            total.retransmitted += kind.carriesHeaders() ? tally.retransmitted : 0;
            if (kind == ResourceKind.PIPELINE) {
                total.wire +=
                        Math.round(tally.payload / connection.ends.transport().efficiency());
            } else {
                total.wire += kind.carriesHeaders() ? tally.wire : tally.payload;
            }
            if ((kind == ResourceKind.PIPELINE || kind == ResourceKind.PORT) && pipelinesSeen == (get ? 2 : 1)) {
                total.doorbells += tally.doorbells;
            }
        }
    }
}
