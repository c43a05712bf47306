package io.fabrictwin.model.workload.weightsync.layouts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Pairs workers with trainers over time, one to one, since one read fills the ports at both its ends. A worker that comes
 * free goes on to the trainer that is free soonest, and of those to the one that owes the most. Time is counted in bytes,
 * as all ports are alike.
 */
final class Timetable {
    private static final class Trainer {
        long owed;
        long freeAt;
        int step;

        @Nullable
        Worker lastVisitor;

        int lastVisit;
    }

    private static final class Worker {
        final int rank;
        final List<Debt> debts = new ArrayList<>();
        final List<Visit> visits = new ArrayList<>();
        long freeAt;
        int step;

        Worker(int rank) {
            this.rank = rank;
        }
    }

    /** What one trainer still owes one worker. */
    private record Debt(Trainer trainer, int place, Deque<ShardTransfer> transfers) {}

    private final Map<Integer, Trainer> trainers = new HashMap<>();
    private final List<Worker> workers = new ArrayList<>();
    private final long grain;

    /** A visit moves about {@code grain} bytes. */
    Timetable(long grain) {
        this.grain = grain;
    }

    void add(int rank, List<ShardTransfer> transfers) {
        Worker worker = new Worker(rank);
        transfers.stream()
                .collect(Collectors.groupingBy(
                        ShardTransfer::source, TreeMap::new, Collectors.toCollection(ArrayDeque::new)))
                .forEach((source, owed) -> {
                    Trainer trainer = trainers.computeIfAbsent(source, unused -> new Trainer());
                    trainer.owed +=
                            owed.stream().mapToLong(ShardTransfer::bytes).sum();
                    worker.debts.add(new Debt(trainer, worker.debts.size(), owed));
                });
        workers.add(worker);
    }

    /** The visits of each worker, in the order in which the workers were added. */
    List<List<Visit>> fill() {
        PriorityQueue<Worker> waiting = new PriorityQueue<>(
                Comparator.comparingLong((Worker worker) -> worker.freeAt).thenComparingInt(worker -> worker.rank));
        waiting.addAll(workers);
        while (!waiting.isEmpty()) {
            Worker worker = waiting.remove();
            if (!worker.debts.isEmpty()) {
                visit(worker, choose(worker));
                waiting.add(worker);
            }
        }
        return workers.stream().map(worker -> List.copyOf(worker.visits)).toList();
    }

    private static Debt choose(Worker worker) {
        Debt best = worker.debts.get(0);
        for (Debt debt : worker.debts) {
            long sooner =
                    Math.max(worker.freeAt, best.trainer().freeAt) - Math.max(worker.freeAt, debt.trainer().freeAt);
            if (sooner > 0 || (sooner == 0 && debt.trainer().owed > best.trainer().owed)) {
                best = debt;
            }
        }
        return best;
    }

    private void visit(Worker worker, Debt debt) {
        List<ShardTransfer> taken = new ArrayList<>();
        long bytes = 0;
        do {
            bytes += debt.transfers().element().bytes();
            taken.add(debt.transfers().remove());
        } while (!debt.transfers().isEmpty()
                && bytes + debt.transfers().element().bytes() <= grain);
        if (debt.transfers().isEmpty()) {
            worker.debts.removeIf(other -> other.place() == debt.place());
        }
        Trainer trainer = debt.trainer();
        Worker before = trainer.lastVisitor;
        boolean queued = false;
        if (before != null && before.rank != worker.rank) {
            before.visits.set(
                    trainer.lastVisit,
                    before.visits.get(trainer.lastVisit).followedBy(new Visit.Successor(worker.rank, debt.place())));
            queued = true;
        }
        trainer.owed -= bytes;
        trainer.lastVisitor = worker;
        trainer.lastVisit = worker.visits.size();
        trainer.freeAt = Math.max(worker.freeAt, trainer.freeAt) + bytes;
        trainer.step = Math.max(worker.step, trainer.step) + 1;
        worker.freeAt = trainer.freeAt;
        worker.step = trainer.step;
        worker.visits.add(new Visit(worker.step, debt.place(), List.copyOf(taken), queued, Optional.empty()));
    }
}
