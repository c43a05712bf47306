package io.fabrictwin.sim.nic;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.protocol.Wqe;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.memory.Access;
import io.fabrictwin.sim.network.NetworkMessage;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.state.Worker;
import org.jspecify.annotations.Nullable;

/**
 * One WQE of a put or get, and its whole state machine, from its writing to its completion. The methods are in the order of
 * its life. The posting stages are the steps of {@link PostingRules}, with the doorbell's cost added.
 */
@SuppressWarnings("NullAway.Init") // It is pooled, and describe() and write() set its fields before each use.
final class WorkRequest extends NetworkMessage {
    private enum Stage {
        /** Not in use. */
        SPARE,
        /** It has no slot yet, and may be waiting for another queue to drain. */
        WRITTEN,
        /** It has a slot, and may be waiting for a full batch before it to be rung. */
        RESERVED,
        /** Its poster is paying for the doorbell of that batch. */
        RINGING_BATCH,
        /** It waits for room in the send queue, and for its turn. */
        AWAITING_TURN,
        /** Its poster is paying for its own doorbell. */
        RINGING,
        /** It is in the send queue, and no doorbell has covered it. */
        POSTED,
        /** The NIC has it, and then the network. */
        RUNG,
        LANDED
    }

    /** The next in the one {@link WorkRequestList} that it is in. */
    @Nullable
    WorkRequest next;

    private final NicState nics;
    private final ClusterState state;
    private final Wqe wqe = new Wqe();
    private final Access source = new Access();
    private final Access target = new Access();
    private Stage stage = Stage.SPARE;
    private QueuePairState pair;
    private SendQueue queue;
    private @Nullable SendQueue drains;
    private boolean endsOp;
    private boolean watched;
    private long slot;
    private long began;

    WorkRequest(NicState nics) {
        this.nics = nics;
        state = nics.state;
    }

    /** Becomes one of an op's WQEs, as far as the network is concerned. */
    WorkRequest describe(QueuePairState pair, Op op, long piece) {
        this.pair = pair;
        pair.rules().wqe(op, piece, wqe);
        get = op.kind() == OpKind.GET;
        from = state.memory(op.source());
        to = state.memory(op.target());
        bytes = wqe.bytes();
        repeats = Math.max(1, op.repeats());
        rate = op.rate();
        rang = !wqe.aggregate();
        return this;
    }

    /**
     * A lane has made the op. A put's source is in use from now on.
     *
     * @param lane the lane's number, and {@code index} the op's, for a race's report
     */
    void write(Op op, boolean endsOp, int lane, long index, CriticalPath writer) {
        enter(Stage.WRITTEN, Stage.SPARE);
        pair.underWay++;
        this.endsOp = endsOp;
        queue = pair.queue(wqe.queue());
        drains = wqe.drains() == Op.NONE ? null : pair.queue(wqe.drains());
        criticalPath.copy(writer);
        watched = bytes > 0 && op.repeats() == 0;
        if (watched) {
            source.of(op.source(), 0, get ? pair.peerImage : pair.context.rank, false)
                    .piece(wqe.offset(), bytes)
                    .by(lane, index, true, pair.order);
            target.of(op.target(), 0, get ? pair.context.rank : pair.peerImage, true)
                    .piece(wqe.offset(), bytes)
                    .by(lane, index, true, pair.order);
            if (!get) {
                state.races.open(source);
            }
        }
    }

    /**
     * Posts the WQEs of the list's first op. Returns false if the poster must wait, and call again when it is woken.
     *
     * @param cause what the poster's time is blamed on
     */
    static boolean postOp(WorkRequestList written, Worker poster, Cause cause) {
        while (true) {
            WorkRequest request = written.peek();
            boolean last = request.endsOp;
            if (!request.reserve(poster, cause) || !request.awaitTurn(poster, cause)) {
                return false;
            }
            written.take().post(poster, cause);
            if (last) {
                return true;
            }
        }
    }

    private boolean reserve(Worker poster, Cause cause) {
        if (stage == Stage.WRITTEN) {
            if (drains != null && !drains.isDrained()) {
                return drains.block(poster);
            }
            slot = queue.reserve();
            stage = Stage.RESERVED;
        }
        if (stage == Stage.RESERVED && queue.isBatchFull(slot)) {
            if (!queue.isTurnOf(slot)) {
                return queue.block(poster);
            }
            stage = Stage.RINGING_BATCH;
            if (!payDoorbell(poster, cause)) {
                return false;
            }
        }
        if (stage == Stage.RINGING_BATCH) {
            queue.ring(poster.criticalPath, cause);
        }
        return true;
    }

    private boolean awaitTurn(Worker poster, Cause cause) {
        if (stage == Stage.RINGING) {
            return true;
        }
        stage = Stage.AWAITING_TURN;
        if (!queue.hasRoom(slot) || !queue.isTurnOf(slot)) {
            return queue.block(poster);
        }
        if (!queue.rings(wqe, slot)) {
            return true;
        }
        stage = Stage.RINGING;
        return payDoorbell(poster, cause);
    }

    /** The proxy thread pays for its doorbell with its post. */
    private boolean payDoorbell(Worker poster, Cause cause) {
        return cause == Cause.PROXY || poster.spend(pair.context.transport.doorbellCost(), cause);
    }

    private void post(Worker poster, Cause cause) {
        boolean rings = stage == Stage.RINGING;
        stage = Stage.POSTED;
        queue.post(this, rings, poster.criticalPath, cause);
    }

    /** A doorbell has covered it. The pipeline prepares it, while earlier WQEs still stream. */
    void rung(boolean lastOfDoorbell, CriticalPath ringer, Cause cause) {
        enter(Stage.RUNG, Stage.POSTED);
        rang = lastOfDoorbell;
        criticalPath.follow(ringer);
        criticalPath.reach(state.clock.now(), cause);
        long prepared = pair.prepare();
        criticalPath.reach(prepared, Cause.PIPELINE);
        pair.connection.start(this, prepared);
    }

    @Override
    protected void leaving() {
        began = state.clock.now();
        if (watched) {
            if (get) {
                state.races.open(source);
            }
            state.races.open(target);
        }
    }

    @Override
    protected void sent() {
        if (get) {
            source.close();
        }
        long now = state.clock.now();
        int rank = pair.context.rank;
        if (now > began && state.tracer.wants(rank, now)) {
            int distance = Math.floorMod(pair.peer - rank, state.plan.ranks());
            state.tracer.span(rank, pair.context.name, distance, get ? "get" : "put", began, now, bytes * repeats);
        }
    }

    @Override
    protected void landed() {
        enter(Stage.LANDED, Stage.RUNG);
        if (watched) {
            target.close();
        }
        if (wqe.signal() != Op.NONE) {
            state.flag(pair.peerImage, wqe.signal())
                    .raise(wqe.stores() ? wqe.value() : repeats, wqe.stores(), criticalPath);
        }
        state.jobs[pair.job].landed(state.clock.now(), criticalPath);
    }

    @Override
    protected void acknowledged() {
        enter(Stage.SPARE, Stage.LANDED);
        if (watched) {
            source.close();
        }
        queue.complete(criticalPath);
        if (wqe.counter() != Op.NONE) {
            state.flag(pair.context.rank, wqe.counter()).raise(repeats, false, criticalPath);
        }
        if (endsOp && pair.ring != null) {
            pair.ring.free(criticalPath);
        }
        nics.retire(this, pair);
    }

    @Override
    protected void overtaken() {
        watched = false;
        source.close();
        target.close();
    }

    private void enter(Stage next, Stage expected) {
        assert stage == expected : "a WQE that is " + stage + " cannot become " + next;
        stage = next;
    }

    /** Why it cannot be posted, in a user's words. */
    String obstacle() {
        if (stage == Stage.WRITTEN) {
            return "its earlier WQEs have not completed";
        }
        return queue.hasRoom(slot) ? "another lane has the turn to ring" : "the send queue is full";
    }
}
