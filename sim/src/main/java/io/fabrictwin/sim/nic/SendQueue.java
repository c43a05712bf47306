package io.fabrictwin.sim.nic;

import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.state.Worker;
import org.jspecify.annotations.Nullable;

/** A send queue's four counters, as {@link PostingRules} defines them, and the WQEs that no doorbell has covered yet. */
final class SendQueue {
    final int id;

    private final PostingRules rules;
    private final WorkRequestList unrung = new WorkRequestList();
    private long reserved;
    private long turn;
    private long rung;
    private long completed;
    private @Nullable Worker waiting;

    SendQueue(PostingRules rules, int id) {
        this.rules = rules;
        this.id = id;
    }

    long reserve() {
        return reserved++;
    }

    boolean isTurnOf(long slot) {
        return turn == slot;
    }

    boolean isBatchFull(long slot) {
        return rules.batchFull(slot, rung);
    }

    boolean hasRoom(long slot) {
        return rules.hasRoom(slot, completed);
    }

    boolean rings(Wqe wqe, long slot) {
        return rules.rings(wqe, slot, rung);
    }

    boolean isDrained() {
        return rules.drained(rung, completed);
    }

    long unrung() {
        return turn - rung;
    }

    /** Takes the WQE whose turn it is, and passes the turn on. */
    void post(WorkRequest request, boolean rings, CriticalPath by, Cause cause) {
        unrung.add(request);
        turn++;
        if (rings) {
            ring(by, cause);
        } else {
            changed(by);
        }
    }

    /** Hands the posted WQEs to the NIC, if there are any. */
    void ring(CriticalPath by, Cause cause) {
        if (rung == turn) {
            return;
        }
        while (rung < turn) {
            unrung.take().rung(++rung == turn, by, cause);
        }
        changed(by);
    }

    void complete(CriticalPath by) {
        completed++;
        changed(by);
    }

    /** Has the worker act again when a counter next moves. Returns false, as a blocked step does. */
    boolean block(Worker worker) {
        waiting = worker.waitBefore(waiting);
        return false;
    }

    private void changed(CriticalPath by) {
        assert reserved >= turn && turn >= rung && rung >= completed : "a send queue's counters are out of order";
        assert turn - completed <= rules.depth() : "a send queue overflows";
        if (waiting != null) {
            Worker.releaseAll(waiting, by);
            waiting = null;
        }
    }
}
