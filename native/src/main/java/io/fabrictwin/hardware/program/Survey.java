package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.program.Connections.SendQueue;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import io.fabrictwin.model.units.Sizes;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a plan needs of each rank, from one pass over its ops: memory, neighbours, queues and links. */
public final class Survey {
    private final Plan plan;
    private final RunTarget target;
    private final LeadingRounds rounds;
    private final Map<Integer, Long> symmetric = new TreeMap<>();
    private final BitSet byAtomics = new BitSet();
    private final BitSet storedInto = new BitSet();
    private final FlagLayout flags;
    private final Map<Integer, Part> parts = new TreeMap<>();
    private final Marks marks;
    private final Optional<RunBarrier> barrier;
    private final boolean usesGpu;
    private final long[] wireBytes;
    private final Wqe wqe = new Wqe();
    private long movedBytes;
    private long transfers;
    private boolean defers;

    /** One rank's part. */
    public final class Part {
        private final int rank;
        private final List<Lane> lanes;
        private final Connections connections;
        private final Map<Integer, Long> touched = new TreeMap<>();
        private final SortedSet<Integer> neighbours = new TreeSet<>();
        /** The lanes whose flush rings, by context. */
        private final Map<Integer, BitSet> ringers = new HashMap<>();

        private boolean sharesMemory;
        private boolean sharesSignals;
        private long allocated;
        private long peakAllocated;
        private @Nullable ArenaLayout layout;

        private Part(int rank) {
            this.rank = rank;
            lanes = plan.lanes(rank).stream().map(rounds::cut).toList();
            connections = new Connections(rank);
        }

        public int rank() {
            return rank;
        }

        public List<Lane> lanes() {
            return lanes;
        }

        public Connections connections() {
            return connections;
        }

        /** The other ranks whose memory or flags it touches directly. */
        public SortedSet<Integer> neighbours() {
            return neighbours;
        }

        public ArenaLayout layout() {
            if (layout == null) {
                layout = new ArenaLayout(plan, rank, touched, symmetric, target);
            }
            return layout;
        }

        boolean sharesMemory() {
            return sharesMemory;
        }

        boolean sharesSignals() {
            return sharesSignals;
        }

        /** The lanes that meet this one at a join, itself included. */
        BitSet teamOf(int lane) {
            BitSet team = new BitSet();
            IntStream.range(0, lanes.size())
                    .forEach(i ->
                            team.set(i, lanes.get(i).job() == lanes.get(lane).job()));
            return team;
        }

        void allocate(long more) {
            allocated += more;
            peakAllocated = Math.max(peakAllocated, allocated);
        }

        /** The most that the plan keeps on the rank's GPU, wherever this run has it. Known once the plan is lowered. */
        public long peakGpuBytes() {
            return peakAllocated
                    + plan.buffers().stream()
                            .filter(buffer -> buffer.memory() == Memory.GPU && !buffer.dynamic())
                            .mapToLong(buffer -> buffer.bytes(rank))
                            .sum();
        }
    }

    /** @throws BadInputException if the plan is too long, or has ops that the target cannot run */
    public Survey(Plan plan, RunTarget target, LeadingRounds rounds) {
        Budget.check(plan, rounds);
        this.plan = plan;
        this.target = target;
        this.rounds = rounds;
        wireBytes = new long[plan.jobs().size()];
        int[] marked = new int[plan.jobs().size()];
        for (int rank = 0; rank < plan.ranks(); rank++) {
            int lanes = plan.lanes(rank).size();
            for (int lane = 0; lane < lanes; lane++) {
                int job = part(rank).lanes.get(lane).job();
                marked[job] = Math.max(marked[job], visit(part(rank), lane));
            }
        }
        if (parts.isEmpty()) {
            part(0);
        }
        marks = new Marks(plan.jobs(), marked);
        barrier = target.nic().map(nic -> new RunBarrier(plan.cluster(), parts.keySet()));
        for (Part part : parts()) {
            part.ringers.forEach(
                    (context, lanes) -> part.connections.queuesOf(context).forEach(queue -> queue.lanes.or(lanes)));
            symmetric.replaceAll((buffer, bytes) -> Math.max(bytes, part.touched.getOrDefault(buffer, 0L)));
            barrier.ifPresent(ranks -> ranks.join(this, part));
        }
        parts.values().forEach(part -> part.connections.seal());
        usesGpu = parts.values().stream().anyMatch(part -> part.layout().gpuBytes() > 0);
        byAtomics.andNot(storedInto);
        int barrierFlags = barrier.map(RunBarrier::flags).orElse(0);
        flags = new FlagLayout(target.inKernels(), usesGpu, plan.flags().size(), barrierFlags, byAtomics);
    }

    /** Of all of a plan's rounds, with the lanes on host threads. */
    public Survey(Plan plan, DeviceTraits device, boolean gpuMemory) {
        this(plan, new RunTarget(Optional.of(device), gpuMemory, RunTarget.Kernel.NONE), LeadingRounds.WHOLE);
    }

    public RunTarget target() {
        return target;
    }

    public LeadingRounds rounds() {
        return rounds;
    }

    /** How many timed runs cover all of the plan's rounds and repeats. */
    public int runs() {
        long wanted = (long) rounds.all() * plan.repeats();
        return rounds.kept() == 0 ? plan.repeats() : Math.toIntExact(Sizes.ceilDiv(wanted, rounds.kept()));
    }

    public Plan plan() {
        return plan;
    }

    /** The ranks that run or are touched, in order. */
    public List<Part> parts() {
        return List.copyOf(parts.values());
    }

    public Part part(int rank) {
        return parts.computeIfAbsent(rank, Part::new);
    }

    public Marks marks() {
        return marks;
    }

    /** Payload that a job moves between ranks in one run. */
    public long wireBytes(int job) {
        return wireBytes[job];
    }

    /** Bytes that all ops touch in one run. */
    public long movedBytes() {
        return movedBytes;
    }

    /** WQEs in one run. */
    public long transfers() {
        return transfers;
    }

    /** Whether any WQE leaves its doorbell to a later op. */
    boolean defers() {
        return defers;
    }

    /** Whether blocks write a device's own WQEs. */
    public boolean postsFromGpu() {
        return has(Structs.Ring.EFA_RING);
    }

    /** Whether blocks ring a doorbell that only the proxy sees. */
    public boolean emulatesGpuDoorbells() {
        return target.inKernels() && has(Structs.Ring.DOORBELL_RING);
    }

    private boolean has(Structs.Ring ring) {
        return parts.values().stream()
                .flatMap(part -> part.connections.queues().stream())
                .anyMatch(queue -> queue.ring == ring);
    }

    /** Whether a policy chose the pipeline of any queue pair. */
    public boolean bindsPipelines() {
        return parts.values().stream()
                .flatMap(part -> part.connections.links().stream())
                .anyMatch(link -> link.end().bound());
    }

    /** Which buffer a place of a rank's report lies in. */
    public String describePlace(long place) {
        int rank = Extent.rankOf(place);
        ArenaLayout.Location location = part(rank).layout().locate(place);
        return "byte " + location.offset() + " of rank " + rank + "'s "
                + plan.buffers().get(location.buffer()).name();
    }

    /** Whether any buffer is in a GPU's memory. */
    public boolean usesGpu() {
        return usesGpu;
    }

    /** Empty where one process has all the ranks. */
    Optional<RunBarrier> barrier() {
        return barrier;
    }

    FlagLayout flags() {
        return flags;
    }

    static boolean signalsApart(PostingRules rules, Op put) {
        return rules.signalsApart() && !put.isTag();
    }

    PostingRules rules(int context) {
        return plan.contexts().get(context).transport().rules();
    }

    SendQueue queueOf(Part part, int context, int queue) {
        return part.connections.queue(
                context, queue, plan.contexts().get(context).transport(), target);
    }

    Connections.Link linkOf(Part part, int context, int queue, int peer) {
        return part.connections.link(plan, target.device(), context, queue, part(peer).connections);
    }

    /** Returns the lane's round marks. */
    private int visit(Part part, int number) {
        Lane lane = part.lanes.get(number);
        Op op = new Op();
        Script script = lane.script().cursor();
        int marked = 0;
        for (long index = 0; index < script.size(); index++) {
            script.op(index, op);
            if ((op.kind() == OpKind.PUT || op.kind() == OpKind.GET)
                    && target.nic().isEmpty()) {
                throw new BadInputException(
                        Explanations.actor(part.rank, lane) + " " + new Explanations(plan).describe(op)
                                + ", which needs a NIC; run it with --transport efa, verbs, tcp or shm");
            }
            if (op.isStore() && op.signal() != Op.NONE) {
                storedInto.set(op.signal());
            }
            switch (op.kind()) {
                case PUT, GET -> visitTransfer(part, number, op);
                case READ, WRITE, COPY, REDUCE -> visitAccess(part, lane.job(), op);
                case NOTIFY ->
                    IntStream.range(op.peer(), op.peer() + op.legs())
                            .forEach(peer -> reach(part, peer).sharesSignals |= peer != part.rank);
                case FLUSH ->
                    part.ringers
                            .computeIfAbsent(op.context(), context -> new BitSet())
                            .set(number, rules(op.context()).flushRings());
                case ROUND -> marked++;
                default -> {}
            }
        }
        return marked;
    }

    private void visitTransfer(Part part, int lane, Op op) {
        PostingRules rules = rules(op.context());
        touch(op.source(), 0);
        touch(op.target(), 0);
        wireBytes[part.lanes.get(lane).job()] +=
                op.peer() == part.rank ? 0 : op.source().bytes();
        if (op.signal() != Op.NONE && target.signalsByAtomics() && signalsApart(rules, op)) {
            byAtomics.set(op.signal());
        }
        long wqes = rules.wqes(op);
        transfers += wqes;
        Budget.checkTransfers(transfers);
        for (long i = 0; i < wqes; i++) {
            rules.wqe(op, i, wqe);
            SendQueue queue = queueOf(part, op.context(), wqe.queue());
            queue.wqes++;
            queue.lanes.set(lane);
            queue.sequenced |= !target.device().ordered()
                    && rules.inOrder()
                    && !rules.sharedEndpoints()
                    && wqe.signal() != Op.NONE;
            linkOf(part, op.context(), wqe.queue(), op.peer())
                    .carry(
                            queue,
                            wqe,
                            Math.max(1, Math.max(op.source().rows(), op.target().rows())));
            defers |= wqe.aggregate() && !wqe.chained();
        }
    }

    private void visitAccess(Part part, int job, Op op) {
        if (op.kind() == OpKind.REDUCE && op.epilogue() != Epilogue.NONE && !target.inKernels()) {
            throw new BadInputException(
                    "a reduction fused with RMSNorm runs only on GPUs; use --transport cuda or hip, or --lanes gpu");
        }
        for (int leg = 0; leg < op.legs(); leg++) {
            wireBytes[job] += access(part, op.source(), leg);
            if (leg == 0 || op.kind() != OpKind.REDUCE) {
                wireBytes[job] += access(part, op.target(), leg) + access(part, op.addend(), leg);
            }
        }
    }

    /** Returns the bytes that cross to or from a neighbour. */
    private long access(Part part, Range range, int leg) {
        touch(range, leg);
        if (range.isEmpty() || range.rank(leg) == part.rank) {
            return 0;
        }
        reach(part, range.rank(leg)).sharesMemory = true;
        return range.bytes();
    }

    private Part reach(Part part, int peer) {
        if (peer != part.rank) {
            part.neighbours.add(peer);
        }
        return part(peer);
    }

    private void touch(Range range, int leg) {
        if (!range.isEmpty()) {
            part(range.rank(leg)).touched.merge(range.buffer(), range.offset(leg) + range.extent(), Math::max);
            movedBytes += range.bytes();
            if (range.rank(leg) != range.rank()) {
                symmetric.put(range.buffer(), 0L);
            }
        }
    }
}
