package io.fabrictwin.sim.nic;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.network.NetworkConnection;
import io.fabrictwin.sim.network.NetworkMessage;
import io.fabrictwin.sim.state.Worker;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a lane's puts, gets and flushes: into the proxy's rings, or straight into send queues. Each method returns whether
 * the op is done. If it is not, the lane calls it again when it is woken.
 */
public final class LanePoster {
    private enum Stage {
        IDLE,
        /** The lane is paying for a post, or for a flush's doorbell. */
        PAYING,
        WAITING
    }

    private final NicState nics;
    private final Worker lane;
    private final int rank;
    private final int job;
    private final int number;
    private final WorkRequestList written = new WorkRequestList();
    private Stage stage = Stage.IDLE;
    private @Nullable QueuePairState lastPair;

    /** The queue or ring that a flush has come to. */
    private int flushed;

    /** Under a proxy, how many descriptors each ring had taken when the flush began. */
    private long[] flushMarks = {};

    private int markedRings;

    /** @param number the lane's place among all lanes */
    public LanePoster(NicState nics, Worker lane, int rank, int job, int number) {
        this.nics = nics;
        this.lane = lane;
        this.rank = rank;
        this.job = job;
        this.number = number;
    }

    public boolean post(Op op, long index) {
        QueuePairState pair = pair(op);
        Transport transport = pair.context.transport;
        DescriptorRing ring = pair.ring;
        if (stage == Stage.IDLE) {
            if (transport.rules().wqes(op) == 0) {
                return true;
            }
            stage = Stage.PAYING;
            if (!lane.spend(ring == null ? transport.postCost() : transport.enqueueCost(), Cause.POSTING)) {
                return false;
            }
        }
        if (ring != null) {
            if (!ring.claim(lane)) {
                return false;
            }
            write(pair, op, index, ring.written);
            ring.publish();
            return done();
        }
        if (stage == Stage.PAYING) {
            stage = Stage.WAITING;
            write(pair, op, index, written);
        }
        return WorkRequest.postOp(written, lane, Cause.POSTING) && done();
    }

    private QueuePairState pair(Op op) {
        QueuePairState pair = lastPair;
        if (pair == null || pair.closed || pair.peer != op.peer() || pair.context.index != op.context()) {
            pair = nics.context(rank, op.context()).pair(op.peer(), job, this);
            lastPair = pair;
        }
        return pair;
    }

    private void write(QueuePairState pair, Op op, long index, WorkRequestList list) {
        long count = pair.rules().wqes(op);
        for (long piece = 0; piece < count; piece++) {
            WorkRequest request = nics.requests.take().describe(pair, op, piece);
            request.write(op, piece == count - 1, number, index, lane.criticalPath);
            list.add(request);
        }
    }

    private boolean done() {
        stage = Stage.IDLE;
        return true;
    }

    public boolean flush(Op op) {
        ContextQueues context = nics.context(rank, op.context());
        if (stage == Stage.IDLE) {
            flushed = 0;
            context.flushing++;
        }
        if (context.transport.posting() == Posting.PROXY ? flushRings(context.rings) : flushQueues(context)) {
            context.flushing--;
            return done();
        }
        return false;
    }

    private boolean flushRings(List<DescriptorRing> rings) {
        if (stage == Stage.IDLE) {
            stage = Stage.WAITING;
            markedRings = rings.size();
            if (flushMarks.length < markedRings) {
                flushMarks = new long[2 * markedRings];
            }
            for (int i = 0; i < markedRings; i++) {
                flushMarks[i] = rings.get(i).produced();
            }
        }
        for (; flushed < markedRings; flushed++) {
            if (!rings.get(flushed).hasFreed(flushMarks[flushed], lane)) {
                return false;
            }
        }
        return true;
    }

    /** Rings each queue that needs it, if the rules say so, and then waits for each. */
    private boolean flushQueues(ContextQueues context) {
        List<SendQueue> queues = context.queues;
        for (; stage != Stage.WAITING && context.transport.rules().flushRings() && flushed < queues.size(); flushed++) {
            SendQueue queue = queues.get(flushed);
            if (stage == Stage.IDLE && queue.unrung() > 0) {
                stage = Stage.PAYING;
                if (!lane.spend(context.transport.doorbellCost(), Cause.POSTING)) {
                    return false;
                }
            }
            queue.ring(lane.criticalPath, Cause.POSTING);
            stage = Stage.IDLE;
        }
        if (stage != Stage.WAITING) {
            stage = Stage.WAITING;
            flushed = 0;
        }
        for (; flushed < queues.size(); flushed++) {
            if (!queues.get(flushed).isDrained()) {
                return queues.get(flushed).block(lane);
            }
        }
        return true;
    }

    /** Shows the network each WQE that a put or get would make, and posts none. */
    public void forEachMessage(Op op, BiConsumer<NetworkConnection, NetworkMessage> visitor) {
        QueuePairState pair = pair(op);
        pair.pinned = true;
        WorkRequest request = nics.requests.take();
        for (long piece = 0; piece < pair.rules().wqes(op); piece++) {
            visitor.accept(pair.connection, request.describe(pair, op, piece));
        }
        nics.requests.give(request);
    }

    /** The connection that a put or get takes, unless other lanes use it too. */
    public Optional<NetworkConnection> ownConnection(Op op) {
        QueuePairState pair = pair(op);
        return pair.solePoster == this ? Optional.of(pair.connection) : Optional.empty();
    }

    /** Why the op under way cannot go on, in a user's words; empty if that has no cause in a send queue. */
    public String obstacle() {
        return written.isEmpty() ? "" : written.peek().obstacle();
    }
}
