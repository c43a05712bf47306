package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.hardware.Route;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.flow.Link;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection's way in one direction between two kinds of memory. A bundle's crosses the links of all its members. */
final class NetworkPath extends Flow {
    /** The longest of the members'. */
    final long latency;

    @Nullable
    NetworkPath next;

    private final FluidConnection connection;
    private final boolean get;
    private final Memory from;
    private final Memory to;
    private final Route[] routes;

    /** How many members cross each hop; null for a single queue pair. */
    private final int @Nullable [] members;

    /** One member's totals. */
    private final Tally tally = new Tally();

    private double weighedHeaders;

    private NetworkPath(
            FluidConnection connection, NetworkMessage message, Route[] routes, Link[] way, int @Nullable [] members) {
        super(
                connection.state.fairShare,
                way,
                connection.ends.transport().backend() == Backend.SOCKET ? Cause.SOCKET : Cause.CHANNEL);
        this.connection = connection;
        this.routes = routes;
        this.members = members;
        get = message.get;
        from = message.from;
        to = message.to;
        long longest = 0;
        for (Route route : routes) {
            longest = Math.max(longest, route.latency());
        }
        latency = longest;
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
        Map<Link, Integer> crossings = new LinkedHashMap<>();
        for (Route route : routes) {
            for (Link link : state.links(route.resources())) {
                crossings.merge(link, 1, Integer::sum);
            }
        }
        return new NetworkPath(
                connection,
                message,
                routes,
                crossings.keySet().toArray(Link[]::new),
                crossings.values().stream().mapToInt(Integer::intValue).toArray());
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
        Transport transport = connection.ends.transport();
        double headers = (double) nic().wireBytes(message.bytes) / message.bytes;
        if (headers != weighedHeaders) {
            weighedHeaders = headers;
            // Software's inefficiency wastes the pipeline's time, or the port's where the pipeline has no limit.
            ResourceKind wasted = nic().pipelineRate() == Rate.UNLIMITED ? ResourceKind.PORT : ResourceKind.PIPELINE;
            for (int hop = 0; hop < hops(); hop++) {
                ResourceKind kind = link(hop).kind;
                weigh(
                        hop,
                        (kind.carriesHeaders() ? headers : 1)
                                * (kind == wasted ? 1 / transport.efficiency() : 1)
                                * (members == null ? 1 : members[hop]));
            }
        }
        limit(Math.min(transport.streamRate(), message.rate));
        return start((double) message.bytes * message.repeats);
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
