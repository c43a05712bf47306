package io.fabrictwin.sim.timed;

import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.protocol.Wqe;
import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.Trail;
import io.fabrictwin.sim.fold.StateRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lists everything that a simulation's future depends on, apart from the lanes' scripts and the flags' values. Times are
 * taken from now and cursors from each other, so two moments a period apart give the same list.
 */
final class StateLister {
    static final long NO_WQE = Long.MAX_VALUE;

    /** Every trail that is in use, in the order of the list. */
    final List<Trail> trails = new ArrayList<>();

    /** For each lane, the first of its ops that still has a WQE under way; {@link #NO_WQE} if none has. */
    final long[] oldest;

    private final Machine machine;
    private final StateRecord state;

    private record Entry(Trail trail, long... words) {}

    StateLister(Machine machine, StateRecord state) {
        this.machine = machine;
        this.state = state;
        oldest = new long[machine.lanes.size()];
    }

    void list() {
        trails.clear();
        state.add(machine.clock.actors());
        state.add(machine.networkPaths.size());
        state.add(machine.directPaths.size());
        state.add(machine.ledger.changes());
        state.add(machine.network.window());
        for (int i = 0; i < machine.lanes.size() && !state.differs(); i++) {
            oldest[i] = NO_WQE;
            list(machine.lanes.get(i));
        }
        for (int i = 0; i < machine.streams.size() && !state.differs(); i++) {
            list(machine.streams.get(i));
        }
        if (state.differs()) {
            return;
        }
        Arrays.stream(machine.jobs).forEach(job -> trails.add(job.trail));
        machine.pipelines.forEach(pipeline -> state.add(ahead(pipeline.busyUntil)));
        machine.networkPaths.forEach(path -> path.describe(state::add));
        machine.directPaths.forEach(path -> path.describe(state::add));
        for (Rank rank : machine.ranks) {
            list(rank);
        }
        if (!state.differs()) {
            listInFlight();
        }
    }

    private void list(LaneRun lane) {
        trails.add(lane.trail);
        state.add(due(lane));
        state.add(lane.finished ? -1 : lane.op.kind().ordinal());
        state.add(lane.stage);
        state.add(lane.blocked);
        state.add(ahead(lane.writesLand));
        state.add(ahead(lane.noticesLand));
        list(lane.sender.poster);
        if (lane.blocked && lane.op.kind() == OpKind.FLUSH) {
            Sender sender = lane.sender;
            state.add(sender.flushCursor);
            List<Ring> rings = lane.rank.context(lane.op.context()).rings;
            for (int i = sender.flushCursor; i < Math.min(sender.flushedRings, rings.size()); i++) {
                state.add(sender.flushMarks[i] - rings.get(i).freed);
            }
        }
    }

    private void list(PeerStream stream) {
        state.add(ahead(stream.lastLanding));
        state.add(ahead(stream.lastCompletion));
        state.add(ahead(stream.putsLand));
        list(stream.rung);
        if (stream.ring != null) {
            trails.add(stream.ring.trail);
            state.add(stream.ring.state.ordinal());
            state.add(stream.ring.produced - stream.ring.freed);
            list(stream.ring.poster);
        }
    }

    private void list(Rank rank) {
        if (rank.proxy != null) {
            state.add(due(rank.proxy));
            state.add(rank.proxy.serving == null ? -1 : rank.proxy.serving.id());
            rank.proxy.listed.forEach(ring -> state.add(ring.id()));
        }
        for (ContextQueues context : rank.contexts) {
            for (SendQueue queue : context == null ? List.<SendQueue>of() : context.queues) {
                state.add(queue.reserved - queue.completed);
                state.add(queue.turn - queue.completed);
                state.add(queue.rung - queue.completed);
                list(queue.unrung);
            }
        }
    }

    private void list(Poster poster) {
        list(poster.pending);
        if (poster.step != Poster.Step.DRAIN) {
            state.add(poster.step.ordinal());
            state.add(poster.slot - poster.pending.peek().queue.completed);
        }
    }

    private void list(TransferList transfers) {
        for (Transfer transfer = transfers.first; transfer != null && !state.differs(); transfer = transfer.next) {
            list(entry(transfer));
        }
        state.add(Long.MIN_VALUE);
    }

    /** These are in no list of their own, and their pools' order means nothing. */
    private void listInFlight() {
        Stream.concat(
                        machine.transfers.all().stream()
                                .filter(transfer -> transfer.isPending() && transfer.phase != Transfer.Phase.QUEUED)
                                .map(this::entry),
                        machine.notices.all().stream().filter(Notice::isPending).map(this::entry))
                .sorted(Comparator.comparing(Entry::words, Arrays::compare))
                .forEach(this::list);
    }

    private void list(Entry entry) {
        trails.add(entry.trail());
        for (long word : entry.words()) {
            state.add(word);
        }
    }

    private Entry entry(Transfer transfer) {
        oldest[transfer.lane.number] = Math.min(oldest[transfer.lane.number], transfer.index);
        Wqe wqe = transfer.wqe;
        return new Entry(
                transfer.trail,
                transfer.stream.order,
                transfer.lane.number,
                transfer.lane.index - transfer.index,
                wqe.offset(),
                transfer.path.shape,
                transfer.phase.ordinal(),
                due(transfer),
                ahead(transfer.ready),
                ahead(transfer.completion),
                wqe.bytes(),
                wqe.queue(),
                wqe.drains(),
                wqe.signal(),
                wqe.counter(),
                (wqe.aggregate() ? 4 : 0) + (wqe.chained() ? 2 : 0) + (transfer.last ? 1 : 0));
    }

    private Entry entry(Notice notice) {
        return new Entry(
                notice.trail,
                notice.rank,
                notice.flag,
                notice.job,
                due(notice),
                notice.stores ? notice.value - machine.ranks[notice.rank].flags[notice.flag] : Long.MIN_VALUE);
    }

    private long due(Timer timer) {
        return timer.isPending() ? timer.due() - machine.clock.now() : -1;
    }

    private long ahead(long time) {
        return Math.max(0, time - machine.clock.now());
    }
}
