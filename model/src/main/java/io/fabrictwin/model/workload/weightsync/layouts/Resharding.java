package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The shard-to-shard plan: the trainer from which each worker reads each slice of its shard. Of the nearest trainers
 * that hold a slice, the one with the least to send so far gets it.
 */
public final class Resharding {
    /** The same slice of several tensors, which one trainer gives to one worker. */
    public record Transfer(TensorStack stack, Block block, int source) {
        public long bytes() {
            return block.bytes(stack);
        }
    }

    /** Stacks are cut no finer than this share of a worker's shard, which is enough to balance the trainers. */
    private static final int GRAINS = 32;

    private record Wanted(int stack, Block shard) {}

    private final Roles roles;
    private final List<List<Transfer>> byWorker = new ArrayList<>();

    private Resharding(Roles roles) {
        this.roles = roles;
    }

    /** Empty if the plan would have more than {@link Roles#MAX_PIECES} transfers. */
    public static Optional<Resharding> of(Roles roles) {
        Resharding plan = new Resharding(roles);
        Shards workers = roles.workers();
        long grain = Math.max(Size.MIB, workers.bytes(workers.first()) / GRAINS);
        Map<Wanted, List<Shards.Piece>> covers = new HashMap<>();
        BiFunction<TensorStack, Integer, List<Shards.Piece>> piecesOf = (stack, worker) -> covers.computeIfAbsent(
                new Wanted(stack.index(), workers.shard(stack, worker)),
                wanted -> plan.pieces(stack, wanted.shard(), grain));
        long count = 0;
        for (int worker : workers.ranks().toArray()) {
            for (TensorStack stack : roles.model().stacks()) {
                count += piecesOf.apply(stack, worker).size();
            }
            if (count > Roles.MAX_PIECES) {
                return Optional.empty();
            }
        }
        long[] load = new long[roles.trainers().count()];
        for (int worker : workers.ranks().toArray()) {
            List<Transfer> transfers = new ArrayList<>();
            for (TensorStack stack : roles.model().stacks()) {
                for (Shards.Piece piece : piecesOf.apply(stack, worker)) {
                    int source = Collections.min(
                            roles.nearest(piece.holders(), worker), Comparator.comparingLong(holder -> load[holder]));
                    // What a GPU keeps for itself takes nothing from the others.
                    load[source] += source == worker ? 0 : piece.block().bytes(stack);
                    transfers.add(new Transfer(stack, piece.block(), source));
                }
            }
            plan.byWorker.add(List.copyOf(transfers));
        }
        return Optional.of(plan);
    }

    private List<Shards.Piece> pieces(TensorStack stack, Block shard, long grain) {
        List<Shards.Piece> pieces = new ArrayList<>();
        for (Shards.Piece piece : roles.trainers().cover(stack, shard)) {
            long sliceBytes = piece.block().bytes(stack) / piece.block().tensors();
            piece.block()
                    .cut(Math.max(1, grain / sliceBytes))
                    .forEach(block -> pieces.add(new Shards.Piece(block, piece.holders())));
        }
        return pieces;
    }

    public Roles roles() {
        return roles;
    }

    public List<Transfer> to(int worker) {
        return byWorker.get(worker - roles.workers().first());
    }

    /** Slices of single tensors, over all workers. */
    public long slices() {
        return byWorker.stream()
                .flatMap(List::stream)
                .mapToLong(transfer -> transfer.block().tensors())
                .sum();
    }
}
