package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Puts a bucket's whole tensors together from the trainers' shards. A team, the part of a parallel group that is in one
 * node, shares the work as the group's all-gather would: each member brings its own slices, and fetches its share of
 * those that are held elsewhere. So a gather uses all of the team's NICs and links.
 *
 * <p>A wide group has too many slices to list. A member then streams as many bytes from its neighbour in the group's
 * ring, as a stand-in: see {@link Sync#mayStream}.
 */
final class Gather {
    /** Adjacent slices that one member brings. */
    private record Share(Bucket.Part part, TensorBox box, List<Shards.Piece> pieces) {}

    private static final long MOST_LISTED_SLICES = 10_000;

    private final Sync sync;
    private final boolean streamed;
    private final int size;
    private final boolean toAll;
    private final Reads reads;
    private final int staging;
    private final int started;
    private final int gathered;

    /** The bucket ends up with each of the first {@code receivers} trainers and their teams; if that is 0, with its sender. */
    Gather(Sync sync, PlanBuilder plan, Buckets buckets, int receivers) {
        this.sync = sync;
        toAll = receivers > 0;
        size = sync.roles().teamSize();
        ParallelLayout layout = sync.trainers().layout();
        long slices = (long) Math.max(1, receivers / size) * buckets.count() * layout.gatherWidth();
        streamed = sync.mayStream() && layout.gatherWidth() > size && slices > MOST_LISTED_SLICES;
        if (streamed) {
            plan.note(
                    "The gathers have too many slices to list, so each trainer streams as many bytes from its neighbour in a ring.");
        }
        reads = new Reads("gather", sync.transport(), plan);
        staging = plan.buffer(sync.temporary(
                "slices being gathered", rank -> size > 1 && sync.trainers().contains(rank) ? buckets.largest() : 0));
        started = plan.flag("signal gather-started");
        gathered = plan.flag("signal gathered");
    }

    int leader(int rank) {
        return rank - rank % size;
    }

    /**
     * One member's part in its team's gather. Those who get the bucket must have allocated it.
     *
     * @param earlier how many gathers the team has done
     * @param target where the bucket goes, on the leader
     */
    void write(Ops ops, Bucket bucket, int earlier, ByteRange target) {
        int rank = ops.rank();
        int receivers = toAll ? size : 1;
        OptionalInt neighbour = streamed ? neighbour(bucket, rank) : OptionalInt.empty();
        // A stand-in has no place in a bucket that others are filling.
        boolean inPlace = size == 1 || (!toAll && rank == leader(rank) && neighbour.isEmpty());
        List<Move> fetches = new ArrayList<>();
        List<Move> pushes = new ArrayList<>();
        long staged = 0;
        for (Share share : shares(bucket, rank)) {
            TensorStack stack = share.part().stack();
            Region whole = Region.of(share.part(), target);
            Region own = Region.of(sync.trainers(), stack, rank, sync.trainerWeights());
            if (share.pieces().get(0).holders().contains(rank)) {
                pushes.addAll(own.moves(share.box(), whole));
                continue;
            }
            Region stop = inPlace ? whole : new Region(stack, share.box(), rank, staging, staged);
            for (Shards.Piece piece : share.pieces()) {
                Region source =
                        Region.of(sync.trainers(), stack, counterpart(piece.holders(), rank), sync.trainerWeights());
                fetches.addAll(source.moves(piece.box(), stop));
            }
            if (!inPlace) {
                pushes.addAll(stop.moves(share.box(), whole));
                staged += share.box().bytes(stack);
            }
        }
        meet(ops, started, earlier);
        if (staged > 0) {
            ops.alloc(staging, staged);
        }
        ByteRange landing = inPlace ? target : ByteRange.of(rank, staging, 0, staged);
        reads.read(
                ops,
                neighbour.isPresent() && !fetches.isEmpty()
                        ? List.of(standIn(fetches, neighbour.getAsInt(), landing))
                        : fetches);
        pushes.forEach(push ->
                ops.add(op -> push.applyTo(op.copy()).legs(receivers).target().perLeg(1, 0)));
        if (staged > 0) {
            ops.free(staging);
        }
        meet(ops, gathered, earlier);
    }

    /** The rank in the same place of the bucket's stage, or in its own stage, of the group's next team. */
    private OptionalInt neighbour(Bucket bucket, int rank) {
        int width = sync.trainers().layout().gatherWidth();
        int counterpart = bucket.stage() * stageRanks() + rank % stageRanks();
        int neighbour = counterpart == rank ? rank - rank % width + (rank + size) % width : counterpart;
        return sync.cluster().sameNode(rank, neighbour) || sync.trainers().bytes(neighbour) == 0
                ? OptionalInt.empty()
                : OptionalInt.of(neighbour);
    }

    private Move standIn(List<Move> fetches, int neighbour, ByteRange landing) {
        long bytes = fetches.stream().mapToLong(Move::bytes).sum();
        return new Move(ByteRange.repeating(neighbour, sync.trainerWeights(), 1, bytes), landing.part(0, bytes));
    }

    private int stageRanks() {
        return sync.trainers().count() / sync.trainers().layout().stages();
    }

    private void meet(Ops ops, int flag, int earlier) {
        if (size > 1) {
            ops.add(op -> op.notify(leader(ops.rank()), flag).legs(size));
            ops.await(flag, (earlier + 1L) * size);
        }
    }

    private List<Share> shares(Bucket bucket, int rank) {
        int leader = leader(rank);
        List<Share> shares = new ArrayList<>();
        for (Bucket.Part part : bucket.parts()) {
            List<Shards.Piece> elsewhere = new ArrayList<>();
            for (Shards.Piece piece : sync.trainers().cover(part.stack(), part.box())) {
                List<Integer> inTeam = Roles.between(piece.holders(), leader, leader + size);
                if (inTeam.isEmpty()) {
                    elsewhere.add(piece);
                } else if (inTeam.get(0) == rank) {
                    shares.add(new Share(part, piece.box(), List.of(piece)));
                }
            }
            int member = rank - leader;
            int from = (elsewhere.size() * member + size - 1) / size;
            int to = (elsewhere.size() * (member + 1) + size - 1) / size;
            addJoined(shares, part, elsewhere.subList(from, to));
        }
        return shares;
    }

    private static void addJoined(List<Share> shares, Bucket.Part part, List<Shards.Piece> pieces) {
        int next = 0;
        while (next < pieces.size()) {
            int first = next;
            TensorBox box = pieces.get(next++).box();
            while (next < pieces.size()) {
                Optional<TensorBox> longer = box.join(pieces.get(next).box());
                if (longer.isEmpty()) {
                    break;
                }
                box = longer.get();
                next++;
            }
            shares.add(new Share(part, box, pieces.subList(first, next)));
        }
    }

    /** Of the nearest holders, the one whose replica is this rank's own. */
    private int counterpart(List<Integer> holders, int rank) {
        List<Integer> nearest = sync.roles().nearest(holders, rank);
        return nearest.get((int) ((long) (rank % stageRanks()) * nearest.size() / stageRanks()));
    }
}
