package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.program.Connections.SendQueue;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a plan needs of each rank, from one pass over its ops: memory, neighbours, queues and links. */
public final class Survey {
    private final Plan plan;
    private final DeviceTraits device;
    private final boolean gpuMemory;
    private final Map<Integer, Part> parts = new TreeMap<>();
    private final Marks marks;
    private final RunBarrier barrier;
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
        private @Nullable Layout layout;

        private Part(int rank) {
            this.rank = rank;
            lanes = plan.lanes(rank);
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

        public Layout layout() {
            if (layout == null) {
                layout = new Layout(plan, rank, touched, gpuMemory);
            }
            return layout;
        }

        boolean sharesMemory() {
            return sharesMemory;
        }
    }

    /**
     * @param gpuMemory whether buffers that the plan puts on a GPU are there; otherwise all are in host memory
     * @throws BadInputException if the plan is too long, or has ops that only a GPU runs
     */
    public Survey(Plan plan, DeviceTraits device, boolean gpuMemory) {
        Budget.check(plan);
        this.plan = plan;
        this.device = device;
        this.gpuMemory = gpuMemory;
        wireBytes = new long[plan.jobs().size()];
        int[] rounds = new int[plan.jobs().size()];
        for (int rank = 0; rank < plan.ranks(); rank++) {
            int lanes = plan.lanes(rank).size();
            for (int lane = 0; lane < lanes; lane++) {
                int job = part(rank).lanes.get(lane).job();
                rounds[job] = Math.max(rounds[job], visit(part(rank), lane));
            }
        }
        if (parts.isEmpty()) {
            part(0);
        }
        marks = new Marks(plan.jobs(), rounds);
        barrier = new RunBarrier(plan.cluster(), parts.keySet());
        for (Part part : parts()) {
            part.ringers.forEach(
                    (context, lanes) -> part.connections.queuesOf(context).forEach(queue -> queue.lanes.or(lanes)));
            joinBarrier(part);
        }
        parts.values().forEach(part -> part.connections.seal());
        usesGpu = parts.values().stream().anyMatch(part -> part.layout().gpuBytes() > 0);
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

    /** Whether a policy chose the pipeline of any queue pair. */
    public boolean bindsPipelines() {
        return parts.values().stream()
                .flatMap(part -> part.connections.links().stream())
                .anyMatch(link -> link.end().bound());
    }

    /** Which buffer a place of a rank's report lies in. */
    public String describePlace(long place) {
        int rank = Extent.rankOf(place);
        Layout.Location location = part(rank).layout().locate(place);
        return "byte " + location.offset() + " of rank " + rank + "'s "
                + plan.buffers().get(location.buffer()).name();
    }

    /** Whether any buffer is in a GPU's memory. */
    public boolean usesGpu() {
        return usesGpu;
    }

    /** What the plan keeps on a rank's GPU from the start, wherever this run has it. */
    public long staticGpuBytes(int rank) {
        return plan.buffers().stream()
                .filter(buffer -> buffer.memory() == Memory.GPU && !buffer.dynamic())
                .mapToLong(buffer -> buffer.bytes(rank))
                .sum();
    }

    DeviceTraits device() {
        return device;
    }

    RunBarrier barrier() {
        return barrier;
    }

    private void joinBarrier(Part part) {
        RunBarrier.Role role = barrier.roleOf(part.rank);
        if (role.leader() != part.rank) {
            reach(part, role.leader());
            return;
        }
        role.followers().forEach(follower -> reach(part, follower));
        for (int peer : role.peers()) {
            part.connections.queue(Connections.BARRIER, peer, 1, 0).wqes = 1;
            linkOf(part, Connections.BARRIER, peer, peer).carry(2);
        }
    }

    PostingRules rules(int context) {
        return plan.contexts().get(context).transport().rules();
    }

    SendQueue queueOf(Part part, int context, int queue) {
        return part.connections.queue(
                context, queue, rules(context).depth(), rules(context).maxBatch());
    }

    Connections.Link linkOf(Part part, int context, int queue, int peer) {
        return part.connections.link(plan, device, context, queue, part(peer).connections);
    }

    /** Returns the lane's round marks. */
    private int visit(Part part, int number) {
        Lane lane = part.lanes.get(number);
        Op op = new Op();
        int rounds = 0;
        for (long index = 0; index < lane.script().size(); index++) {
            lane.script().op(index, op);
            switch (op.kind()) {
                case PUT, GET -> visitTransfer(part, number, op);
                case READ, WRITE, COPY, REDUCE -> visitAccess(part, lane.job(), op);
                case NOTIFY -> IntStream.range(op.peer(), op.peer() + op.legs()).forEach(peer -> reach(part, peer));
                case FLUSH ->
                    part.ringers
                            .computeIfAbsent(op.context(), context -> new BitSet())
                            .set(number, rules(op.context()).flushRings());
                case ROUND -> rounds++;
                default -> {}
            }
        }
        return rounds;
    }

    private void visitTransfer(Part part, int lane, Op op) {
        PostingRules rules = rules(op.context());
        touch(op.source(), 0);
        touch(op.target(), 0);
        wireBytes[part.lanes.get(lane).job()] +=
                op.peer() == part.rank ? 0 : op.source().bytes();
        long wqes = rules.wqes(op);
        transfers += wqes;
        Budget.checkTransfers(transfers);
        for (long i = 0; i < wqes; i++) {
            rules.wqe(op, i, wqe);
            SendQueue queue = queueOf(part, op.context(), wqe.queue());
            queue.wqes++;
            queue.lanes.set(lane);
            queue.sequenced |=
                    !device.ordered() && rules.inOrder() && !rules.sharedEndpoints() && wqe.signal() != Op.NONE;
            linkOf(part, op.context(), wqe.queue(), op.peer())
                    .carry(Math.max(1, Math.max(op.source().rows(), op.target().rows())));
            defers |= wqe.aggregate() && !wqe.chained();
        }
    }

    private void visitAccess(Part part, int job, Op op) {
        if (op.kind() == OpKind.REDUCE && op.epilogue() != Epilogue.NONE) {
            throw new BadInputException(
                    "a reduction fused with RMSNorm runs only on GPUs; use --transport cuda or hip");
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
        }
    }
}
