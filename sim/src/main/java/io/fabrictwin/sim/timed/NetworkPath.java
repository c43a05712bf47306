package io.fabrictwin.sim.timed;

import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.hardware.Route;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.flow.Trail;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import org.jspecify.annotations.Nullable;

/** A stream's way in one direction between two kinds of memory. */
final class NetworkPath extends Flow {
    final int shape;
    final boolean get;
    final long latency;
    final Tally tally = new Tally();

    @Nullable
    NetworkPath next;

    private final Machine machine;
    private final PeerStream stream;
    private final int[] resources;
    private final double portCost;
    /** A bit for each hop that headers use up. */
    private int headerHops;

    private int portHops;

    private long weighedBytes = -1;
    private long wireBytes;

    NetworkPath(Machine machine, PeerStream stream, int shape, boolean get, Route route) {
        super(
                machine.network,
                machine.links(route.resources()),
                stream.context.transport.streamRate(),
                stream.context.transport.backend() == Backend.SOCKET ? Cause.SOCKET : Cause.CHANNEL);
        this.machine = machine;
        this.stream = stream;
        this.shape = shape;
        this.get = get;
        resources = route.resources();
        latency = route.latency();
        double cost = 1 / stream.context.transport.efficiency();
        // Software's inefficiency wastes the pipeline's time, or the port's where the pipeline has no limit.
        portCost = machine.plan.cluster().nic().pipelineRate() == Rate.UNLIMITED ? cost : 1;
        int hop = 0;
        for (int id : resources) {
            if (machine.fabric.rate(id) != Rate.UNLIMITED) {
                ResourceKind kind = machine.fabric.kind(id);
                headerHops |= kind.carriesHeaders() ? 1 << hop : 0;
                portHops |= kind == ResourceKind.PORT ? 1 << hop : 0;
                weigh(hop++, kind == ResourceKind.PIPELINE ? cost : 1);
            }
        }
    }

    /** Returns whether the bytes take time. */
    boolean carry(long bytes) {
        if (bytes > 0 && bytes != weighedBytes) {
            weighedBytes = bytes;
            wireBytes = machine.plan.cluster().nic().wireBytes(bytes);
            for (int hops = headerHops; hops != 0; hops &= hops - 1) {
                int hop = Integer.numberOfTrailingZeros(hops);
                weigh(hop, (double) wireBytes / bytes * ((portHops >> hop & 1) == 1 ? portCost : 1));
            }
        }
        tally.wqes++;
        tally.payload += bytes;
        tally.wire += bytes > 0 ? wireBytes : 0;
        return start(bytes);
    }

    @Override
    protected Trail trail() {
        return stream.rung.peek().trail;
    }

    @Override
    protected void ended() {
        stream.rung.peek().traceStreaming();
        stream.pass();
        stream.pump();
    }

    /** Adds its totals to the usage and to the job's tally. Doorbells count at the poster's pipeline and port alone. */
    void report(Usage usage, Tally[] jobs) {
        Tally job = jobs[stream.job];
        int rank = stream.context.rank.id;
        int pipelinesSeen = 0;
        for (int id : resources) {
            ResourceKind kind = machine.fabric.kind(id);
            pipelinesSeen += kind == ResourceKind.PIPELINE ? 1 : 0;
            Tally total = usage.resource(id);
            total.payload += tally.payload;
            total.wqes += tally.wqes;
            total.wire += kind.carriesHeaders()
                    ? tally.wire
                    : kind == ResourceKind.PIPELINE
                            ? Math.round(tally.payload / stream.context.transport.efficiency())
                            : tally.payload;
            if ((kind == ResourceKind.PIPELINE || kind == ResourceKind.PORT) && pipelinesSeen == (get ? 2 : 1)) {
                total.doorbells += tally.doorbells;
            }
        }
        usage.context(rank, stream.context.index).add(tally, 1);
        usage.traffic(get ? stream.peer : rank, get ? rank : stream.peer, tally.payload);
        job.doorbells += tally.doorbells;
        job.payload += stream.peer == rank ? 0 : tally.payload;
    }
}
