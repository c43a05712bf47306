package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.library.GpuStream;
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
import io.fabrictwin.model.workload.weightsync.layouts.BoxRuns;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.ArrayList;
import java.util.List;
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
    private final StageCosts costs;
    private final int control;
    private final int finished;
    private final int resume;

    Sync(Settings settings, PlanBuilder plan, Roles roles, StageCosts costs) {
        this.roles = roles;
        this.costs = costs;
        cluster = plan.cluster();
        memory = settings.get(WorkloadKeys.MEMORY);
        resident = Resident.add(settings, plan, roles);
        transport = Transports.host(settings, cluster.nic());
        callLatency = settings.get(SyncKeys.CALL_LATENCY);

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

    Resident resident() {
        return resident;
    }

    StageCosts costs() {
        return costs;
    }

    /** A buffer that is live only between an alloc and a free. */
    Buffer temporary(String name, IntToLongFunction largest) {
        return new Buffer(name, memory, largest, true);
    }

    void signal(PhaseOps ops, int to, int flag) {
        if (cluster.canLoadStore(ops.rank(), to)) {
            ops.add(op -> op.notify(to, flag));
        } else {
            ops.add(op -> op.put(control, to).signal(flag));
        }
    }

    /** Spends the time of one remote call. */
    void call(PhaseOps ops) {
        ops.overhead((double) callLatency);
    }

    /** The engine's loader: it copies the worker's own slices out of a bucket of whole tensors. */
    void load(PhaseOps ops, Bucket bucket, ByteRange at) {
        ops.overhead(costs.loading(bucket.weights()));
        List<Move> moves = ownSlices(bucket, at, workers());
        if (roles.convertsAt(Roles.Converter.RECEIVER)) {
            Shards served = roles.held(Roles.Converter.RECEIVER);
            // The engine converts whole tensors, before it slices them.
            requantize(ops, bucket.weights(), moves, ownSlices(bucket.typedAs(served), at, served));
        } else {
            moves.forEach(ops::copy);
        }
    }

    private List<Move> ownSlices(Bucket bucket, ByteRange at, Shards shards) {
        List<Move> moves = new ArrayList<>();
        for (Bucket.BucketPart part : bucket.parts()) {
            StackRegion shard = StackRegion.of(shards, part.boxes().stack(), at.rank(), resident.workerWeights());
            for (BoxRuns own : part.boxes().within(shard.held())) {
                moves.addAll(StackRegion.of(part, own, at).moves(own, shard));
            }
        }
        return moves;
    }

    /** Changes the type of some weights: reads the sources of some moves, and writes the targets of others. */
    void requantize(PhaseOps ops, long weights, List<Move> sources, List<Move> targets) {
        ops.overhead(costs.quantizing(weights));
        sources.forEach(move -> ops.add(op -> move.reads(op.read())));
        targets.forEach(move -> ops.add(op -> move.writes(op.write())));
    }

    /** Tells rank 0 that this lane no longer needs the trainers to stand still. */
    void finish(PhaseOps ops) {
        signal(ops, 0, finished);
    }

    /** Rank 0's lane that waits until this many lanes have called {@link #finish}, and then tells a role's ranks. */
    Lane coordinator(int job, int lanes, Shards waiting) {
        return lane("coordinator", job, Phases.once(0, ops -> {
            ops.await(finished, lanes);
            waiting.ranks().forEach(rank -> signal(ops, rank, resume));
        }));
    }

    void awaitFinish(PhaseOps ops) {
        ops.await(resume, 1);
    }

    /** A trainer's main lane: {@code before}, and then the next optimizer step, which is outside the timed round. */
    Lane trainingLane(int rank, int job, Consumer<PhaseOps> before) {
        return Lane.of("training", job, Phases.once(rank, ops -> {
            before.accept(ops);
            ops.add(op -> op.milestone(TRAINER_RESUMES));
            ops.add(Op::round);
            long bytes = roles.held(Roles.Converter.SENDER).bytes(rank);
            if (bytes > 0) {
                ops.add(op -> op.write().into(rank, resident.trainerWeights(), 0, bytes));
            }
        }));
    }

    /** Ends a stream that a worker must see to its end before it can serve again. */
    static void endWorker(GpuStream stream) {
        stream.ops(Script.sequence(Script.of(op -> op.milestone(WORKER_RESUMES)), Script.of(Op::round)));
    }

    /** A lane that a worker must see to its end before it can serve again. */
    static Lane workerLane(String name, int job, Script... parts) {
        return lane(name, job, Script.sequence(parts), Script.of(op -> op.milestone(WORKER_RESUMES)));
    }

    static Lane lane(String name, int job, Script... parts) {
        return Lane.of(name, job, Script.sequence(Script.sequence(parts), Script.of(Op::round)));
    }
}
