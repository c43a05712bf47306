package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.Communicator;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.library.choice.Algorithm;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.choice.LibraryKind;
import io.fabrictwin.model.library.topology.CommShape;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;
import java.util.Optional;

/** One collective as nccl-tests calls it: out of place, back to back on one stream, in every group of ranks at once. */
public final class Collective implements Workload {
    public static final Column<String> ALGORITHM = Column.text("algorithm");
    public static final Column<String> PROTOCOL = Column.text("protocol");
    public static final Column<Long> CHANNELS = Column.count("channels");

    /** The first call fills the chain, so the median of three is near the interval of a long series. */
    private static final int OVERLAPPING_CALLS = 3;

    private static final int SHARE_ALIGNMENT = 16;

    @Override
    public String kind() {
        return "collective";
    }

    @Override
    public List<Key<?>> keys() {
        return CollectiveKeys.all();
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        CollectiveOp op = settings.get(CollectiveKeys.OP);
        boolean none = settings.get(LibraryKeys.LIBRARY) == LibraryKind.NONE;
        // In the other collectives every rank needs bytes from all, so none can start its next call much ahead.
        int calls = settings.find(CollectiveKeys.CALLS).orElse(op.isRooted() && !none ? OVERLAPPING_CALLS : 1);
        Library library = calls == 1 ? Library.forOneCall(settings, plan) : Library.of(settings, plan);
        RankGroups groups = groups(settings, plan.ranks());
        Communicator comm = groups.count() == 1 ? library.world() : library.communicator("group", groups);
        Call call = declare(settings, comm, op);
        if (none && call.spec().channels() == 1 && !op.isPointToPoint()) {
            noteOneChannel(comm.shape(), plan);
        }
        // A rooted call has the buffers of any other, as in nccl-tests.
        Address input =
                Address.of(plan.buffer("input", op.isRooted() ? call.spec().bytes() : call.inputBytes(0)));
        Address output =
                Address.of(plan.buffer("output", op.isRooted() ? call.spec().bytes() : call.outputBytes(0)));
        long hostTime = hostTime(settings, call.spec());
        plan.repeat(settings.get(WorkloadKeys.ROUNDS));
        Script round = Script.of(Op::round);
        library.streams(plan.job(job(settings, library, call.spec())), List.of("stream", "host"), (rank, streams) -> {
            for (int i = 0; i < calls; i++) {
                streams.get(0).call(call, input, output);
                streams.get(0).ops(round);
                if (hostTime > 0) {
                    streams.get(1).ops(Script.sequence(Script.of(next -> next.overhead(hostTime)), round));
                }
            }
        });
    }

    private static RankGroups groups(Settings settings, int ranks) {
        int stride = settings.get(CollectiveKeys.GROUP_STRIDE);
        Optional<Integer> stated = settings.find(CollectiveKeys.GROUP_SIZE);
        int size = stated.orElse(Math.max(1, ranks / stride));
        if (ranks % ((long) size * stride) != 0) {
            throw settings.error(
                    stated.isPresent() ? CollectiveKeys.GROUP_SIZE : CollectiveKeys.GROUP_STRIDE,
                    ranks + " ranks do not divide into groups of " + size + " with a stride of " + stride
                            + "; make the size times the stride divide " + ranks);
        }
        return RankGroups.strided(ranks, size, stride);
    }

    /** Sizes are rounded as nccl-tests rounds them, but never to nothing. An all-reduce gives each rank as many elements. */
    private static Call declare(Settings settings, Communicator comm, CollectiveOp op) {
        Dtype dtype = settings.get(CollectiveKeys.DTYPE);
        int ranks = comm.groups().size();
        long asked = settings.get(WorkloadKeys.BYTES);
        long bytes = op.isDivided() && ranks > 1
                ? ranks * Math.max(dtype.bytes(), asked / ranks / SHARE_ALIGNMENT * SHARE_ALIGNMENT)
                : Sizes.roundUp(asked, dtype.bytes());
        if (!op.isRooted()) {
            return op == CollectiveOp.ALL_REDUCE ? comm.paddedAllReduce(bytes, dtype) : comm.call(op, bytes, dtype);
        }
        int root = settings.get(CollectiveKeys.ROOT);
        if (root >= ranks) {
            throw settings.error(
                    CollectiveKeys.ROOT, "there is no rank " + root + "; pick one from 0 to " + (ranks - 1));
        }
        return op == CollectiveOp.BROADCAST ? comm.broadcast(bytes, dtype, root) : comm.reduce(bytes, dtype, root);
    }

    private static void noteOneChannel(CommShape shape, PlanBuilder plan) {
        if (shape.nodes() > 1 && shape.gpusPerNode() > shape.gpusPerNic()) {
            plan.note(
                    "The profile names no collective library, so there is one channel, through one GPU's NICs a node; NCCL_MIN_NCHANNELS sets up more.");
        }
    }

    /** The host issues the next call while this one runs, so its time is a floor under the interval. */
    private static long hostTime(Settings settings, LibraryCall call) {
        int peers = call.op() == CollectiveOp.ALL_TO_ALL || call.algorithm().equals(Algorithm.DIRECT.toString())
                ? call.groups().size()
                : call.op() == CollectiveOp.SEND_RECV ? 1 : 0;
        long each = settings.get(LibraryKeys.HOST_COST)
                + (peers == 0 ? 0 : peers * settings.get(LibraryKeys.P2P_PEER_COST));
        return each * settings.get(CollectiveKeys.GPUS_PER_THREAD);
    }

    private static Job job(Settings settings, Library library, LibraryCall call) {
        int ranks = call.groups().size();
        Job job = Job.of(ranks, settings.get(WorkloadKeys.BYTES))
                .withBusFactor(call.op().busFactor(ranks))
                .withSymmetry(library.symmetry());
        Job named = ranks == 1
                ? job
                : job.with(ALGORITHM, call.algorithm())
                        .with(PROTOCOL, call.protocol())
                        .with(CHANNELS, (long) call.channels());
        return library.withBackend(named);
    }
}
