package io.fabrictwin.sim.timed;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import io.fabrictwin.sim.flow.Cause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a lane's puts, gets and flushes: into the proxy's rings, or straight into send queues. */
final class Sender {
    private static final int PAY = 0;
    private static final int WRITE = 1;
    private static final int POST = 2;

    final Poster poster;
    /** Under a proxy, how many descriptors each ring had taken when the flush began. */
    long[] flushMarks = {};

    int flushedRings;
    int flushCursor;

    private final LaneRun lane;
    private @Nullable PeerStream lastStream;

    Sender(LaneRun lane) {
        this.lane = lane;
        poster = new Poster(lane, Cause.POSTING);
    }

    boolean post() {
        Op op = lane.op;
        PeerStream stream = lastStream;
        if (stream == null || stream.peer != op.peer() || stream.context.index != op.context()) {
            stream = lane.rank.context(op.context()).stream(op.peer(), lane.lane.job());
            lastStream = stream;
        }
        Transport transport = stream.context.transport;
        Ring ring = stream.ring;
        if (lane.stage == PAY) {
            if (transport.rules().wqes(op) == 0) {
                return true;
            }
            lane.stage = WRITE;
            if (!lane.spend(ring == null ? transport.postCost() : transport.enqueueCost(), Cause.POSTING)) {
                return false;
            }
        }
        if (ring != null) {
            if (!ring.claim(lane)) {
                return false;
            }
            write(stream, ring.poster);
            ring.publish();
            return true;
        }
        if (lane.stage == WRITE) {
            lane.stage = POST;
            write(stream, poster);
        }
        return poster.postOne();
    }

    private void write(PeerStream stream, Poster to) {
        Machine machine = lane.machine;
        Op op = lane.op;
        PostingRules rules = stream.context.transport.rules();
        boolean get = op.kind() == OpKind.GET;
        NetworkPath path = stream.path(get, machine.memory(op.source()), machine.memory(op.target()));

        long count = rules.wqes(op);
        for (long i = 0; i < count; i++) {
            Transfer transfer = machine.transfers.take();
            Wqe wqe = transfer.wqe;
            rules.wqe(op, i, wqe);
            transfer.fill(stream, path, i == count - 1, lane);
            transfer.source
                    .of(op.source(), 0, get ? stream.standIn.id : lane.rank.id, false)
                    .piece(wqe.offset(), wqe.bytes())
                    .by(lane.number, lane.index, true, stream.order);
            transfer.target
                    .of(op.target(), 0, get ? lane.rank.id : stream.standIn.id, true)
                    .piece(wqe.offset(), wqe.bytes())
                    .by(lane.number, lane.index, true, stream.order);
            if (!get) {
                machine.races.open(transfer.source);
            }
            to.append(transfer);
        }
    }

    boolean flush() {
        ContextQueues context = lane.rank.context(lane.op.context());
        return context.transport.posting() == Posting.PROXY ? flushRings(context) : flushQueues(context);
    }

    private boolean flushRings(ContextQueues context) {
        List<Ring> rings = context.rings;
        if (lane.stage++ == 0) {
            flushedRings = rings.size();
            flushCursor = 0;
            if (flushMarks.length < flushedRings) {
                flushMarks = new long[2 * flushedRings];
            }
            for (int i = 0; i < flushedRings; i++) {
                flushMarks[i] = rings.get(i).produced;
            }
        }
        lane.stage = 1;
        for (; flushCursor < flushedRings; flushCursor++) {
            if (!rings.get(flushCursor).hasFreed(flushMarks[flushCursor], lane)) {
                return false;
            }
        }
        return true;
    }

    /** Its stages: look for a queue to ring, ring it once that is paid for, and wait for each queue. */
    private boolean flushQueues(ContextQueues context) {
        List<SendQueue> queues = context.queues;
        PostingRules rules = context.transport.rules();
        if (lane.stage == PAY) {
            flushCursor = 0;
        }
        for (; lane.stage != POST && rules.flushRings() && flushCursor < queues.size(); flushCursor++) {
            SendQueue queue = queues.get(flushCursor);
            if (lane.stage == PAY && queue.rung < queue.turn) {
                lane.stage = WRITE;
                if (!lane.spend(context.transport.doorbellCost(), Cause.POSTING)) {
                    return false;
                }
            }
            queue.ring(queue.turn, lane.trail, Cause.POSTING);
            lane.stage = PAY;
        }
        if (lane.stage != POST) {
            lane.stage = POST;
            flushCursor = 0;
        }
        for (; flushCursor < queues.size(); flushCursor++) {
            SendQueue queue = queues.get(flushCursor);
            if (!rules.drained(queue.rung, queue.completed)) {
                return queue.block(lane);
            }
        }
        return true;
    }
}
