package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The model's buckets in the order in which they are sent, and who sends each. A bucket's place in that order is its
 * turn.
 */
final class Buckets {
    private final List<Bucket> all;
    private final boolean wholeModel;
    private final int stageRanks;
    private final List<List<Integer>> turnsBySender = new ArrayList<>();
    private final long[] bytesBefore;
    private final long largest;

    /** With {@code oneSender}, rank 0 sends every stage's buckets. */
    Buckets(Settings settings, Roles roles, boolean oneSender) {
        ParallelLayout trainers = roles.trainers().layout();
        all = Bucket.fill(roles.trainers(), settings.get(SyncKeys.BUCKET));
        if ((long) all.size() * roles.gpus() > Roles.MAX_PIECES) {
            throw settings.error(
                    SyncKeys.BUCKET,
                    all.size() + " buckets for " + roles.gpus() + " GPUs are past the limit of "
                            + Numbers.grouped(Roles.MAX_PIECES) + " transfers; use larger buckets");
        }
        wholeModel = settings.get(SyncKeys.GATHER) == SyncKeys.Gathering.WHOLE_MODEL;
        int senders = wholeModel || oneSender ? 1 : trainers.stages();
        stageRanks = trainers.ranks() / senders;
        IntStream.range(0, senders).forEach(sender -> turnsBySender.add(new ArrayList<>()));
        bytesBefore = new long[all.size() + 1];
        for (int turn = 0; turn < all.size(); turn++) {
            turnsBySender.get(senderIndex(turn)).add(turn);
            bytesBefore[turn + 1] = bytesBefore[turn] + get(turn).bytes();
        }
        largest = all.stream().mapToLong(Bucket::bytes).max().orElse(0);
    }

    int count() {
        return all.size();
    }

    Bucket get(int turn) {
        return all.get(turn);
    }

    long largest() {
        return largest;
    }

    long totalBytes() {
        return bytesBefore[all.size()];
    }

    /** Whether rank 0 gathers all of them before it sends any. */
    boolean wholeModel() {
        return wholeModel;
    }

    int senders() {
        return turnsBySender.size();
    }

    int senderIndex(int turn) {
        return senders() == 1 ? 0 : get(turn).stage();
    }

    /** A stage's first rank. */
    int sender(int turn) {
        return senderIndex(turn) * stageRanks;
    }

    /** How many buckets the same sender has sent before. */
    int ordinal(int turn) {
        return senders() == 1 ? turn : get(turn).ordinal();
    }

    /** None for a rank that is no sender. */
    List<Integer> turnsOf(int rank) {
        return rank % stageRanks == 0 && rank / stageRanks < senders()
                ? turnsBySender.get(rank / stageRanks)
                : List.of();
    }

    /** What a gather fills: one bucket, or the whole model. */
    Buffer gatheredBuffer(Sync sync, String suffix, IntPredicate holds) {
        return sync.temporary(
                wholeModel ? "gathered model" : "gathered bucket" + suffix,
                rank -> !holds.test(rank) ? 0 : wholeModel ? totalBytes() : largest);
    }

    /** Where a bucket lies in a {@link #gatheredBuffer}. */
    ByteRange gathered(int turn, int rank, int buffer) {
        return ByteRange.of(
                rank, buffer, wholeModel ? bytesBefore[turn] : 0, get(turn).bytes());
    }

    /** A bucket alone in a buffer. */
    ByteRange alone(int turn, int rank, int buffer) {
        return ByteRange.of(rank, buffer, 0, get(turn).bytes());
    }
}
