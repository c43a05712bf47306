package io.fabrictwin.sim.timed;

import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.Trail;
import org.jspecify.annotations.Nullable;

/** The proxy's ring of descriptors for one context and peer. A ring that waits for its send queue holds up no other. */
final class Ring extends Worker {
    enum State {
        IDLE,
        LISTED,
        STALLED
    }

    final Poster poster = new Poster(this, Cause.PROXY);
    /** The proxy thread's time for each descriptor. */
    final long cost;

    long produced;
    long freed;
    State state = State.IDLE;

    private final Rank rank;
    private final int depth;
    private @Nullable Worker waiting;

    Ring(Machine machine, ContextQueues context) {
        super(machine.clock);
        rank = context.rank;
        depth = context.transport.ringDepth();
        cost = context.transport.postCost() + context.transport.doorbellCost();
    }

    /** Takes a slot, or has the lane wait for one. */
    boolean claim(Worker lane) {
        if (!hasFreed(produced + 1 - depth, lane)) {
            return false;
        }
        produced++;
        return true;
    }

    /** Whether so many slots have been freed; if not, the lane acts again when the next one is. */
    boolean hasFreed(long count, Worker lane) {
        if (freed >= count) {
            return true;
        }
        lane.nextWaiter = waiting;
        waiting = lane;
        return false;
    }

    void free(Trail by) {
        freed++;
        releaseAll(waiting, by);
        waiting = null;
    }

    /** A descriptor has been written. */
    void publish() {
        if (state == State.IDLE) {
            offer();
        }
    }

    private void offer() {
        // A proxy that costs nothing needs no events.
        while (cost == 0 && poster.pending.first != null) {
            if (!poster.postOne()) {
                state = State.STALLED;
                return;
            }
        }
        state = poster.pending.first == null ? State.IDLE : State.LISTED;
        if (state == State.LISTED) {
            rank.proxy().list(this);
        }
    }

    /** Posts the descriptor that the proxy has just worked on, and goes to the back of its list if there are more. */
    void serve() {
        if (poster.postOne()) {
            offer();
        } else {
            state = State.STALLED;
        }
    }

    @Override
    protected void act() {
        serve();
    }
}
