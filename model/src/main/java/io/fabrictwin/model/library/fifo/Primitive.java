package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.units.Time;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One of NCCL's primitives, such as {@code recvReduceCopySend}, over a run of slices. It sums what its inlets bring and the
 * caller's source, and stores the result in the caller's target and in its outlets; any of the four may be absent.
 *
 * <p>A turn is one slice, in three parts:
 *
 * <ol>
 *   <li>The opening waits for tail on each inlet and for head on each outlet, and pays the step's cost.
 *   <li>Each piece is moved, and tail advanced. Pieces after the first wait for their own bytes.
 *   <li>The closing posts the slice to the NIC, and advances head.
 * </ol>
 *
 * <p>A kernel makes one pass over a piece. An op has one target, so a pass takes several, all but the last of them fused.
 */
public final class Primitive implements Script.LoopStep {
    /** The rate of a pass that takes no time of its own. */
    public static final double UNTIMED = -1;

    private final Block block;
    private final Inlet[] inlets;
    private final Outlet[] outlets;
    private final Run run;
    private final double rate;

    /** The outlets whose slots the kernel fills. */
    private final Outlet[] filled;

    private final int dataWaits;
    private final int opening;
    private final int pieceWaits;
    private final int folds;
    private final boolean reduces;
    private final int moves;
    private final int perPiece;
    private final int closing;
    private final Outlet.Origin origin;

    /**
     * The thread block that runs it.
     *
     * @param period the slices that make one turn of a {@linkplain Script#steady steady} stretch
     */
    public record Block(int rank, Geometry geometry, Dtype dtype, StepCost stepCost, int period) {}

    /**
     * What a block spends on a chunk apart from moving it: barriers, a fence and the flags.
     *
     * @param slices of each chunk, the first of which pays
     * @param waits whether the block stands still for it, as at the start of a ring. Otherwise other blocks use the links meanwhile,
     *     so it only lowers the block's rate, from the second chunk on
     */
    public record StepCost(long picoseconds, int slices, boolean waits) {
        public static final StepCost NONE = new StepCost(0, 1, false);
    }

    /**
     * @param received the slices that came before on each inlet in this call, and {@code sent} on each outlet
     * @param bytes of each turn's slice
     * @param even whether slices that lie a block's period apart are equally large
     */
    public record Run(
            long slices,
            long received,
            long sent,
            LongUnaryOperator bytes,
            boolean even,
            @Nullable UserBytes source,
            @Nullable UserBytes target) {}

    /**
     * An inlet that {@linkplain Inlet#sums sums}, and an outlet on another GPU, must come last.
     *
     * @param rate the most bytes a second of the pass, or {@link #UNTIMED}
     */
    public Primitive(Block block, Inlet[] inlets, Outlet[] outlets, Run run, double rate) {
        this.block = block;
        this.inlets = inlets;
        this.outlets = outlets;
        this.run = run;
        this.rate = rate;
        int tails = 0;
        int cutting = 0;
        int ends = 0;
        for (Inlet inlet : inlets) {
            tails += inlet.waits();
            cutting += inlet.cutsThrough() ? 1 : 0;
            ends += inlet.returnsCredit() ? 1 : 0;
        }
        int heads = 0;
        int signals = 0;
        int slotted = 0;
        Outlet[] withSlots = outlets.clone();
        for (Outlet outlet : outlets) {
            heads += outlet.waits();
            signals += outlet.signals() ? 1 : 0;
            ends += outlet.posts();
            if (outlet.hasSlots()) {
                withSlots[slotted++] = outlet;
            }
        }
        filled = slotted == outlets.length ? outlets : Arrays.copyOf(withSlots, slotted);
        int terms = inlets.length + (run.source() == null ? 0 : 1);
        assert terms > 0 : "a primitive has something to move";
        reduces = terms > 1 || (run.source() == null && inlets[0].sums());
        folds = Math.max(0, terms - 2);
        moves = folds + Math.max(reduces ? 1 : 0, stores());
        dataWaits = tails;
        opening = tails + heads + (block.stepCost().waits() && block.stepCost().picoseconds() > 0 ? 1 : 0);
        pieceWaits = pieces() > 1 ? cutting : 0;
        perPiece = pieceWaits + moves + signals;
        closing = ends;
        origin = (slice, start, bytes, op) -> locateResult(slice - run.sent(), start, bytes, op);
    }

    /** The receiving proxy's side of one inlet's slices: it flushes each. */
    public Primitive flushOf(Inlet inlet, Inlet.Flush flush) {
        boolean has = Arrays.stream(inlets).anyMatch(own -> own == inlet);
        Geometry whole = new Geometry(
                depth(), block.geometry().sliceBytes(), 1, block.geometry().stripes());
        return new Primitive(
                new Block(block.rank(), whole, block.dtype(), StepCost.NONE, block.period()),
                new Inlet[] {flush.landed()},
                new Outlet[] {flush.read()},
                new Run(has ? run.slices() : 0, run.received(), run.received(), run.bytes(), run.even(), null, null),
                rate);
    }

    public Script script() {
        int ops = opening + pieces() * perPiece - pieceWaits + closing;
        long steady = run.slices() - run.slices() % block.period();
        if (steady <= block.period()) {
            return Script.loop(run.slices(), ops, this);
        }
        Script turns = Script.loop(steady, ops, this);
        long opsPerTurn = (long) ops * block.period();
        return Script.sequence(
                run.even() ? turns.identical(opsPerTurn) : turns.steady(opsPerTurn),
                Script.loop(run.slices() - steady, ops, (turn, index, op) -> fill(steady + turn, index, op)));
    }

    @Override
    public void fill(long turn, int index, Op op) {
        if (index < opening) {
            open(turn, index, op);
            return;
        }
        int within = index - opening + pieceWaits;
        int all = pieces() * perPiece;
        if (within >= all) {
            close(turn, within - all, op);
        } else {
            int piece = within < perPiece ? 0 : within / perPiece;
            pass(turn, piece, piece + 1, within - piece * perPiece, op);
        }
    }

    /** One op of a slice's opening. The first {@link #dataWaits} wait for its bytes. */
    public void open(long turn, int index, Op op) {
        int left = index;
        if (left < dataWaits) {
            for (Inlet inlet : inlets) {
                if (left < inlet.waits()) {
                    inlet.await(run.received() + turn, 0, left, op);
                    return;
                }
                left -= inlet.waits();
            }
        }
        left -= dataWaits;
        for (Outlet outlet : outlets) {
            if (left < outlet.waits()) {
                outlet.await(run.sent() + turn, left, op);
                return;
            }
            left -= outlet.waits();
        }
        op.overhead(turn % block.stepCost().slices() == 0 ? block.stepCost().picoseconds() : 0);
    }

    /** One op of the pass over the pieces from {@code first} up to {@code end}: a wait, a move or a signal. */
    public void pass(long turn, int first, int end, int index, Op op) {
        int left = index;
        for (int i = 0; left < pieceWaits; i++) {
            if (inlets[i].cutsThrough() && left-- == 0) {
                inlets[i].await(run.received() + turn, end - 1, 0, op);
                return;
            }
        }
        left -= pieceWaits;
        if (left < moves) {
            long bytes = bytes(turn);
            long start = Sizes.cut(bytes, first, pieces(), Geometry.PACK);
            move(turn, left, start, Sizes.cut(bytes, end, pieces(), Geometry.PACK) - start, op);
            return;
        }
        left -= moves;
        for (Outlet outlet : outlets) {
            if (outlet.signals() && left-- == 0) {
                outlet.signal(op);
                return;
            }
        }
    }

    /** One op of a slice's closing. */
    public void close(long turn, int index, Op op) {
        int left = index;
        for (Outlet outlet : outlets) {
            if (left < outlet.posts()) {
                outlet.post(run.sent() + turn, bytes(turn), left, origin, op);
                if (depth() == 0 && rate != UNTIMED) {
                    // With no pass into send slots, the channel's rate falls on the writes themselves.
                    op.rate(Math.min(op.rate(), rate / block.geometry().stripes()));
                }
                return;
            }
            left -= outlet.posts();
        }
        for (Inlet inlet : inlets) {
            if (inlet.returnsCredit() && left-- == 0) {
                inlet.credit(op);
                return;
            }
        }
    }

    /** Sums gather in the first inlet's slots, until one term is left. That sum goes to the first store, and on from there. */
    private void move(long turn, int index, long start, long bytes, Op op) {
        long slice = run.received() + turn;
        if (bytes == 0) {
            op.skip();
            return;
        }
        if (index < folds) {
            op.reduce(block.dtype());
            inlets[index + 1].locate(slice, start, bytes, op, op.source());
            inlets[0].locate(slice, start, bytes, op, op.addend());
            inlets[0].locate(slice, start, bytes, op, op.target());
        } else if (index == folds && reduces) {
            locateLastTerm(turn, start, bytes, op.reduce(block.dtype()));
            if (run.source() != null || inlets.length > 1) {
                inlets[0].locate(slice, start, bytes, op, op.addend());
            }
            locateStore(turn, 0, start, bytes, op);
        } else {
            locateResult(turn, start, bytes, op.copy().elements(block.dtype()));
            locateStore(turn, index - folds, start, bytes, op);
        }
        if (index < moves - 1 || rate == UNTIMED || (!reduces && filled.length == 0 && outlets.length > 0)) {
            op.fused(true);
        } else {
            op.rate(rate(turn));
        }
    }

    private int stores() {
        return (run.target() == null ? 0 : 1) + filled.length;
    }

    private void locateLastTerm(long turn, long start, long bytes, Op op) {
        UserBytes source = run.source();
        if (source != null) {
            source.locate(block.rank(), turn, start, bytes, op.source());
        } else {
            inlets[inlets.length - 1].locate(run.received() + turn, start, bytes, op, op.source());
        }
    }

    private void locateStore(long turn, int store, long start, long bytes, Op op) {
        UserBytes target = run.target();
        if (target != null && store == 0) {
            target.locate(block.rank(), turn, start, bytes, op.target());
        } else if (filled.length > 0) {
            filled[target == null ? store : store - 1].locate(run.sent() + turn, start, bytes, op);
        } else {
            inlets[0].locate(run.received() + turn, start, bytes, op, op.target());
        }
    }

    /** Points the op's source at what is to be sent, and leaves its target as it was. */
    private void locateResult(long turn, long start, long bytes, Op op) {
        UserBytes target = run.target();
        if (!reduces) {
            locateLastTerm(turn, start, bytes, op);
        } else if (target != null) {
            target.locate(block.rank(), turn, start, bytes, op.source());
        } else {
            assert filled.length == 0 : "a sum for several outlets is kept in the caller's target";
            inlets[0].locate(run.received() + turn, start, bytes, op, op.source());
        }
    }

    public long slices() {
        return run.slices();
    }

    public long bytes(long turn) {
        return run.bytes().applyAsLong(turn);
    }

    public int pieces() {
        return block.geometry().pieces();
    }

    public int depth() {
        return block.geometry().depth();
    }

    public int period() {
        return block.period();
    }

    /** Of the pass over one slice, or {@link #UNTIMED}. */
    public double rate(long turn) {
        StepCost cost = block.stepCost();
        if (cost.waits() || cost.picoseconds() == 0 || rate == UNTIMED || run.sent() + turn == 0) {
            return rate;
        }
        return 1 / (1 / rate + (double) cost.picoseconds() / Time.SECOND / bytes(turn));
    }

    public int dataWaits() {
        return dataWaits;
    }

    /** Whether one of the {@link #dataWaits} is for a slice's first piece only. */
    public boolean awaitsPiece(int index) {
        int left = index;
        for (Inlet inlet : inlets) {
            if (left < inlet.waits()) {
                return inlet.cutsThrough();
            }
            left -= inlet.waits();
        }
        return false;
    }

    /** How many ops {@link #open} has. */
    public int opening() {
        return opening;
    }

    /** How many ops {@link #pass} has. */
    public int perPiece() {
        return perPiece;
    }

    /** How many of those, the last, advance tail. */
    public int signals() {
        return perPiece - pieceWaits - moves;
    }

    /** Whether any outlet goes through the NIC. */
    public boolean posts() {
        return Arrays.stream(outlets).anyMatch(outlet -> outlet.posts() > 0);
    }

    /** How many ops {@link #close} has. */
    public int closing() {
        return closing;
    }

    /** The longest {@link Outlet#roundTrip} of its outlets. */
    public long roundTrip(long turn) {
        return Arrays.stream(outlets)
                .mapToLong(outlet -> outlet.roundTrip(bytes(turn)))
                .max()
                .orElse(0);
    }
}
