package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Choice;
import io.fabrictwin.model.library.choice.Chunking;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.Inlet;
import io.fabrictwin.model.library.fifo.NetTraffic;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.library.fifo.SwitchFifos;
import io.fabrictwin.model.library.fifo.UserBytes;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.units.Time;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * NVLS and NVLSTree. In each loop every GPU scatters a chunk for each head; the head reads the switch's sum of them and
 * multicasts it; and every GPU gathers the results. Between the sum and the multicast, the heads in one place of each node
 * sum their chunks over double binary trees.
 */
public final class NvlsSchedule implements CallSchedule {
    private final CommTopology topology;
    private final Dtype dtype;
    private final boolean sums;
    private final boolean gathers;
    private final long block;

    /** Of all the bytes in an all-reduce, and of each rank's block otherwise. */
    private final Shares shares;

    private final CommResources.Nvls nvls;
    private final Geometry geometry;
    private final long syncCost;

    /** Bytes a second of one head's chunks on one channel. */
    private final double headRate;

    public NvlsSchedule(CommResources comm, CallRequest request, Dtype dtype, Choice choice) {
        topology = comm.topology();
        this.dtype = dtype;
        Settings settings = request.settings();
        sums = request.operation() != CollectiveOp.ALL_GATHER;
        gathers = request.operation() != CollectiveOp.REDUCE_SCATTER;
        nvls = comm.nvls(NetTraffic.bulk(request));
        int heads = nvls.heads();
        assert sums == gathers || heads == request.ranks() : "only an all-reduce has ranks that head no block";
        block = request.bytes() / request.ranks();
        shares = Shares.of(request, dtype, sums && gathers ? request.bytes() : block, choice.channels());
        long chunk = new Chunking(request, Protocol.SIMPLE).switched(perHead(shares.largest()));
        Links up = nvls.trees().up();
        geometry = up.geometry(comm.owner().credits() ? Geometry.SLOTS : 1, chunk, 1);
        syncCost = settings.get(LibraryKeys.NVLS_SYNC);
        // An all-reduce puts one more chunk on a GPU's link each way, for the operation that runs the other way.
        double link = request.cluster().interconnect().rate() * settings.get(LibraryKeys.NVLS_EFFICIENCY);
        double threads = settings.get(request.spansNodes() ? LibraryKeys.NVLS_TREE_RATE : LibraryKeys.NVLS_RATE);
        double step = settings.get(Protocol.SIMPLE.stepCost()) / (double) Time.SECOND;
        headRate = Math.min(
                link / (sums && gathers ? heads + 1 : heads) / shares.channels(), 1 / (heads / threads + step / chunk));
        nvls.fifos().reserve(shares.channels(), geometry);
        for (Links links : List.of(up, nvls.trees().down(), nvls.turn())) {
            links.reserve(shares.channels(), geometry, 0);
        }
    }

    /** One head's part of some of a channel's bytes. */
    private long perHead(long bytes) {
        return sums && gathers ? Sizes.roundUp(Sizes.ceilDiv(bytes, nvls.heads()), Geometry.PACK) : bytes;
    }

    @Override
    public Symmetry symmetry() {
        return topology.betweenGroups();
    }

    @Override
    public long longestStage() {
        return Sizes.ceilDiv(perHead(shares.largest()), geometry.sliceBytes());
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        for (int channel = 0; channel < shares.channels(); channel++) {
            if (work.lowering().keeps(nvls.turn().channels(), channel)) {
                new NvlsChannel(work, channel)
                        .lower(input.plus(shares.start(channel)), output.plus(shares.start(channel)));
            }
        }
    }

    private final class NvlsChannel {
        private final KernelWork work;
        private final int channel;

        /** From one loop's start in the caller's buffers to the next. */
        private final long stride;

        private final List<Chunks> loops;
        private final long slices;
        private final SwitchFifos.Use use;

        NvlsChannel(KernelWork work, int channel) {
            this.work = work;
            this.channel = channel;
            stride = geometry.sliceBytes() * (sums && gathers ? nvls.heads() : 1);
            loops = Chunks.of(shares.size(channel), stride);
            slices = Sizes.ceilDiv(shares.size(channel), stride);
            int place = topology.layout(work.rank()).placeOf(topology.groups().indexOf(work.rank()));
            use = new SwitchFifos.Use(work.rank(), place, channel, work.counters(), geometry, slices);
        }

        void lower(Address input, Address output) {
            Script sync = syncCost == 0 ? Script.EMPTY : Script.of(op -> op.overhead(syncCost));
            BlockId first = id(sums ? " scatter" : " multicast");
            work.add(first, sync);
            if (sums) {
                copy(first, KernelWork.NO_INLETS, new Outlet[] {nvls.fifos().scatter(use)}, input, Address.NONE);
            }
            if (!sums) {
                head(first, KernelWork.NO_INLETS, new Outlet[] {nvls.fifos().multicast(use)}, input, Address.NONE);
            } else if (!gathers) {
                head(id(" sum"), new Inlet[] {nvls.fifos().sum(use)}, KernelWork.NO_OUTLETS, Address.NONE, output);
            } else if (use.place() < nvls.heads()) {
                sumAndMulticast();
            }
            if (gathers) {
                copy(
                        id(" gather"),
                        new Inlet[] {nvls.fifos().gather(use)},
                        KernelWork.NO_OUTLETS,
                        Address.NONE,
                        output);
            }
            work.add(id(gathers ? " gather" : " sum"), sync);
        }

        private void sumAndMulticast() {
            Links up = nvls.trees().up();
            Links down = nvls.trees().down();
            Outlet[] toParent = up.outlets(work, channel, geometry, slices);
            boolean root = toParent.length == 0;
            head(
                    id(" sum"),
                    append(
                            up.inlets(work, channel, geometry, slices),
                            nvls.fifos().sum(use)),
                    root ? nvls.turn().outlets(work, channel, geometry, slices) : toParent,
                    Address.NONE,
                    Address.NONE);
            head(
                    id(" multicast"),
                    (root ? nvls.turn() : down).inlets(work, channel, geometry, slices),
                    append(
                            down.outlets(work, channel, geometry, slices),
                            nvls.fifos().multicast(use)),
                    Address.NONE,
                    Address.NONE);
        }

        /** Between the caller's buffer and the GPU's own slots: a chunk of every head in each slice. */
        private void copy(BlockId id, Inlet[] inlets, Outlet[] outlets, Address source, Address target) {
            int rows = sums && gathers ? 1 : nvls.heads();
            stage(inlets, outlets, Rate.UNLIMITED)
                    .run(work, id, runs(chunks -> chunks.bytes() * rows, source, target, rows));
        }

        private void head(BlockId id, Inlet[] inlets, Outlet[] outlets, Address source, Address target) {
            stage(inlets, outlets, headRate).run(work, id, runs(chunks -> perHead(chunks.bytes()), source, target, 1));
        }

        private List<Primitive.Run> runs(ToLongFunction<Chunks> bytes, Address source, Address target, int rows) {
            return loops.stream()
                    .map(chunks -> chunks.run(
                            bytes.applyAsLong(chunks), user(source, chunks, rows), user(target, chunks, rows)))
                    .toList();
        }

        private @Nullable UserBytes user(Address address, Chunks chunks, int rows) {
            return address.isNone()
                    ? null
                    : UserBytes.from(address.plus(chunks.earlier() * stride), stride)
                            .inRows(rows, block);
        }

        private PipelineStage stage(Inlet[] inlets, Outlet[] outlets, double rate) {
            int period = nvls.trees().up().period(geometry);
            return new PipelineStage(
                    new Primitive.Block(work.rank(), geometry, dtype, Primitive.StepCost.NONE, period),
                    inlets,
                    outlets,
                    rate,
                    0);
        }

        private BlockId id(String role) {
            return new BlockId(nvls.turn().channels(), channel, role);
        }
    }

    private static <T> T[] append(T[] first, T last) {
        T[] all = Arrays.copyOf(first, first.length + 1);
        all[first.length] = last;
        return all;
    }
}
