package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.GpuStream;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The senders gather and publish, and each worker reads every bucket when it is ready, trimming one while it reads the
 * next. Nobody forwards, so a sender's port carries its stage once for each worker.
 */
final class Pull implements SyncMethod {
    /** Buckets that a sender keeps published, and that a worker holds, at one time. */
    private static final int SLOTS = 2;

    private final Sync sync;
    private final Library library;
    private final Buckets buckets;
    private final Gather gather;
    private final RdmaPaths reads;
    private final ReferenceCosts costs;
    private final boolean updatesEarly;
    private final int[] gathered;
    private final int[] received;
    private final int published;
    private final int released;
    private final int pulled;
    private final int trimmed;
    private final int vacated;

    Pull(Settings settings, PlanBuilder plan, Sync sync) {
        this.sync = sync;
        buckets = new Buckets(settings, sync.roles(), false);
        library = Library.of(settings, plan);
        gather = new Gather(sync, plan, library, buckets, 1);
        reads = new RdmaPaths("pull", sync.transport(), plan);
        costs = ReferenceCosts.from(settings, sync, reads);
        updatesEarly = settings.get(SyncKeys.GUARD) == SyncKeys.Guard.NONE;
        gathered = IntStream.range(0, buckets.wholeModel() ? 1 : SLOTS)
                .map(slot -> plan.buffer(buckets.gatheredBuffer(
                        sync, " " + slot, rank -> !buckets.turnsOf(rank).isEmpty())))
                .toArray();
        received = IntStream.range(0, SLOTS)
                .map(slot -> plan.buffer(sync.temporary(
                        "received bucket " + slot, rank -> sync.workers().contains(rank) ? buckets.largest() : 0)))
                .toArray();
        published = plan.flags(
                buckets.senders(), stage -> "signal published" + (buckets.senders() > 1 ? " by stage " + stage : ""));
        released = plan.flags(gathered.length, slot -> "signal released " + slot);
        pulled = plan.flag("signal pulled");
        trimmed = plan.flag("signal trimmed");
        vacated = plan.flag("signal sender-vacated");
    }

    @Override
    public String backend() {
        return costs.backend();
    }

    @Override
    public long deliveredBytes() {
        return Math.multiplyExact(buckets.totalBytes(), sync.workers().count());
    }

    @Override
    public boolean callsInLockStep(Settings settings) {
        return gather.isInLockStep(settings);
    }

    @Override
    public HardwareBound bound() {
        HardwareBound bound = new HardwareBound(sync);
        for (int turn = 0; turn < buckets.count(); turn++) {
            for (int worker : sync.workers().ranks().toArray()) {
                bound.move(buckets.sender(turn), worker, buckets.get(turn).bytes());
            }
        }
        return bound;
    }

    @Override
    public void start(PlanBuilder plan, int job) {
        plan.lanes(rank -> lanes(rank, job));
        library.streams(job, List.of("gather"), (rank, streams) -> {
            List<Integer> turns = gather.turnsOf(rank);
            if (!turns.isEmpty()) {
                GpuStream stream = streams.get(0);
                stream.ops(Phases.once(rank, gather.source()::prepare));
                new Phases(rank, turns.size(), (ordinal, ops) -> gatherAndPublish(turns, ordinal, ops)).issue(stream);
                stream.ops(Phases.once(rank, ops -> {
                    gather.source().release(ops);
                    sync.finish(ops);
                    if (!buckets.turnsOf(rank).isEmpty()) {
                        int last = publication(turns.get(turns.size() - 1));
                        IntStream.rangeClosed(last - SLOTS + 1, last).forEach(open -> reclaim(open, ops));
                    }
                    ops.add(Op::round);
                }));
            }
        });
    }

    private List<Lane> lanes(int rank, int job) {
        List<Lane> lanes = new ArrayList<>();
        if (sync.trainers().contains(rank)) {
            // What is published is a copy, so training can go on once the last bucket is gathered.
            lanes.add(sync.trainingLane(rank, job, sync::awaitFinish));
        }
        if (rank == 0) {
            lanes.add(sync.coordinator(job, gather.helpers(), sync.trainers()));
        }
        if (sync.workers().contains(rank)) {
            int[] turns = readingOrder(rank);
            lanes.add(Sync.lane(
                    "pull", job, new Phases(rank, turns.length, (step, ops) -> pullInTurn(turns, step, ops))));
            lanes.add(Sync.workerLane(
                    "trim", job, new Phases(rank, turns.length, (step, ops) -> trim(turns[step], step, ops))));
        }
        return lanes;
    }

    /** Workers start at different stages, so that no sender stands idle. */
    private int[] readingOrder(int worker) {
        return IntStream.range(0, buckets.count())
                .boxed()
                .sorted(Comparator.comparingInt(turn -> slot(turn, worker)))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** When a worker reads a bucket, on a timetable that has a slot for every sender's every bucket. */
    private int slot(int turn, int worker) {
        int senders = buckets.senders();
        return buckets.ordinal(turn) * senders
                + (buckets.senderIndex(turn) + worker - sync.workers().first()) % senders;
    }

    /**
     * Readers of one sender share its port and so end together. Left alone they would merge into one convoy, and leave
     * the other senders idle. So in each run of as many workers as there are senders, one turns to a sender only when
     * the one before it has left that sender.
     */
    private void pullInTurn(int[] turns, int step, PhaseOps ops) {
        int rank = ops.rank();
        int senders = buckets.senders();
        int place = (rank - sync.workers().first()) % senders;
        int before = rank - place + (place + senders - 1) % senders;
        int after = rank - place + (place + 1) % senders;
        int slot = slot(turns[step], rank);
        // The follower also hears of the slots in which this worker has nothing to read.
        IntConsumer vacate =
                slots -> IntStream.range(0, after != rank && sync.workers().contains(after) ? slots : 0)
                        .forEach(i -> sync.signal(ops, after, vacated));
        vacate.accept(step == 0 ? slot : 0);
        if (before != rank && sync.workers().contains(before)) {
            ops.await(vacated, slot);
        }
        pull(turns[step], step, ops);
        int end = (buckets.ordinal(buckets.count() - 1) + 1) * senders;
        vacate.accept((step + 1 < turns.length ? slot(turns[step + 1], rank) : end) - slot);
    }

    /** Counts a sender's publications: one for each bucket, or one for the whole model. */
    private int publication(int turn) {
        return buckets.wholeModel() ? 0 : buckets.ordinal(turn);
    }

    private ByteRange source(int turn) {
        return buckets.gathered(turn, buckets.sender(turn), gathered[publication(turn) % SLOTS]);
    }

    private void gatherAndPublish(List<Integer> turns, int ordinal, PhaseOps ops) {
        int turn = turns.get(ordinal);
        Bucket bucket = buckets.get(turn);
        if (ops.rank() != buckets.sender(turn)) {
            gather.write(ops, turn, source(turn));
            return;
        }
        boolean whole = buckets.wholeModel();
        boolean last = ordinal == turns.size() - 1;
        int publication = publication(turn);
        int buffer = source(turn).buffer();
        long bytes = whole ? buckets.totalBytes() : bucket.bytes();
        if (!whole || ordinal == 0) {
            reclaim(publication - SLOTS, ops);
            ops.alloc(buffer, bytes);
        }
        gather.write(ops, turn, source(turn));
        ops.overhead(costs.publishing(bucket.tensors(), bucket.bytes()));
        if (!whole || last) {
            sync.call(ops);
            sync.workers().ranks().forEach(worker -> sync.signal(ops, worker, published + buckets.senderIndex(turn)));
            if (updatesEarly) {
                ops.add(op -> op.write().into(ops.rank(), buffer, 0, bytes));
            }
        }
    }

    /** Frees what was published once every worker has dropped its reference. */
    private void reclaim(int publication, PhaseOps ops) {
        if (publication >= 0) {
            int slot = publication % SLOTS;
            ops.await(
                    released + slot, (publication / SLOTS + 1L) * sync.workers().count());
            ops.free(gathered[slot]);
        }
    }

    private void pull(int turn, int step, PhaseOps ops) {
        Bucket bucket = buckets.get(turn);
        Move move = new Move(source(turn), buckets.alone(turn, ops.rank(), received[step % SLOTS]));
        ops.await(trimmed, step + 1L - SLOTS);
        ops.await(published + buckets.senderIndex(turn), publication(turn) + 1L);
        ops.alloc(move.to().buffer(), bucket.bytes());
        ops.overhead(costs.beforeReading(bucket.tensors(), bucket.bytes()));
        reads.start(ops, List.of(move), step);
        if (reads.isRemote(move)) {
            ops.overhead(costs.posting(bucket.tensors()));
            reads.finish(ops);
        }
        ops.raise(pulled);
        if (!buckets.wholeModel() || step == buckets.count() - 1) {
            sync.signal(ops, buckets.sender(turn), released + publication(turn) % SLOTS);
        }
    }

    private void trim(int turn, int step, PhaseOps ops) {
        ops.await(pulled, step + 1L);
        sync.load(ops, buckets.get(turn), buckets.alone(turn, ops.rank(), received[step % SLOTS]));
        ops.free(received[step % SLOTS]);
        ops.raise(trimmed);
    }
}
