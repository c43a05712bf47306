package io.fabrictwin.sim.nic;

import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.network.ConnectionEnds;
import io.fabrictwin.sim.state.Worker;
import org.jspecify.annotations.Nullable;

/** The proxy's ring of descriptors for one context and peer. A ring that waits for its send queue holds up no other. */
final class DescriptorRing extends Worker {
    /** Its use of the proxy thread. */
    final SerialStage.User thread;

    /** The WQEs of the descriptors that the proxy has not posted yet. */
    final WorkRequestList written = new WorkRequestList();

    private final ProxyThread proxy;
    private final int depth;

    /** The proxy thread's time for each descriptor. */
    private final long cost;

    private long produced;
    private long freed;

    /** False while it is on the proxy's list, or waits for its send queue. */
    private boolean idle = true;

    private @Nullable Worker waiting;

    DescriptorRing(Clock clock, ProxyThread proxy, ConnectionEnds ends) {
        super(clock);
        this.proxy = proxy;
        Transport transport = ends.transport();
        depth = transport.ringDepth();
        cost = transport.postCost() + transport.doorbellCost();
        thread = proxy.time.new User(cost, ends.pairs().length, ends.drifts());
    }

    /** Takes a slot, or has the lane wait for one. */
    boolean claim(Worker lane) {
        if (!hasFreed(produced + 1 - depth, lane)) {
            return false;
        }
        produced++;
        return true;
    }

    long produced() {
        return produced;
    }

    /** Whether so many slots have been freed; if not, the lane acts again when the next one is. */
    boolean hasFreed(long count, Worker lane) {
        if (freed >= count) {
            return true;
        }
        waiting = lane.waitBefore(waiting);
        return false;
    }

    void free(CriticalPath by) {
        freed++;
        assert freed <= produced : "a ring frees a slot that was never taken";
        releaseAll(waiting, by);
        waiting = null;
    }

    /** A descriptor has been written. */
    void publish() {
        if (idle) {
            offer();
        }
    }

    private void offer() {
        idle = false;
        // A proxy that costs nothing needs no events.
        while (cost == 0 && !written.isEmpty()) {
            if (!WorkRequest.postOp(written, this, Cause.PROXY)) {
                return;
            }
        }
        idle = written.isEmpty();
        if (!idle) {
            proxy.list(this);
        }
    }

    /** Posts the descriptor that the proxy has worked on, and goes to the back of its list if there are more. */
    @Override
    protected void act() {
        if (WorkRequest.postOp(written, this, Cause.PROXY)) {
            offer();
        }
    }
}
