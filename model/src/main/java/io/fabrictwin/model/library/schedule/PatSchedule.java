package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Choice;
import io.fabrictwin.model.library.choice.Chunking;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.Inlet;
import io.fabrictwin.model.library.fifo.NetTraffic;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.library.fifo.UserBytes;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Sizes;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * PAT: all-gather and reduce-scatter over binomial trees, in ⌈log₂ n⌉ exchanges with the ranks ±2ᵏ away. Small blocks are
 * packed into one slot. The furthest exchange carries one block, and the nearest half of them.
 *
 * <p>A rank keeps its share of the blocks in rows, its own first and then those of the ranks after it. The exchange at
 * distance d joins the rows at odd multiples of d with the rows d before them on the rank d further on. NCCL walks the
 * same trees depth first within its slots, so these rows overstate its memory.
 */
public final class PatSchedule implements CallSchedule {
    private final CommTopology topology;
    private final Dtype dtype;
    private final boolean gathers;
    private final int ranks;
    private final long block;
    private final Shares shares;
    private final long chunk;
    private final Geometry geometry;
    private final Pace pace;
    private final CommResources.Pat pat;

    public PatSchedule(CommResources comm, CallRequest request, Dtype dtype, Choice choice) {
        topology = comm.topology();
        this.dtype = dtype;
        gathers = request.operation() == CollectiveOp.ALL_GATHER;
        ranks = request.ranks();
        block = request.bytes() / ranks;
        shares = Shares.of(request, dtype, block, choice.channels());
        chunk = new Chunking(request, Protocol.SIMPLE).pat(shares.largest() * ranks);
        pat = comm.pat(gathers, NetTraffic.bulk(request));
        geometry = pat.links().geometry(Geometry.SLOTS, Math.min(chunk, shares.largest() * (ranks / 2)), 1);
        pace = Pace.ofRing(request, choice, 1);
        pat.links().reserve(shares.channels(), geometry, 0);
        pat.turn().reserve(shares.channels(), new Geometry(Geometry.SLOTS, 0, 1, 1), 0);
        pat.rows().reserve(request.bytes());
    }

    @Override
    public Symmetry symmetry() {
        return topology.roundTheNodes(false);
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        for (int channel = 0; channel < shares.channels(); channel++) {
            if (work.lowering().keeps(pat.links().channels(), channel)) {
                new PatRank(work, channel).lower(input.plus(shares.start(channel)), output.plus(shares.start(channel)));
            }
        }
    }

    /** One rank on one channel. One lane sends and one receives, and the second tells the first when an exchange is in. */
    private final class PatRank {
        private final KernelWork work;
        private final int channel;
        private final long row;
        private final Address rows;
        private final BlockId sender;
        private final BlockId receiver;

        PatRank(KernelWork work, int channel) {
            this.work = work;
            this.channel = channel;
            row = shares.size(channel);
            rows = pat.rows().address().plus(shares.start(channel) * ranks);
            sender = new BlockId(pat.links().channels(), channel, " send");
            receiver = new BlockId(pat.links().channels(), channel, " recv");
        }

        void lower(Address input, Address output) {
            int levels = CommResources.levels(ranks);
            Geometry flags = new Geometry(Geometry.SLOTS, 0, 1, 1);
            Inlet ready = pat.turn().inlets(work, channel, flags, levels)[0];
            Outlet announce = pat.turn().outlets(work, channel, flags, levels)[0];
            work.add(receiver, gathers ? copy(input, rows, 1, row, row) : rotate(input, true));
            for (int i = 0; i < levels; i++) {
                int done = i;
                work.add(receiver, Script.of(announce::signal));
                work.add(sender, Script.of(op -> ready.await(done, 0, 0, op)));
                exchange(gathers ? levels - 1 - i : i);
            }
            work.add(receiver, gathers ? rotate(output, false) : copy(rows, output, 1, row, row));
        }

        /** Gathering fills the rows at odd multiples of the distance from the even ones. Summing goes the other way. */
        private void exchange(int level) {
            long distance = 1L << level;
            int count = (int) Sizes.ceilDiv(ranks - distance, 2 * distance);
            Address odd = rows.plus(distance * row);
            long slices = runs(count, 0, rows, rows).stream()
                    .mapToLong(Primitive.Run::slices)
                    .sum();
            Outlet[] outlets = {pat.links().outlet(work, channel, level, geometry, slices)};
            Inlet[] inlets = {pat.links().inlet(work, channel, level, geometry, slices)};
            long stride = 2 * distance * row;
            add(sender, KernelWork.NO_INLETS, outlets, runs(count, stride, gathers ? rows : odd, Address.NONE));
            add(
                    receiver,
                    inlets,
                    KernelWork.NO_OUTLETS,
                    runs(count, stride, gathers ? Address.NONE : rows, gathers ? odd : rows));
        }

        /** As many whole rows as fit in each slot, or a long row in several slots. */
        private List<Primitive.Run> runs(int count, long stride, Address source, Address target) {
            if (row > chunk) {
                long cuts = Sizes.ceilDiv(row, chunk);
                LongUnaryOperator offset = turn -> turn / cuts * stride + turn % cuts * chunk;
                return List.of(new Primitive.Run(
                        count * cuts,
                        0,
                        0,
                        turn -> Math.min(chunk, row - turn % cuts * chunk),
                        row % chunk == 0,
                        user(source, offset, 1, 0),
                        user(target, offset, 1, 0)));
            }
            long packed = chunk / row;
            return Chunks.of(count, packed).stream()
                    .map(some -> {
                        LongUnaryOperator offset = turn -> (some.earlier() + turn) * packed * stride;
                        int held = (int) some.bytes();
                        return some.run(
                                held * row, user(source, offset, held, stride), user(target, offset, held, stride));
                    })
                    .toList();
        }

        private static @Nullable UserBytes user(Address address, LongUnaryOperator offset, int count, long stride) {
            return address.isNone()
                    ? null
                    : UserBytes.of(address.buffer(), turn -> address.offset() + offset.applyAsLong(turn))
                            .inRows(count, stride);
        }

        private void add(BlockId id, Inlet[] inlets, Outlet[] outlets, List<Primitive.Run> runs) {
            // A rank takes in and passes on in one step, so only the sending half pays for it.
            Primitive.StepCost cost = outlets.length > 0 ? pace.stepCost() : Primitive.StepCost.NONE;
            Primitive.Block threads = new Primitive.Block(
                    work.rank(), geometry, dtype, cost, pat.links().period(geometry));
            work.add(
                    id,
                    inlets,
                    outlets,
                    side -> Script.sequence(runs.stream()
                            .map(run -> side.apply(new Primitive(threads, inlets, outlets, run, pace.rate(outlets)))
                                    .script())
                            .toList()));
        }

        /** Between the caller's blocks and the rows, which start at the rank's own. */
        private Script rotate(Address blocks, boolean intoRows) {
            int own = topology.groups().indexOf(work.rank());
            Address after = blocks.plus(own * block);
            Address before = rows.plus((ranks - own) * row);
            return intoRows
                    ? Script.sequence(copy(after, rows, ranks - own, block, row), copy(blocks, before, own, block, row))
                    : Script.sequence(
                            copy(rows, after, ranks - own, row, block), copy(before, blocks, own, row, block));
        }

        /** NCCL works on the caller's buffers themselves, so these copies take no time. */
        private Script copy(Address from, Address into, int count, long fromStride, long intoStride) {
            int rank = work.rank();
            return Script.of(op -> {
                if (count == 0) {
                    op.skip();
                    return;
                }
                op.copy().elements(dtype).fused(true);
                op.source().set(rank, from.buffer(), from.offset(), row).strided(count, fromStride);
                op.target().set(rank, into.buffer(), into.offset(), row).strided(count, intoStride);
            });
        }
    }
}
