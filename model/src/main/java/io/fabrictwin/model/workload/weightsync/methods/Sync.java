package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.policy.Connection;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/** What every method works with: the roles and their weights, control messages, and the way a sync ends. */
final class Sync {
    static final int TRAINER_RESUMES = 0;
    static final int WORKER_RESUMES = 1;

    private final Roles roles;
    private final Cluster cluster;
    private final Memory memory;
    private final Resident resident;
    private final Transport transport;
    private final long callLatency;
    private final boolean mayStream;
    private final int control;
    private final int finished;
    private final int resume;

    Sync(Settings settings, PlanBuilder plan, Roles roles) {
        this.roles = roles;
        cluster = plan.cluster();
        memory = settings.get(WorkloadKeys.MEMORY);
        resident = Resident.add(settings, plan, roles);
        transport = Transports.host(settings, cluster.nic());
        callLatency = settings.get(SyncKeys.CALL_LATENCY);
        mayStream = settings.get(Transports.POSTER) == Transports.Poster.LIBRARY;
        // A context of their own keeps control messages from queuing behind weights.
        control = plan.connect(new Connection(
                "control", Context.Role.PLAIN, 0, 0, 1, false, transport, Peers.everyone(cluster.ranks())));
        finished = plan.flag("signal finished");
        resume = plan.flag("signal resume");
    }

    Roles roles() {
        return roles;
    }

    Shards trainers() {
        return roles.trainers();
    }

    Shards workers() {
        return roles.workers();
    }

    Cluster cluster() {
        return cluster;
    }

    Transport transport() {
        return transport;
    }

    /**
     * Whether a collective with too many slices to list may move stand-in bytes, which load the same links for as long. Plans
     * for our executor never do, since its bytes are real.
     */
    boolean mayStream() {
        return mayStream;
    }

    int trainerWeights() {
        return resident.trainerWeights();
    }

    Region workerShard(TensorStack stack, int rank) {
        return Region.of(workers(), stack, rank, resident.workerWeights());
    }

    /** A buffer that is live only between an alloc and a free. */
    Buffer temporary(String name, IntToLongFunction largest) {
        return new Buffer(name, memory, largest, true);
    }

    void signal(Ops ops, int to, int flag) {
        if (cluster.sameNode(ops.rank(), to)) {
            ops.add(op -> op.notify(to, flag));
        } else {
            ops.add(op -> op.put(control, to).signal(flag));
        }
    }

    /** Spends the time of one remote call. */
    void call(Ops ops) {
        ops.overhead((double) callLatency);
    }

    /** Copies the worker's own slices out of a bucket of whole tensors. */
    void trim(Ops ops, Bucket bucket, ByteRange at) {
        for (Bucket.Part part : bucket.parts()) {
            Region shard = workerShard(part.stack(), ops.rank());
            if (shard.held().overlaps(part.box())) {
                Region.of(part, at)
                        .moves(shard.held().intersect(part.box()), shard)
                        .forEach(ops::copy);
            }
        }
    }

    /** Tells rank 0 that this lane no longer needs the trainers to stand still. */
    void finish(Ops ops) {
        signal(ops, 0, finished);
    }

    /** A trainer waits until this many lanes have called {@link #finish}, which rank 0 counts for all. */
    void awaitFinish(Ops ops, int lanes) {
        if (ops.rank() == 0) {
            ops.await(finished, lanes);
            trainers().ranks().forEach(trainer -> signal(ops, trainer, resume));
        }
        ops.await(resume, 1);
    }

    /** A trainer's main lane: {@code before}, and then the next optimizer step, which is outside the timed round. */
    Lane trainingLane(int rank, int job, Consumer<Ops> before) {
        return Lane.of("training", job, Phases.once(rank, ops -> {
            before.accept(ops);
            ops.add(op -> op.milestone(TRAINER_RESUMES));
            ops.add(Op::round);
            if (trainers().bytes(rank) > 0) {
                ops.add(op ->
                        op.write().into(rank, trainerWeights(), 0, trainers().bytes(rank)));
            }
        }));
    }

    /** A lane that a worker must see to its end before it can serve again. */
    static Lane workerLane(String name, int job, Script... parts) {
        return lane(name, job, Script.sequence(parts), Script.of(op -> op.milestone(WORKER_RESUMES)));
    }

    static Lane lane(String name, int job, Script... parts) {
        return Lane.of(name, job, Script.sequence(Script.sequence(parts), Script.of(Op::round)));
    }
}
