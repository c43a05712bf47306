package io.fabrictwin.hardware.gpu;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one lane's ops into instructions, cut at its joins into a part for each kernel. */
final class LaneCode {
    /** A sum of squares in fp32 depends on its order, so what is divided by its root may round the other way. */
    private static final Instruction.Check NORMALISED = new Instruction.Check(1);

    private static final Instruction.Check NORMALISED_FP32 = new Instruction.Check(64);

    private final Survey survey;
    private final Layout layout;
    private final boolean logs;
    private final int rank;
    private final Lane lane;
    private final Place report;
    private final List<List<Instruction>> parts = new ArrayList<>();
    private final List<Place> roundEnds = new ArrayList<>();
    private final boolean marksRounds;
    private boolean hasUnpublishedWrites;

    /** @param logs whether every result is copied into the log, and freed memory is poisoned */
    LaneCode(Survey survey, Layout layout, int rounds, boolean logs, int rank, Lane lane) {
        this.survey = survey;
        this.layout = layout;
        this.logs = logs;
        this.rank = rank;
        this.lane = lane;
        report = layout.word(rank);
        startKernel();
        straggle();
        survey.visit(lane, rounds, this::translate);
        marksRounds = !roundEnds.isEmpty();
        if (!marksRounds) {
            endRound();
        }
    }

    private void translate(Op op, int index) {
        switch (op.kind()) {
            case NOTIFY -> notifyPeers(op);
            case WAIT -> {
                if (op.isExact()) {
                    // Only a late look can miss a value.
                    straggle();
                }
                Place flags = new Place(rank, 0, Layout.flag(op.signal()), 1);
                for (int first = 0; first < op.legs(); first += Instruction.MAX_LEGS) {
                    add(Instruction.await(
                            Math.min(Instruction.MAX_LEGS, op.legs() - first),
                            flags.plus(first),
                            op.isExact() ? Instruction.EXACT : 0,
                            op.value(),
                            report,
                            survey.timeout(),
                            index));
                }
                straggle();
            }
            case READ, WRITE, COPY, REDUCE -> access(op, index);
            case COMPUTE -> pause(op.isOverhead() ? 0 : op.value());
            case FREE -> {
                if (logs) {
                    add(Instruction.poison(layout.place(op.target()), (int)
                            survey.plan().buffers().get(op.target().buffer()).bytes(rank)));
                }
            }
            case JOIN -> startKernel();
            case ROUND -> endRound();
            case FENCE -> throw new BadInputException("the GPU kernels have no fence op");
            case SKIP, ALLOC, MILESTONE -> {}
            case PUT, GET, FLUSH -> throw new IllegalStateException("the survey refuses " + op.kind());
        }
    }

    private void notifyPeers(Op op) {
        // A relaxed flag may overtake writes to peers, but not local writes that a peer will come to read.
        boolean releases = !op.isRelaxed() || hasUnpublishedWrites;
        hasUnpublishedWrites = false;
        add(Instruction.notify(
                op.legs(),
                new Place(op.peer(), 1, Layout.flag(op.signal()), 0),
                (releases ? Instruction.RELEASE : 0) | (op.isStore() ? Instruction.STORE : 0),
                op.value()));
    }

    private void access(Op op, int index) {
        Range shape = op.kind() == OpKind.WRITE ? op.target() : op.source();
        if (shape.isEmpty()) {
            return;
        }
        Range written = op.target();
        hasUnpublishedWrites |= !written.isEmpty()
                && survey.isShared(written.buffer())
                && (written.rank() == rank || written.rankStep() != 0);
        if (op.kind() == OpKind.REDUCE && op.epilogue() != Epilogue.NONE) {
            normalise(op, index);
            return;
        }
        // A strided range may meet a contiguous one, so go by the shortest rows.
        int bytes = (int) Stream.of(op.source(), op.target(), op.addend())
                .filter(range -> !range.isEmpty())
                .mapToLong(Range::rowBytes)
                .min()
                .orElseThrow();
        for (long done = 0; done < shape.bytes(); done += bytes) {
            accessRow(
                    op,
                    index,
                    place(op.source(), done),
                    place(written, done),
                    op.addend().isEmpty() ? null : place(op.addend(), done),
                    bytes);
        }
    }

    private Place place(Range range, long done) {
        return range.isEmpty()
                ? Place.NONE
                : layout.place(range).plus((int) (done / range.rowBytes() * range.stride() + done % range.rowBytes()));
    }

    private void accessRow(Op op, int index, Place source, Place target, @Nullable Place addend, int bytes) {
        switch (op.kind()) {
            case WRITE ->
                IntStream.range(0, op.legs())
                        .forEach(leg -> add(Instruction.write(
                                Place.at(target.rank(leg), target.offset(leg)),
                                bytes,
                                Patterns.seed(survey.plan().noise().seed(), report, index))));
            case READ -> {
                if (logs) {
                    log(0, op.legs(), source, bytes, op.dtype(), Instruction.Check.EXACT, index);
                } else {
                    IntStream.range(0, op.legs())
                            .forEach(leg ->
                                    add(Instruction.read(Place.at(source.rank(leg), source.offset(leg)), bytes)));
                }
            }
            case COPY -> {
                add(Instruction.copy(op.legs(), source, target, bytes));
                log(lasting(op), op.legs(), target, bytes, op.dtype(), Instruction.Check.EXACT, index);
            }
            default -> {
                add(Instruction.reduce(op, source, target, addend, bytes));
                log(lasting(op), 1, target, bytes, op.dtype(), Instruction.Check.EXACT, index);
            }
        }
    }

    private void normalise(Op op, int index) {
        int bytes = (int) op.source().bytes();
        int width = bytes / op.dtype().bytes();
        Place target = layout.place(op.target());
        Place residual = layout.place(op.addend());
        Place residualAndWeights = new Place(
                residual.rank(), 0, residual.offset(), (int) op.addend().stride());
        add(Instruction.reduce(op, layout.place(op.source()), target, residualAndWeights, bytes));
        log(0, 1, target, bytes, op.dtype(), Instruction.Check.EXACT, index);
        if (op.epilogue() == Epilogue.RMSNORM) {
            log(
                    0,
                    1,
                    target.plus(bytes),
                    bytes,
                    op.dtype(),
                    op.dtype() == Dtype.FP32 ? NORMALISED_FP32 : NORMALISED,
                    index);
        } else {
            log(0, 1, target.plus(bytes), width, Dtype.FP8, NORMALISED, index);
            log(0, 1, target.plus(RowNorm.scaleOffset(bytes, width)), Float.BYTES, Dtype.FP32, NORMALISED_FP32, index);
        }
    }

    private int lasting(Op op) {
        return survey.isWrittenByPeers(op.target().buffer()) ? 0 : Instruction.LASTING;
    }

    private void log(
            int modifiers, int legs, Place result, int bytes, Dtype dtype, Instruction.Check check, int index) {
        if (logs) {
            add(Instruction.log(
                    modifiers,
                    legs,
                    result,
                    layout.log(rank, legs, bytes),
                    bytes,
                    bytes % dtype.bytes() == 0 ? dtype : Dtype.FP8,
                    check,
                    index));
        }
    }

    private void straggle() {
        Noise noise = survey.plan().noise();
        pause(noise.stragglerRank() == rank ? noise.stragglerDelay() : 0);
    }

    private void pause(long picoseconds) {
        if (picoseconds > 0) {
            add(Instruction.pause(rank, picoseconds / Time.NS));
        }
    }

    private void endRound() {
        Place word = layout.word(rank);
        roundEnds.add(word);
        add(Instruction.stamp(word));
    }

    private void startKernel() {
        parts.add(new ArrayList<>());
        hasUnpublishedWrites = false;
    }

    private void add(Instruction instruction) {
        parts.get(parts.size() - 1).add(instruction);
    }

    int rank() {
        return rank;
    }

    Lane lane() {
        return lane;
    }

    /** The word that names the lane's first wait to give up. */
    Place report() {
        return report;
    }

    List<List<Instruction>> parts() {
        return parts;
    }

    /** The stamp of each round's end, or of the lane's own end if it marks no rounds. */
    List<Place> roundEnds() {
        return roundEnds;
    }

    boolean marksRounds() {
        return marksRounds;
    }
}
