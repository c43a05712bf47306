package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.program.Connections.SendQueue;
import io.fabrictwin.hardware.program.Contents.History;
import io.fabrictwin.hardware.program.Instruction.Kind;
import io.fabrictwin.hardware.program.Instruction.Option;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import io.fabrictwin.model.units.Time;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns one lane's ops into instructions, and applies each to the reference.
 *
 * <p>Bytes are checked at three places: a read compares what it loads; the audit checks whatever is about to be
 * consumed, overwritten or freed; and what remains is checked after every run.
 */
final class LaneWriter {
    private final Survey survey;
    private final Survey.Part part;
    private final int number;
    private final Lane lane;
    private final RankProgram program;
    private final Contents contents;
    private final Code code;
    private final Wqe wqe = new Wqe();
    private int rounds;
    private boolean foretelling = true;

    LaneWriter(Survey survey, Survey.Part part, int number, RankProgram program, Contents contents) {
        this.survey = survey;
        this.part = part;
        this.number = number;
        this.program = program;
        this.contents = contents;
        lane = part.lanes().get(number);
        code = program.lane(number);
        code.beginOp(0);
        straggle();
    }

    /** From here on the reference knows nothing, and no bytes are compared. */
    void stopForetelling() {
        foretelling = false;
    }

    void write(long index, Op op) {
        code.beginOp(index);
        switch (op.kind()) {
            // The executor fences at every flag.
            case SKIP, FENCE -> {}
            case PUT, GET -> transfer(op);
            case FLUSH -> flush(op.context());
            case NOTIFY ->
                legs(
                        op,
                        leg -> code.add(new Instruction(Kind.NOTIFY)
                                .target(Extent.of(Extent.place(op.peer() + leg, Extent.CONTROL, 0), 0))
                                .signal(op.signal())
                                .value(op.value())
                                .option(Option.STORE, op.isStore())));
            case WAIT -> {
                legs(
                        op,
                        leg -> code.add(new Instruction(Kind.WAIT)
                                .signal(op.signal() + leg)
                                .value(op.value())
                                .option(Option.EXACT, op.isExact())));
                straggle();
            }
            case READ -> legs(op, leg -> read(op.source(), leg));
            case WRITE -> legs(op, leg -> store(op.target(), leg));
            case COPY -> legs(op, leg -> copy(op, leg));
            case REDUCE -> reduce(op);
            case COMPUTE -> compute(op.isOverhead() ? 0 : op.value());
            case ALLOC -> allocate(op.target());
            case FREE -> free(op.target().buffer());
            case JOIN ->
                code.add(new Instruction(Kind.JOIN).index(team().nextSetBit(0)).value(team().cardinality()));
            case ROUND ->
                code.add(new Instruction(Kind.MARK).index(survey.marks().round(lane.job(), rounds++)));
            case MILESTONE ->
                code.add(new Instruction(Kind.MARK).index(survey.marks().milestone(lane.job(), (int) op.value())));
        }
    }

    void finish() {
        part.connections().queues().stream()
                .filter(queue -> queue.lanes.get(number))
                .forEach(queue -> code.add(new Instruction(Kind.DRAIN).index(queue.index)));
        if (!survey.marks().isMarked(lane.job())) {
            code.add(new Instruction(Kind.MARK).index(survey.marks().round(lane.job(), 0)));
        }
    }

    /** The rank's lanes that meet this one at a join, itself included. */
    BitSet team() {
        BitSet team = new BitSet();
        for (int i = 0; i < part.lanes().size(); i++) {
            Lane other = part.lanes().get(i);
            team.set(i, other.job() == lane.job());
        }
        return team;
    }

    private static void legs(Op op, IntConsumer leg) {
        IntStream.range(0, op.legs()).forEach(leg);
    }

    private void straggle() {
        Noise noise = survey.plan().noise();
        compute(noise.stragglerRank() == part.rank() ? noise.stragglerDelay() : 0);
    }

    private void compute(long picoseconds) {
        if (picoseconds > 0) {
            code.add(new Instruction(Kind.COMPUTE).value(picoseconds / Time.NS));
        }
    }

    private void transfer(Op op) {
        boolean put = op.kind() == OpKind.PUT;
        Extent source = extent(op.source(), 0);
        Extent target = source.bytes() == 0 ? Extent.NONE : extent(op.target(), 0);
        if (put) {
            audit(source, History.WRITTEN);
        }
        contents.copy(source, target, History.RECEIVED);

        PostingRules rules = survey.rules(op.context());
        DeviceTraits device = survey.device();
        for (long i = 0; i < rules.wqes(op); i++) {
            rules.wqe(op, i, wqe);
            if (wqe.drains() != Op.NONE) {
                code.add(new Instruction(Kind.DRAIN).index(survey.queueOf(part, op.context(), wqe.drains()).index));
            }
            SendQueue queue = survey.queueOf(part, op.context(), wqe.queue());
            boolean mustFollow = !put && queue.sequenced;
            code.add(new Instruction(put ? Kind.PUT : Kind.GET)
                    .source(source)
                    .target(target)
                    .offset(wqe.offset())
                    .value(wqe.bytes())
                    .index(queue.index)
                    .link(survey.linkOf(part, op.context(), wqe.queue(), op.peer())
                            .index())
                    .signal(
                            put && queue.sequenced
                                    ? survey.part(op.peer()).connections().route(queue, wqe.signal())
                                    : wqe.signal())
                    .counter(wqe.counter())
                    .option(Option.ATOMIC, device.atomics() && rules.signalsApart() && wqe.signal() != Op.NONE)
                    .option(Option.FENCE, mustFollow)
                    .option(Option.CHAINED, queue.isShared() && wqe.chained())
                    .option(Option.DEFER, queue.isShared() ? wqe.aggregate() : !rings(rules, queue)));
        }
    }

    /** On a lane's own queue the model's rules tell beforehand which posts ring. */
    private boolean rings(PostingRules rules, SendQueue queue) {
        boolean rings = rules.rings(wqe, queue.reserved++, queue.rung);
        queue.rung = rings ? queue.reserved : queue.rung;
        return rings;
    }

    private void flush(int context) {
        List<SendQueue> queues = part.connections().queuesOf(context);
        if (survey.rules(context).flushRings()) {
            for (SendQueue queue : queues) {
                queue.rung = queue.reserved;
                code.add(new Instruction(Kind.RING).index(queue.index));
            }
        }
        queues.forEach(queue -> code.add(new Instruction(Kind.DRAIN).index(queue.index)));
    }

    private void read(Range source, int leg) {
        if (!source.isEmpty()) {
            contents.read(
                    extent(source, leg),
                    (piece, span) -> code.add(program.check(
                            piece, foretelling ? span.content() : new Patterns.Phased(Patterns.UNKNOWN, 0))));
        }
    }

    private void store(Range range, int leg) {
        if (!range.isEmpty()) {
            Extent target = extent(range, leg);
            audit(target, History.RECEIVED);
            code.add(program.fill(target, contents.write(target, part.rank(), range.buffer(), range.offset(leg))));
        }
    }

    private void copy(Op op, int leg) {
        if (!op.source().isEmpty() && !op.target().isEmpty()) {
            Extent source = extent(op.source(), leg);
            Extent target = extent(op.target(), leg);
            audit(source, History.WRITTEN);
            audit(target, History.RECEIVED);
            contents.copy(
                    source, target, historyOf(op.source().rank(leg), op.target().rank(leg)));
            code.add(new Instruction(Kind.COPY).source(source).target(target));
        }
    }

    private void reduce(Op op) {
        List<Extent> operands = Stream.concat(
                        IntStream.range(0, op.legs()).mapToObj(leg -> extent(op.source(), leg)),
                        Stream.of(extent(op.addend(), 0)))
                .filter(operand -> operand.bytes() > 0)
                .toList();
        Extent target = extent(op.target(), 0);
        if (operands.isEmpty() || target.bytes() == 0) {
            return;
        }
        operands.forEach(operand -> audit(operand, History.WRITTEN));
        if (!operands.contains(target)) {
            audit(target, History.RECEIVED);
        }
        contents.sum(
                op.dtype(),
                operands,
                target,
                historyOf(op.source().rank(), op.target().rank()));
        operands.forEach(operand -> code.add(new Instruction(Kind.OPERAND).source(operand)));
        code.add(new Instruction(Kind.SUM)
                .target(target)
                .value(operands.size())
                .index(op.dtype().ordinal()));
    }

    private History historyOf(int from, int to) {
        return from == to ? History.WRITTEN : History.RECEIVED;
    }

    private void allocate(Range range) {
        code.add(program.account(range.buffer(), range.bytes()));
        Extent whole = part.layout().buffers().get(range.buffer());
        if (program.freed().remove(range.buffer()) && whole != null) {
            contents.forget(whole);
        }
    }

    /** The reference keeps the old bytes, so that a use after this free finds the wrong ones. */
    private void free(int buffer) {
        code.add(program.account(buffer, 0));
        Extent whole = part.layout().buffers().get(buffer);
        if (whole != null) {
            audit(whole, History.RECEIVED);
            program.freed().add(buffer);
            code.add(program.fill(whole, program.spoilt()).option(Option.AUDIT_ONLY, true));
        }
    }

    /** Has the audit check those bytes of an extent whose history is at least this eventful. */
    private void audit(Extent extent, History least) {
        if (foretelling && extent.bytes() > 0) {
            contents.read(extent, (piece, span) -> {
                if (span.history().compareTo(least) >= 0 && span.content().pattern() != Patterns.UNKNOWN) {
                    code.add(program.check(piece, span.content()).option(Option.AUDIT_ONLY, true));
                }
            });
        }
    }

    private Extent extent(Range range, int leg) {
        return range.isEmpty()
                ? Extent.NONE
                : survey.part(range.rank(leg)).layout().extent(range, leg);
    }
}
