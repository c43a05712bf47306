package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.program.Contents.History;
import io.fabrictwin.hardware.program.Instruction.Kind;
import io.fabrictwin.hardware.program.Instruction.Option;
import io.fabrictwin.hardware.program.Patterns.Phased;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lowers one lane's loads, stores, sums and frees, and applies each to the reference.
 *
 * <p>Bytes are checked at three places: a read compares what it loads; the audit checks every result, and whatever was
 * received and is about to be overwritten or freed; and what remains is checked after every run.
 */
final class AccessLowering {
    private final Survey survey;
    private final Survey.Part part;
    private final RankProgram program;
    private final Contents contents;
    private final InstructionList code;
    private boolean foretelling = true;

    AccessLowering(Survey survey, Survey.Part part, RankProgram program, Contents contents, InstructionList code) {
        this.survey = survey;
        this.part = part;
        this.program = program;
        this.contents = contents;
        this.code = code;
    }

    /** From here on the reference knows nothing, and no bytes are compared. */
    void stopForetelling() {
        foretelling = false;
    }

    void read(Op op) {
        for (Extent source : legs(op.source(), op.legs())) {
            contents.read(
                    source,
                    (piece, span) ->
                            code.add(program.check(piece, foretelling ? span.content() : Phased.UNKNOWN, op.dtype())));
        }
    }

    void write(Op op) {
        Range range = op.target();
        for (int leg = 0; leg < op.legs() && !range.isEmpty(); leg++) {
            Extent target = extent(range, leg);
            audit(target, History.RECEIVED, op.dtype());
            code.add(program.fill(target, contents.write(target, part.rank(), range.buffer(), range.offset(leg))));
        }
    }

    void copy(Op op) {
        List<Extent> sources = legs(op.source(), op.legs());
        List<Extent> targets = legs(op.target(), op.legs());
        if (sources.isEmpty() || targets.isEmpty()) {
            return;
        }
        targets.forEach(target -> audit(target, History.RECEIVED, op.dtype()));
        for (int leg = 0; leg < op.legs(); leg++) {
            contents.copy(
                    sources.get(leg), targets.get(leg), historyOf(op.target().rank(leg)));
        }
        code.add(new Instruction(Kind.COPY)
                .legs(op.legs())
                .source(sources.get(0), stepOf(sources))
                .target(targets.get(0), stepOf(targets))
                .bytes(sources.get(0).bytes()));
        targets.forEach(target -> audit(target, History.UNTOUCHED, op.dtype()));
    }

    void reduce(Op op) {
        List<Extent> sources = legs(op.source(), op.legs());
        List<Extent> addend = legs(op.addend(), 1);
        Extent target = extent(op.target(), 0);
        if ((sources.isEmpty() && addend.isEmpty()) || target.bytes() == 0) {
            return;
        }
        audit(target, History.RECEIVED, op.dtype());
        if (op.epilogue() != Epilogue.NONE) {
            normalise(op, sources, target);
            return;
        }
        List<Extent> operands = Stream.concat(sources.stream(), addend.stream()).toList();
        for (long done = 0, run; done < target.bytes(); done += run) {
            long at = done;
            run = Stream.concat(operands.stream(), Stream.of(target))
                    .mapToLong(extent -> extent.run(at))
                    .min()
                    .orElseThrow();
            long whole = run / op.dtype().bytes() * op.dtype().bytes();
            if (whole > 0) {
                sum(op, operands, Math.max(1, sources.size()), target, at, whole);
            }
            if (whole < run) {
                // Bytes that make no whole element come from the first operand.
                Extent from = Extent.of(operands.get(0).at(at + whole), run - whole);
                Extent into = Extent.of(target.at(at + whole), run - whole);
                contents.copy(from, into, historyOf(op.target().rank()));
                code.add(new Instruction(Kind.COPY)
                        .source(from, 0)
                        .target(into, 0)
                        .bytes(run - whole));
            }
        }
        audit(target, History.UNTOUCHED, op.dtype());
    }

    /** Of one unbroken run. The operands after the legs are the addend. */
    private void sum(Op op, List<Extent> operands, int legs, Extent target, long at, long bytes) {
        List<Extent> runs = operands.stream()
                .map(operand -> Extent.of(operand.at(at), bytes))
                .toList();
        Extent into = Extent.of(target.at(at), bytes);
        contents.sum(op.dtype(), runs, into, historyOf(op.target().rank()));
        boolean adds = runs.size() > legs;
        code.add(sumOf(op, runs.subList(0, legs), into)
                .option(Option.ADDEND, adds)
                .addend(adds ? runs.get(legs).first() : 0, 0));
    }

    private static Instruction sumOf(Op op, List<Extent> sources, Extent target) {
        return new Instruction(Kind.SUM)
                .elements(op.dtype(), op.epilogue())
                .legs(sources.size())
                .source(sources.get(0), stepOf(sources))
                .target(target, 0)
                .bytes(sources.get(0).bytes());
    }

    private void normalise(Op op, List<Extent> sources, Extent target) {
        long residual = extent(op.addend(), 0).first();
        long weights = residual + op.addend().stride();
        code.add(sumOf(op, sources, target).addend(residual, weights - residual));
        new RowNorm(contents, op.dtype(), op.epilogue())
                .store(
                        sources,
                        residual,
                        weights,
                        target.first(),
                        historyOf(op.target().rank()))
                .forEach(result -> audit(result, History.UNTOUCHED, op.dtype()));
    }

    private History historyOf(int owner) {
        return owner == part.rank() ? History.WRITTEN : History.RECEIVED;
    }

    void allocate(Range range) {
        program.resize(range.buffer(), range.bytes());
        Extent whole = part.layout().buffers().get(range.buffer());
        if (program.freed().remove(range.buffer()) && whole != null) {
            contents.forget(whole);
        }
    }

    /** The reference keeps the old bytes, so that a use after this free finds the wrong ones. */
    void free(int buffer) {
        program.resize(buffer, 0);
        Extent whole = part.layout().buffers().get(buffer);
        if (whole != null) {
            audit(whole, History.RECEIVED, Dtype.FP8);
            program.freed().add(buffer);
            code.add(program.fill(whole, program.spoilt()).option(Option.AUDIT_ONLY, true));
        }
    }

    /** Has the audit check those bytes of an extent whose history is at least this eventful. */
    void audit(Extent extent, History least, Dtype dtype) {
        if (foretelling && extent.bytes() > 0) {
            contents.read(extent, (piece, span) -> {
                if (span.history().compareTo(least) >= 0 && span.content().isKnown()) {
                    code.add(program.check(piece, span.content(), dtype).option(Option.AUDIT_ONLY, true));
                }
            });
        }
    }

    Extent extent(Range range, int leg) {
        return range.isEmpty()
                ? Extent.NONE
                : survey.part(range.rank(leg)).layout().extent(range, leg);
    }

    private List<Extent> legs(Range range, int legs) {
        return IntStream.range(0, range.isEmpty() ? 0 : legs)
                .mapToObj(leg -> extent(range, leg))
                .toList();
    }

    private static long stepOf(List<Extent> legs) {
        long step = legs.size() > 1 ? legs.get(1).first() - legs.get(0).first() : 0;
        assert legs.get(legs.size() - 1).first() == legs.get(0).first() + (legs.size() - 1) * step;
        return step;
    }
}
