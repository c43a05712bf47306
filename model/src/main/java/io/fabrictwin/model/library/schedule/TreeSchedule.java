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
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.units.Sizes;

/**
 * All-reduce up and down double binary trees of nodes, with a chain inside each node. Each ring's order gives a chain,
 * whose first GPU heads it and uses its NIC.
 */
public final class TreeSchedule implements CallSchedule {
    private final CommTopology topology;
    private final Dtype dtype;
    private final boolean splits;
    private final Shares shares;
    private final Geometry geometry;
    private final Pace pace;
    private final Links up;
    private final Links down;

    public TreeSchedule(CommResources comm, CallRequest request, Dtype dtype, Choice choice) {
        topology = comm.topology();
        this.dtype = dtype;
        splits = request.library().splitsTree(choice.protocol());
        shares = Shares.of(request, dtype, request.bytes(), choice.channels());
        Chunking chunking = new Chunking(request, choice.protocol());
        long chunk = chunking.tree(shares.largest());
        CommResources.Trees trees = comm.trees(NetTraffic.of(request, choice.protocol(), chunk), request.channels());
        up = trees.up();
        down = trees.down();
        geometry = up.geometry(comm.owner().credits() ? Geometry.SLOTS : 0, chunk, chunking.pieces(chunk));
        pace = Pace.ofPipeline(request, choice);
        up.reserve(shares.channels(), geometry, slices(0));
        down.reserve(shares.channels(), geometry, slices(0));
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
        for (int channel = 0; channel < shares.channels(); channel++) {
            if (work.lowering().keeps(up.channels(), channel)) {
                lower(work, channel, input.plus(shares.start(channel)), output.plus(shares.start(channel)));
            }
        }
    }

    /** Where a tree splits, half of the threads serve each direction, but the root's turn each sum round at once. */
    private void lower(KernelWork work, int channel, Address input, Address output) {
        long slices = slices(channel);
        Inlet[] fromChildren = up.inlets(work, channel, geometry, slices);
        Outlet[] toParent = up.outlets(work, channel, geometry, slices);
        Inlet[] fromParent = down.inlets(work, channel, geometry, slices);
        Outlet[] toChildren = down.outlets(work, channel, geometry, slices);
        boolean root = toParent.length == 0;
        long bytes = shares.size(channel);
        if (root && splits) {
            stage(work, fromChildren, toChildren, pace).run(work, id(channel, ""), bytes, input, output);
            return;
        }
        Pace each = splits ? pace.share(0.5) : pace;
        stage(work, fromChildren, toParent, each)
                .run(work, id(channel, splits ? " up" : ""), bytes, input, root ? output : Address.NONE);
        stage(work, fromParent, toChildren, each)
                .run(
                        work,
                        id(channel, splits ? " down" : ""),
                        bytes,
                        root ? output : Address.NONE,
                        root ? Address.NONE : output);
    }

    private PipelineStage stage(KernelWork work, Inlet[] inlets, Outlet[] outlets, Pace own) {
        Primitive.Block block = new Primitive.Block(work.rank(), geometry, dtype, own.stepCost(), up.period(geometry));
        return new PipelineStage(block, inlets, outlets, own.rate(outlets), own.hopCost());
    }

    private BlockId id(int channel, String role) {
        return new BlockId(up.channels(), channel, role);
    }
}
