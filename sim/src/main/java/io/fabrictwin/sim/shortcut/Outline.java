package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.List;

/**
 * The short cut {@value #NAME}, for one stage of a tree, a chain or a send. Only its first piece and its last wait for their
 * bytes: those fill the pipeline and drain it. In between, every stage streams its other slices at once, as ops that
 * {@linkplain Op#repeats repeat}, so a stage takes some twenty ops however many bytes it moves.
 *
 * <p>A stage waits for credit once, when its slots are first full, so it cannot pass a receiver that has not begun. From
 * then on its writes are held to the pace that the slots and their round trip allow. What is lost is back pressure: a stage
 * ahead of a slow one ends early, and meanwhile takes more than its share of its links.
 */
final class Outline {
    static final String NAME = "outlined";

    /** An outline has about as many parts itself. */
    static final int LEAST_PIECES = 6;

    /** A round trip that takes this share of the time that the slots last. */
    private static final double TIGHT = 0.7;

    private final List<Script.Step> ops = new ArrayList<>();
    private final Op probe = new Op();

    // Nobody waits for the body, so its pieces and credits are counted in with the next that somebody does wait for.
    private long unsignalled;
    private long uncredited;

    private Outline() {}

    static boolean shortens(List<Primitive> runs) {
        return runs.stream().mapToLong(run -> run.slices() * run.pieces()).sum() >= LEAST_PIECES;
    }

    /** Whether the slots barely cover the round trip. Every delay then stalls the stage, which an outline does not see. */
    static boolean isTight(Primitive run) {
        if (run.depth() < Geometry.SLOTS || run.slices() <= run.depth() || run.rate(1) <= 0) {
            return false;
        }
        double pass = run.bytes(1) / run.rate(1);
        return pass > 0 && (double) run.roundTrip(1) / Time.SECOND > TIGHT * run.depth() * pass;
    }

    /** @param runs equal slices, and then perhaps a shorter one */
    static Script of(List<Primitive> runs) {
        Outline outline = new Outline();
        Primitive run = runs.get(0);
        long last = run.slices() - 1;
        long all = runs.stream().mapToLong(Primitive::slices).sum();
        long full = run.depth() > 0 ? Math.min(run.depth(), all) : all;
        outline.slice(run, 0, true, last == 0, all == full);
        outline.body(run, 1, Math.min(full, last), 0);
        if (full <= last) {
            outline.awaitCredits(run, full);
            outline.body(run, full, last, all - 1 - full);
        }
        if (last > 0) {
            outline.slice(run, last, false, true, false);
        }
        for (Primitive rest : runs.subList(1, runs.size())) {
            outline.slice(rest, 0, false, true, full == last + 1);
        }
        return Script.loop(1, outline.ops);
    }

    /**
     * @param opens whether its first piece waits for its bytes
     * @param closes whether its last piece does
     * @param credits whether it waits for its slots
     */
    private void slice(Primitive run, long turn, boolean opens, boolean closes, boolean credits) {
        int pieces = run.pieces();
        for (int i = 0; i < run.opening(); i++) {
            int index = i;
            boolean waits = index < run.dataWaits() ? opens || pieces == 1 || !run.awaitsPiece(index) : credits;
            add((any, op) -> run.open(turn, index, op), waits, 1);
        }
        int from = opens && pieces > 1 ? 1 : 0;
        int to = closes && pieces > 1 ? pieces - 1 : pieces;
        pass(run, turn, 0, from, 1, false);
        signal(run, turn, from > 0);
        pass(run, turn, from, to, 1, false);
        pass(run, turn, to, pieces, 1, true);
        signal(run, turn, closes || pieces == 1);
        for (int i = 0; i < run.closing(); i++) {
            int index = i;
            run.close(turn, index, probe);
            add((any, op) -> run.close(turn, index, op), credits, probe.counter() == Op.NONE ? 1 + uncredited : 1);
        }
        uncredited = 0;
    }

    private void awaitCredits(Primitive run, long turn) {
        for (int i = run.dataWaits(); i < run.opening() + run.closing(); i++) {
            int index = i;
            Script.Step step = index < run.opening()
                    ? (any, op) -> run.open(turn, index, op)
                    : (any, op) -> run.close(turn, index - run.opening(), op);
            step.fill(0, probe);
            if (probe.kind() == OpKind.WAIT) {
                ops.add(step);
            }
        }
    }

    /**
     * The slices from {@code first} up to {@code end}. All their writes follow the first, to cross the network while the kernel works.
     *
     * @param throttled how many slices after {@code first} the stage's last one is, if they wait for credits
     */
    private void body(Primitive run, long first, long end, long throttled) {
        if (first >= end) {
            return;
        }
        double pass = run.rate(first) > 0 ? run.bytes(first) / run.rate(first) : 0;
        double seconds = (end - first) * pass;
        if (throttled > 0 && run.roundTrip(first) > 0) {
            // Where credits bind, the slots go in bursts, one for each round trip.
            double cycle = (double) run.roundTrip(first) / Time.SECOND + pass;
            long bursts = throttled / run.depth();
            long after = throttled - (end - first);
            seconds = Math.max(seconds, bursts * cycle + (throttled % run.depth() - after) * pass);
        }
        long ahead = run.posts() ? 1 : 0;
        pass(run, first, 0, run.pieces(), ahead, false);
        for (long turn = first; turn < Math.min(end, first + run.period()); turn++) {
            writes(run, turn, Sizes.ceilDiv(end - turn, run.period()), seconds);
        }
        pass(run, first, 0, run.pieces(), end - first - ahead, false);
        uncredited += end - first;
    }

    /** The ops that carry a slice through the NIC, so many times over and in no less than so long. */
    private void writes(Primitive run, long turn, long times, double seconds) {
        for (int i = 0; i < run.closing(); i++) {
            int index = i;
            run.close(turn, index, probe);
            if (probe.counter() != Op.NONE) {
                boolean paced = seconds > 0
                        && probe.kind() == OpKind.PUT
                        && !probe.source().isEmpty();
                double most = paced ? probe.source().bytes() * (double) times / seconds : Rate.UNLIMITED;
                Script.Step write = (any, op) -> {
                    run.close(turn, index, op);
                    op.rate(Math.min(op.rate(), most));
                };
                add(write, false, times);
            }
        }
    }

    /** The waits and moves of some pieces, so many times over. */
    private void pass(Primitive run, long turn, int from, int to, long times, boolean waits) {
        for (int i = 0; i < run.perPiece() - run.signals() && from < to && times > 0; i++) {
            int index = i;
            add((any, op) -> run.pass(turn, from, to, index, op), waits, times);
        }
        unsignalled += times * (to - from);
    }

    private void signal(Primitive run, long turn, boolean awaited) {
        if (awaited) {
            for (int i = run.perPiece() - run.signals(); i < run.perPiece(); i++) {
                int index = i;
                add((any, op) -> run.pass(turn, 0, 1, index, op), false, unsignalled);
            }
            unsignalled = 0;
        }
    }

    /** Fused accesses take no time, and nothing here is watched for races, so they are left out. */
    private void add(Script.Step step, boolean waits, long repeats) {
        step.fill(0, probe);
        if (probe.kind() == OpKind.WAIT) {
            if (waits) {
                ops.add(step);
            }
        } else if (probe.kind() != OpKind.SKIP && !probe.isFused()) {
            ops.add((any, op) -> {
                step.fill(0, op);
                op.repeats(repeats);
            });
        }
    }
}
