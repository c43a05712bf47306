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
 * Pairs initiators with targets over time, one to one, since one transfer fills the ports at both its ends. An initiator
 * that comes free goes on to the target that is free soonest, and of those to the one that owes the most. Time is counted
 * in bytes, as all ports are alike.
 */
final class Timetable {
    private static final class Target {
        long owed;
        long freeAt;
        int step;

        @Nullable
        Initiator lastVisitor;

        int lastVisit;
    }

    private static final class Initiator {
        final int rank;
        final List<Debt> debts = new ArrayList<>();
        final List<Visit> visits = new ArrayList<>();
        long freeAt;
        int step;

        Initiator(int rank) {
            this.rank = rank;
        }
    }

    /** What is still to move between one target and one initiator. */
    private record Debt(Target target, int place, Deque<ShardTransfer> transfers) {}

    private final Map<Integer, Target> targets = new HashMap<>();
    private final List<Initiator> initiators = new ArrayList<>();
    private final long grain;

    /** A visit moves about {@code grain} bytes. */
    Timetable(long grain) {
        this.grain = grain;
    }

    void add(int rank, List<ShardTransfer> transfers) {
        Initiator initiator = new Initiator(rank);
        transfers.stream()
                .collect(Collectors.groupingBy(
                        transfer -> transfer.partnerOf(rank), TreeMap::new, Collectors.toCollection(ArrayDeque::new)))
                .forEach((partner, owed) -> {
                    Target target = targets.computeIfAbsent(partner, unused -> new Target());
                    target.owed += owed.stream().mapToLong(ShardTransfer::bytes).sum();
                    initiator.debts.add(new Debt(target, initiator.debts.size(), owed));
                });
        initiators.add(initiator);
    }

    /** The visits of each initiator, in the order in which the initiators were added. */
    List<List<Visit>> fill() {
        PriorityQueue<Initiator> waiting =
                new PriorityQueue<>(Comparator.comparingLong((Initiator initiator) -> initiator.freeAt)
                        .thenComparingInt(initiator -> initiator.rank));
        waiting.addAll(initiators);
        while (!waiting.isEmpty()) {
            Initiator initiator = waiting.remove();
            if (!initiator.debts.isEmpty()) {
                visit(initiator, choose(initiator));
                waiting.add(initiator);
            }
        }
        return initiators.stream()
                .map(initiator -> List.copyOf(initiator.visits))
                .toList();
    }

    private static Debt choose(Initiator initiator) {
        Debt best = initiator.debts.get(0);
        for (Debt debt : initiator.debts) {
            long sooner =
                    Math.max(initiator.freeAt, best.target().freeAt) - Math.max(initiator.freeAt, debt.target().freeAt);
            if (sooner > 0 || (sooner == 0 && debt.target().owed > best.target().owed)) {
                best = debt;
            }
        }
        return best;
    }

    private void visit(Initiator initiator, Debt debt) {
        List<ShardTransfer> taken = new ArrayList<>();
        long bytes = 0;
        do {
            bytes += debt.transfers().element().bytes();
            taken.add(debt.transfers().remove());
        } while (!debt.transfers().isEmpty()
                && bytes + debt.transfers().element().bytes() <= grain);
        if (debt.transfers().isEmpty()) {
            initiator.debts.removeIf(other -> other.place() == debt.place());
        }
        Target target = debt.target();
        Initiator before = target.lastVisitor;
        boolean queued = false;
        if (before != null && before.rank != initiator.rank) {
            before.visits.set(
                    target.lastVisit,
                    before.visits.get(target.lastVisit).followedBy(new Visit.Successor(initiator.rank, debt.place())));
            queued = true;
        }
        target.owed -= bytes;
        target.lastVisitor = initiator;
        target.lastVisit = initiator.visits.size();
        target.freeAt = Math.max(initiator.freeAt, target.freeAt) + bytes;
        target.step = Math.max(initiator.step, target.step) + 1;
        initiator.freeAt = target.freeAt;
        initiator.step = target.step;
        initiator.visits.add(new Visit(initiator.step, debt.place(), List.copyOf(taken), queued, Optional.empty()));
    }
}
