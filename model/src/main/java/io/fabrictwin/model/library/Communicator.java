package io.fabrictwin.model.library;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.choice.Algorithm;
import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Choice;
import io.fabrictwin.model.library.choice.Tuner;
import io.fabrictwin.model.library.schedule.AllToAllSchedule;
import io.fabrictwin.model.library.schedule.CallSchedule;
import io.fabrictwin.model.library.schedule.ChainSchedule;
import io.fabrictwin.model.library.schedule.CommResources;
import io.fabrictwin.model.library.schedule.CopySchedule;
import io.fabrictwin.model.library.schedule.DdaSchedule;
import io.fabrictwin.model.library.schedule.DirectReduceScatter;
import io.fabrictwin.model.library.schedule.NvlsSchedule;
import io.fabrictwin.model.library.schedule.PatSchedule;
import io.fabrictwin.model.library.schedule.RingSchedule;
import io.fabrictwin.model.library.schedule.SendRecvSchedule;
import io.fabrictwin.model.library.schedule.TreeSchedule;
import io.fabrictwin.model.library.topology.CommShape;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.plan.SendCounts;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/**
 * Alike groups of ranks that call the library together, each on its own. It keeps its connections and their counters from
 * one call to the next.
 *
 * <p>Its methods declare calls, while a workload is compiled; a {@link GpuStream} issues them. Sizes are those of
 * nccl-tests: an all-gather's whole output, a reduce-scatter's whole input, and all that one rank sends in an all-to-all.
 * A root is an index in the group.
 */
@Api({"allReduce", "allGather", "reduceScatter", "broadcast", "reduce", "allToAll", "gather", "sendRecv"})
public final class Communicator {
    private static final String SENDS = "P2P";

    private final String name;
    private final Settings settings;
    private final PlanBuilder plan;
    private final CommResources resources;
    private final RankGroups groups;
    private final Map<Signature, Call> calls = new LinkedHashMap<>();
    private boolean closed;

    private enum Variant {
        PLAIN,
        PADDED,
        PIPELINED
    }

    private record Signature(
            CollectiveOp op, long bytes, Dtype dtype, int root, Optional<SendCounts> counts, Variant variant) {
        Signature(CollectiveOp op, long bytes, Dtype dtype, int root, Optional<SendCounts> counts) {
            this(op, bytes, dtype, root, counts, Variant.PLAIN);
        }
    }

    Communicator(String name, Settings settings, PlanBuilder plan, CommResources resources) {
        this.name = name;
        this.settings = settings;
        this.plan = plan;
        this.resources = resources;
        groups = resources.topology().groups();
    }

    public RankGroups groups() {
        return groups;
    }

    public CommShape shape() {
        return resources.topology().shape();
    }

    public Call allReduce(long bytes, Dtype dtype) {
        return call(CollectiveOp.ALL_REDUCE, bytes, dtype);
    }

    /**
     * An all-reduce chosen for so many bytes, but padded where a ring would give its last ranks shorter blocks. All nodes
     * then do the same, and can be folded. {@link Call#inputBytes} tells the padded size.
     */
    public Call paddedAllReduce(long bytes, Dtype dtype) {
        return declare(new Signature(CollectiveOp.ALL_REDUCE, bytes, dtype, 0, Optional.empty(), Variant.PADDED));
    }

    public Call allGather(long bytes, Dtype dtype) {
        return call(CollectiveOp.ALL_GATHER, bytes, dtype);
    }

    public Call reduceScatter(long bytes, Dtype dtype) {
        return call(CollectiveOp.REDUCE_SCATTER, bytes, dtype);
    }

    public Call broadcast(long bytes, Dtype dtype, int root) {
        return declare(new Signature(CollectiveOp.BROADCAST, bytes, dtype, root, Optional.empty()));
    }

    /** A broadcast that ranks forward slice by slice even with no library, where a plain one goes whole from hop to hop. */
    public Call pipelinedBroadcast(long bytes, Dtype dtype, int root) {
        return declare(new Signature(CollectiveOp.BROADCAST, bytes, dtype, root, Optional.empty(), Variant.PIPELINED));
    }

    public Call reduce(long bytes, Dtype dtype, int root) {
        return declare(new Signature(CollectiveOp.REDUCE, bytes, dtype, root, Optional.empty()));
    }

    public Call allToAll(long bytes, Dtype dtype) {
        return call(CollectiveOp.ALL_TO_ALL, bytes, dtype);
    }

    /** Each rank's blocks lie packed in the group's order, in its input and in its output. */
    public Call allToAll(SendCounts counts, Dtype dtype) {
        return declare(new Signature(CollectiveOp.ALL_TO_ALL, 0, dtype, 0, Optional.of(counts)));
    }

    /** Sends from every rank to the root, whose output holds them packed in the group's order. */
    public Call gather(IntToLongFunction bytesOfRank, Dtype dtype, int root) {
        requireIndex(root);
        return allToAll((from, to) -> groups.indexOf(to) == root ? bytesOfRank.applyAsLong(from) : 0, dtype);
    }

    /** A send to the rank so many places on in the group, and a receive from the one as many back. Both wrap round. */
    public Call sendRecv(int distance, long bytes, Dtype dtype) {
        return declare(new Signature(
                CollectiveOp.SEND_RECV, bytes, dtype, Math.floorMod(distance, groups.size()), Optional.empty()));
    }

    /** Any collective, with root 0, or a distance of 1. */
    public Call call(CollectiveOp op, long bytes, Dtype dtype) {
        return op == CollectiveOp.SEND_RECV
                ? sendRecv(1, bytes, dtype)
                : declare(new Signature(op, bytes, dtype, 0, Optional.empty()));
    }

    private Call declare(Signature call) {
        if (closed) {
            throw refusal("declare every call before Library.streams");
        }
        requireIndex(call.root());
        long unit = (long) call.dtype().bytes() * (call.op().isDivided() ? groups.size() : 1);
        if (call.counts().isEmpty() && (call.bytes() <= 0 || call.bytes() % unit != 0)) {
            throw refusal("a call of " + call.op() + " has " + Numbers.grouped(call.bytes())
                    + " bytes; give it a positive multiple of " + unit);
        }
        return calls.computeIfAbsent(call, this::schedule);
    }

    private void requireIndex(int root) {
        if (root < 0 || root >= groups.size()) {
            throw refusal("there is no root " + root + "; pick one from 0 to " + (groups.size() - 1));
        }
    }

    private BadInputException refusal(String message) {
        return new BadInputException("communicator " + name + ": " + message);
    }

    private Call schedule(Signature call) {
        if (call.counts().isPresent()) {
            return uneven(call, call.counts().get());
        }
        CallRequest request = new CallRequest(settings, shape(), call.op(), call.bytes());
        if (groups.size() == 1) {
            return named(call, call.bytes(), "", "", 0, new CopySchedule(resources, rank -> call.bytes()));
        }
        if (call.op() == CollectiveOp.SEND_RECV) {
            SendRecvSchedule sends = new SendRecvSchedule(resources, request, call.dtype(), call.root());
            return named(call, call.bytes(), SENDS, sends.protocol().toString(), sends.channels(), sends);
        }
        if (call.op() == CollectiveOp.ALL_TO_ALL) {
            return new Tuner(request, plan::note)
                    .direct()
                    .map(choice -> schedule(call, request, choice))
                    .orElseGet(() -> toAll(call, request, SENDS, call.bytes() / groups.size()));
        }
        return schedule(call, request, new Tuner(request, plan::note).choose());
    }

    /** Declares a call as if the tuner had made this choice. */
    Call forced(CollectiveOp op, long bytes, Dtype dtype, Choice choice) {
        return calls.computeIfAbsent(
                new Signature(op, bytes, dtype, 0, Optional.empty()),
                call -> schedule(call, new CallRequest(settings, shape(), op, bytes), choice));
    }

    private Call schedule(Signature call, CallRequest request, Choice choice) {
        Algorithm algorithm = choice.algorithm();
        Dtype dtype = call.dtype();
        if (algorithm == Algorithm.DIRECT) {
            return toAll(call, request, algorithm.toString(), call.bytes() / groups.size());
        }
        boolean inBlocks = algorithm == Algorithm.RING || algorithm == Algorithm.DDA;
        long bytes = call.variant() == Variant.PADDED && inBlocks
                ? Sizes.roundUp(call.bytes(), (long) groups.size() * dtype.bytes())
                : call.bytes();
        CallRequest sized = new CallRequest(settings, shape(), call.op(), bytes);
        CallSchedule schedule =
                switch (algorithm) {
                    case TREE -> new TreeSchedule(resources, sized, dtype, choice);
                    case NVLS, NVLS_TREE -> new NvlsSchedule(resources, sized, dtype, choice);
                    case PAT -> new PatSchedule(resources, sized, dtype, choice);
                    case DDA -> new DdaSchedule(resources, sized, dtype);
                    default ->
                        call.op().isRooted()
                                ? new ChainSchedule(
                                        resources,
                                        sized,
                                        dtype,
                                        choice,
                                        call.root(),
                                        call.variant() == Variant.PIPELINED)
                                : new RingSchedule(resources, sized, dtype, choice);
                };
        return named(call, bytes, algorithm.toString(), choice.protocol().toString(), choice.channels(), schedule);
    }

    private Call uneven(Signature call, SendCounts counts) {
        long largest = 1;
        long most = 0;
        for (int group = 0; group < groups.count(); group++) {
            for (int from = 0; from < groups.size(); from++) {
                long sent = 0;
                for (int to = 0; to < groups.size(); to++) {
                    long bytes = counts.bytes(groups.rank(group, from), groups.rank(group, to));
                    if (bytes < 0) {
                        throw refusal(
                                "rank " + groups.rank(group, from) + " sends " + bytes + " bytes; give it 0 or more");
                    }
                    largest = Math.max(largest, bytes);
                    sent += bytes;
                }
                most = Math.max(most, sent);
            }
        }
        return groups.size() == 1
                ? named(call, most, "", "", 0, new CopySchedule(resources, rank -> counts.bytes(rank, rank)))
                : toAll(call, new CallRequest(settings, shape(), call.op(), most), SENDS, largest);
    }

    private Call toAll(Signature call, CallRequest request, String algorithm, long largest) {
        AllToAllSchedule sends = new AllToAllSchedule(resources, request, call.dtype(), call.counts(), largest);
        CallSchedule schedule = call.op() == CollectiveOp.REDUCE_SCATTER
                ? new DirectReduceScatter(resources, sends, request, call.dtype())
                : sends;
        return named(call, request.bytes(), algorithm, sends.protocol().toString(), sends.channels(), schedule);
    }

    private Call named(
            Signature call, long bytes, String algorithm, String protocol, int channels, CallSchedule schedule) {
        return new Call(
                new LibraryCall(
                        name,
                        groups,
                        call.op(),
                        bytes,
                        call.dtype(),
                        call.root(),
                        call.counts(),
                        algorithm,
                        protocol,
                        channels),
                schedule);
    }

    Collection<Call> calls() {
        return calls.values();
    }

    CommResources resources() {
        return resources;
    }

    /** Its slots are laid out for good from now on. */
    void close() {
        closed = true;
    }
}
