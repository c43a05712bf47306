package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The shard-to-shard plan: the trainer from which each worker gets each slice of its shard, and in what order. Of the
 * nearest trainers that hold a slice, the one with the least to send so far gives it. The initiators are those who post
 * the transfers: the workers in a pull, and the trainers in a push.
 */
public final class Resharding {
    /** Stacks are cut no finer than this share of a worker's shard, which is enough to keep all ports busy. */
    private static final int GRAINS = 128;

    /** Below this, a read's latency would show. */
    private static final long LEAST_GRAIN = 8 * Size.MIB;

    private record Wanted(int stack, TensorBox shard) {}

    private final Roles roles;
    private final Shards initiators;
    private final boolean pushes;
    private final long grain;
    private final Map<Wanted, List<Shards.HeldBox>> covers = new HashMap<>();
    private final List<List<ShardTransfer>> direct = new ArrayList<>();
    private final List<List<Visit>> visits = new ArrayList<>();

    private Resharding(Roles roles, boolean pushes) {
        this.roles = roles;
        this.pushes = pushes;
        initiators = pushes ? roles.trainers() : roles.workers();
        grain = Math.max(LEAST_GRAIN, roles.workers().bytes(roles.workers().first()) / GRAINS);
    }

    /** Empty if the plan would have more than {@link Roles#MAX_PIECES} transfers. */
    public static Optional<Resharding> of(Roles roles, boolean pushes) {
        Resharding plan = new Resharding(roles, pushes);
        if (plan.isPastLimit()) {
            return Optional.empty();
        }
        plan.assign();
        return Optional.of(plan);
    }

    private boolean isPastLimit() {
        long count = 0;
        for (int worker : roles.workers().ranks().toArray()) {
            for (TensorStack stack : roles.stacks()) {
                count += pieces(stack, worker).size();
            }
            if (count > Roles.MAX_PIECES) {
                return true;
            }
        }
        return false;
    }

    private void assign() {
        long[] load = new long[roles.trainers().count()];
        List<List<ShardTransfer>> far = new ArrayList<>();
        for (int i = 0; i < initiators.count(); i++) {
            direct.add(new ArrayList<>());
            far.add(new ArrayList<>());
        }
        for (int worker : roles.workers().ranks().toArray()) {
            for (TensorStack stack : roles.stacks()) {
                for (Shards.HeldBox piece : pieces(stack, worker)) {
                    int source = Collections.min(
                            roles.nearest(piece.holders(), worker), Comparator.comparingLong(holder -> load[holder]));
                    // What a GPU keeps for itself takes nothing from the others.
                    load[source] += source == worker ? 0 : piece.box().bytes(stack);
                    (roles.canLoadStore(source, worker) ? direct : far)
                            .get((pushes ? source : worker) - initiators.first())
                            .add(new ShardTransfer(stack, piece.box(), source, worker));
                }
            }
        }
        Timetable timetable = new Timetable(grain);
        initiators.ranks().forEach(rank -> timetable.add(rank, far.get(rank - initiators.first())));
        visits.addAll(timetable.fill());
    }

    private List<Shards.HeldBox> pieces(TensorStack stack, int worker) {
        return covers.computeIfAbsent(new Wanted(stack.index(), roles.workers().shard(stack, worker)), wanted -> {
            List<Shards.HeldBox> pieces = new ArrayList<>();
            for (Shards.HeldBox piece : roles.trainers().cover(stack, wanted.shard())) {
                long sliceBytes = piece.box().bytes(stack) / piece.box().tensors();
                piece.box()
                        .cut(Math.max(1, grain / sliceBytes))
                        .forEach(box -> pieces.add(new Shards.HeldBox(box, piece.holders())));
            }
            return pieces;
        });
    }

    public Roles roles() {
        return roles;
    }

    public Shards initiators() {
        return initiators;
    }

    public boolean pushes() {
        return pushes;
    }

    /** What an initiator moves by loads and stores. */
    public List<ShardTransfer> direct(int rank) {
        return direct.get(rank - initiators.first());
    }

    /** What an initiator moves through its NICs, in order. */
    public List<Visit> visits(int rank) {
        return visits.get(rank - initiators.first());
    }

    public Stream<ShardTransfer> transfers() {
        return Stream.concat(
                direct.stream().flatMap(List::stream),
                visits.stream().flatMap(List::stream).flatMap(visit -> visit.transfers().stream()));
    }

    /** The most ranks that any initiator visits. */
    public int places() {
        return visits.stream()
                .flatMap(List::stream)
                .mapToInt(visit -> visit.place() + 1)
                .max()
                .orElse(0);
    }

    /** Slices of single tensors, over all workers. */
    public long slices() {
        return transfers().mapToLong(transfer -> transfer.box().tensors()).sum();
    }
}
