package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Choice;
import io.fabrictwin.model.library.choice.Chunking;
import io.fabrictwin.model.library.choice.LibraryKind;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.Inlet;
import io.fabrictwin.model.library.fifo.NetTraffic;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.library.fifo.UserBytes;
import io.fabrictwin.model.library.topology.CommShape;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.library.topology.RingOrder;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * All-reduce, reduce-scatter and all-gather round rings. The data has a block for each rank, and each channel carries its
 * share of every block, a chunk of each in one loop: n − 1 steps sum a chunk on its way to its owner, and n − 1 copy it
 * on from there.
 *
 * <p>Channels start in step, so in the first loop their links stand idle while they pay for a step, and at the end while
 * they make the last pass. In between they have drifted apart, and those costs only lower each channel's own rate.
 */
public final class RingSchedule implements CallSchedule {
    private static final long LEAST_SLICE = 32 * Size.KIB;

    /** Under Simple a chunk takes four slots. */
    private static final int CHUNK_SLOTS = 4;

    private final CommTopology topology;
    private final Dtype dtype;
    private final boolean sums;
    private final boolean gathers;
    private final int ranks;
    private final long block;

    /** Of all the blocks. An all-reduce's last blocks may be short. */
    private final long total;

    private final Shares shares;
    private final long chunk;
    private final int slicesPerChunk;

    /** In which a rank sends during one loop. */
    private final int steps;

    private final Geometry geometry;
    private final Pace pace;
    private final Links links;

    public RingSchedule(CommResources comm, CallRequest request, Dtype dtype, Choice choice) {
        topology = comm.topology();
        this.dtype = dtype;
        sums = request.operation() != CollectiveOp.ALL_GATHER;
        gathers = request.operation() != CollectiveOp.REDUCE_SCATTER;
        ranks = request.ranks();
        total = request.bytes();
        block = Sizes.roundUp(Sizes.ceilDiv(total, ranks), dtype.bytes());
        steps = (ranks - 1) * (sums && gathers ? 2 : 1);
        shares = Shares.of(request, dtype, block, choice.channels());
        Chunking chunking = new Chunking(request, choice.protocol());
        boolean slotted = request.library() != LibraryKind.NONE;
        int slots = slotted && choice.protocol() == Protocol.SIMPLE ? CHUNK_SLOTS : 1;
        // In one node RCCL moves a chunk as one slice.
        slicesPerChunk = slots > 1 && (request.spansNodes() || request.library() != LibraryKind.RCCL) ? 2 : 1;
        chunk = Math.min(shares.largest(), chunking.slot() * slots);
        links = comm.ring(NetTraffic.of(request, choice.protocol(), sliceBytes(chunk)));
        geometry = links.geometry(
                slotted ? Geometry.SLOTS / slots * slicesPerChunk : 0,
                sliceBytes(chunk),
                Math.min(mostPieces(request.shape()), chunking.pieces(chunk)));
        pace = Pace.ofRing(request, choice, slicesPerChunk);
        links.reserve(shares.channels(), geometry, slices(0));
    }

    /**
     * A ring is full from the start, so cutting through a GPU only serves to hide the network's hop. The more GPUs a node
     * has, the more chunks are on their way behind that hop, and the fewer pieces it takes.
     */
    private static int mostPieces(CommShape shape) {
        return shape.nodes() == 1 || shape.gpusPerNode() == 1 ? 1 : Math.max(2, 16 / shape.gpusPerNode());
    }

    /** Half a chunk, but not under 32 KiB: so the second slice may be empty. It still takes its slots. */
    private long sliceBytes(long chunkBytes) {
        long half = Sizes.roundUp(Sizes.ceilDiv(chunkBytes, slicesPerChunk), Geometry.PACK);
        return Math.min(chunkBytes, Math.max(half, Math.min(LEAST_SLICE, chunk)));
    }

    private long slices(int channel) {
        return Sizes.ceilDiv(shares.size(channel), chunk) * steps * slicesPerChunk;
    }

    /** Whether half of its hops or more cross the network, which leaves no chunk in reserve to hide a slow one. */
    public boolean isSparse() {
        return topology.shape().nodes() > 1 && topology.shape().gpusPerNode() <= 2;
    }

    @Override
    public Symmetry symmetry() {
        return block * ranks == total ? topology.roundTheNodes(topology.alternates()) : topology.betweenGroups();
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        for (int channel = 0; channel < shares.channels(); channel++) {
            if (work.lowering().keeps(links.channels(), channel)) {
                RingRank own = new RingRank(work, channel, input, output);
                work.add(new BlockId(links.channels(), channel, ""), own.inlets, own.outlets, own::script);
            }
        }
    }

    /** One rank on one ring. Step s handles the block of the rank s + 1 places back, or s places when only gathering. */
    private final class RingRank {
        private final int channel;
        private final Address input;
        private final Address output;
        private final RingOrder ring;
        private final int firstPosition;
        private final Primitive.Block threads;
        private final Primitive.Block drifted;
        private final Inlet[] inlets;
        private final Outlet[] outlets;

        RingRank(KernelWork work, int channel, Address input, Address output) {
            this.channel = channel;
            this.input = input;
            this.output = output;
            ring = topology.layout(work.rank()).ring(links.channels().way(channel));
            firstPosition = ring.positionOf(topology.groups().indexOf(work.rank())) - (sums ? 1 : 0);
            int period = links.period(geometry);
            threads = new Primitive.Block(
                    work.rank(),
                    geometry,
                    dtype,
                    pace.stepCost(),
                    period % slicesPerChunk == 0 ? period : period * slicesPerChunk);
            Primitive.StepCost spread =
                    new Primitive.StepCost(pace.stepCost().picoseconds() / slicesPerChunk, 1, false);
            drifted = new Primitive.Block(work.rank(), geometry, dtype, spread, threads.period());
            inlets = links.inlets(work, channel, geometry, slices(channel));
            outlets = links.outlets(work, channel, geometry, slices(channel));
        }

        Script script(UnaryOperator<Primitive> side) {
            long share = shares.size(channel);
            long loops = Sizes.ceilDiv(share, chunk);
            long period = (long) steps * slicesPerChunk % threads.period() == 0 ? 1 : threads.period();
            long steady = Math.max(0, loops - 2) / period * period;
            List<Script> parts = new ArrayList<>(List.of(loop(0, side)));
            if (steady > 0) {
                Script middle = Script.nest(steady, loop -> loop(1 + loop, side));
                parts.add(middle.steady(middle.size() / steady * period));
            }
            for (long loop = 1 + steady; loop < loops; loop++) {
                parts.add(loop(loop, side));
            }
            return Script.sequence(parts);
        }

        private Script loop(long loop, UnaryOperator<Primitive> side) {
            int turn = sums ? ranks - 1 : 0;
            int[] firsts = sums && gathers
                    ? new int[] {0, 1, turn, turn + 1, steps, steps + 1}
                    : new int[] {0, 1, steps, steps + 1};
            List<Script> parts = new ArrayList<>(firsts.length);
            for (int i = 0; i + 1 < firsts.length; i++) {
                int first = firsts[i];
                if (firsts[i + 1] > first) {
                    parts.add(side.apply(primitive(loop, first, firsts[i + 1] - first, first <= turn, first >= turn))
                            .script());
                }
            }
            return Script.sequence(parts);
        }

        private Primitive primitive(long loop, int first, int count, boolean reads, boolean writes) {
            long left = shares.size(channel) - loop * chunk;
            long bytes = Math.min(chunk, left);
            long start = shares.start(channel) + loop * chunk;
            long slice = sliceBytes(bytes);
            int shift = slicesPerChunk - 1;
            LongUnaryOperator inBlock = turn -> start + (turn & shift) * slice;
            LongUnaryOperator inWhole = turn -> {
                int position = firstPosition - first - (int) (turn >> shift);
                return ring.memberAt(position < 0 ? position + ranks : position) * block + inBlock.applyAsLong(turn);
            };
            LongUnaryOperator even = turn -> (turn & shift) == 0 ? slice : bytes - slice;
            LongUnaryOperator sizes = block * ranks == total
                    ? even
                    : turn -> Math.max(0, Math.min(even.applyAsLong(turn), total - inWhole.applyAsLong(turn)));
            long sent = (loop * steps + first) * slicesPerChunk;
            Outlet[] to = first < steps ? outlets : KernelWork.NO_OUTLETS;
            Pace own = left > chunk ? pace.withLastPassSpread(steps) : pace;
            return new Primitive(
                    loop == 0 ? threads : drifted,
                    first > 0 ? inlets : KernelWork.NO_INLETS,
                    to,
                    new Primitive.Run(
                            (long) count * slicesPerChunk,
                            sent - slicesPerChunk,
                            sent,
                            sizes,
                            block * ranks == total,
                            reads ? user(input, sums ? inWhole : inBlock) : null,
                            writes ? user(output, gathers ? inWhole : inBlock) : null),
                    own.rate(to));
        }
    }

    private static UserBytes user(Address address, LongUnaryOperator offset) {
        return UserBytes.of(address.buffer(), turn -> address.offset() + offset.applyAsLong(turn));
    }
}
