package io.fabrictwin.sim.timed;

import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.Trail;
import org.jspecify.annotations.Nullable;

/** A send queue's four cursors, as {@link PostingRules} defines them, and the WQEs that no doorbell has covered yet. */
final class SendQueue {
    final int id;
    final TransferList unrung = new TransferList();
    long reserved;
    long turn;
    long rung;
    long completed;

    private final Clock clock;
    private @Nullable Worker waiting;

    SendQueue(Clock clock, int id) {
        this.clock = clock;
        this.id = id;
    }

    /** Hands the WQEs before slot {@code end} to the NIC, if there are any. */
    void ring(long end, Trail by, Cause cause) {
        if (rung >= end) {
            return;
        }
        while (rung < end) {
            Transfer transfer = unrung.take();
            transfer.trail.follow(by);
            transfer.trail.reach(clock.now(), cause);
            if (++rung == end) {
                transfer.path.tally.doorbells++;
            }
            transfer.stream.accept(transfer);
        }
        changed(by);
    }

    /** Has the worker act again when a cursor next moves. Returns false, as a blocked step does. */
    boolean block(Worker worker) {
        worker.nextWaiter = waiting;
        waiting = worker;
        return false;
    }

    void changed(Trail by) {
        // A doorbell covers its WQE just before the poster gives up the turn.
        assert reserved >= turn && reserved >= rung && turn + 1 >= rung && rung >= completed
                : "a send queue's counters are out of order";
        if (waiting != null) {
            Worker.releaseAll(waiting, by);
            waiting = null;
        }
    }
}
