package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Choice;
import io.fabrictwin.model.library.choice.Chunking;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.Inlet;
import io.fabrictwin.model.library.fifo.NetTraffic;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.library.topology.RingOrder;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;

/** Broadcast and reduce: chunks follow one another along each ring, from the root or to it. */
public final class ChainSchedule implements CallSchedule {
    /** One of the eight slots of NCCL's default buffer. */
    private static final long PIPELINED_SLICE = 512 * Size.KIB;

    private final CommTopology topology;
    private final Dtype dtype;
    private final boolean broadcasts;
    private final int root;
    private final Shares shares;
    private final Geometry geometry;
    private final Pace pace;
    private final Links links;

    public ChainSchedule(
            CommResources comm, CallRequest request, Dtype dtype, Choice choice, int root, boolean pipelined) {
        topology = comm.topology();
        this.dtype = dtype;
        this.root = root;
        broadcasts = request.operation() == CollectiveOp.BROADCAST;
        shares = Shares.of(request, dtype, request.bytes(), choice.channels());
        Chunking chunking = new Chunking(request, choice.protocol());
        long chunk = Math.min(
                chunking.chain(shares.largest()), pipelined && !comm.owner().credits() ? PIPELINED_SLICE : Size.MAX);
        links = comm.ring(NetTraffic.of(request, choice.protocol(), chunk));
        geometry = links.geometry(comm.owner().credits() ? Geometry.SLOTS : 0, chunk, chunking.pieces(chunk));
        pace = Pace.ofPipeline(request, choice);
        links.reserve(shares.channels(), geometry, slices(0));
    }

    private long slices(int channel) {
        return Sizes.ceilDiv(shares.size(channel), geometry.sliceBytes());
    }

    @Override
    public Symmetry symmetry() {
        return topology.betweenGroups();
    }

    @Override
    public long longestStage() {
        return slices(0) * geometry.pieces();
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        int member = topology.groups().indexOf(work.rank());
        Primitive.Block block =
                new Primitive.Block(work.rank(), geometry, dtype, pace.stepCost(), links.period(geometry));
        boolean reads = !broadcasts || member == root;
        boolean writes = broadcasts ? member != root || !output.equals(input) : member == root;
        for (int channel = 0; channel < shares.channels(); channel++) {
            if (!work.lowering().keeps(links.channels(), channel)) {
                continue;
            }
            RingOrder ring = topology.layout(work.rank()).ring(links.channels().way(channel));
            boolean starts = (broadcasts ? member : ring.previous(member)) == root;
            boolean ends = (broadcasts ? ring.next(member) : member) == root;
            Inlet[] inlets = starts ? KernelWork.NO_INLETS : links.inlets(work, channel, geometry, slices(channel));
            Outlet[] outlets = ends ? KernelWork.NO_OUTLETS : links.outlets(work, channel, geometry, slices(channel));
            long start = shares.start(channel);
            new PipelineStage(block, inlets, outlets, pace.rate(outlets), pace.hopCost())
                    .run(
                            work,
                            new BlockId(links.channels(), channel, ""),
                            shares.size(channel),
                            reads ? input.plus(start) : Address.NONE,
                            writes ? output.plus(start) : Address.NONE);
        }
    }
}
