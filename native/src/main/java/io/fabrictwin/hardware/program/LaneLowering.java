package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.program.Connections.SendQueue;
import io.fabrictwin.hardware.program.Contents.History;
import io.fabrictwin.hardware.program.Instruction.Field;
import io.fabrictwin.hardware.program.Instruction.Kind;
import io.fabrictwin.hardware.program.Instruction.Option;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import io.fabrictwin.model.units.Time;
import java.util.BitSet;
import java.util.List;

/** Turns one lane's ops into instructions, which a host thread and a GPU block execute alike. */
final class LaneLowering {
    private final Survey survey;
    private final Survey.Part part;
    private final int number;
    private final Lane lane;
    private final BitSet team;
    private final Contents contents;
    private final InstructionList code;
    private final AccessLowering accesses;
    private final Wqe wqe = new Wqe();
    private int rounds;

    LaneLowering(Survey survey, Survey.Part part, int number, RankProgram program, Contents contents) {
        this.survey = survey;
        this.part = part;
        this.number = number;
        this.contents = contents;
        lane = part.lanes().get(number);
        team = part.teamOf(number);
        code = program.lane(number);
        accesses = new AccessLowering(survey, part, program, contents, code);
        code.beginOp(0);
        straggle();
    }

    /** From here on the reference knows nothing, and no bytes are compared. */
    void stopForetelling() {
        accesses.stopForetelling();
    }

    /** The rank's lanes that meet this one at a join, itself included. */
    BitSet team() {
        return team;
    }

    void write(long index, Op op) {
        code.beginOp(index);
        switch (op.kind()) {
            case SKIP -> {}
            case PUT, GET -> transfer(op);
            case FLUSH -> flush(op.context());
            case NOTIFY -> signal(op);
            case WAIT -> await(op);
            // The devices flush before they raise a signal, so a fence has no more to do for the NIC.
            case FENCE -> code.add(new Instruction(Kind.FENCE));
            case READ -> accesses.read(op);
            case WRITE -> accesses.write(op);
            case COPY -> accesses.copy(op);
            case REDUCE -> accesses.reduce(op);
            case COMPUTE -> compute(op.isOverhead() ? 0 : op.value());
            case ALLOC -> accesses.allocate(op.target());
            case FREE -> accesses.free(op.target().buffer());
            case JOIN ->
                code.add(new Instruction(Kind.JOIN).index(team.nextSetBit(0)).value(team.cardinality()));
            case ROUND -> mark(survey.marks().round(lane.job(), rounds++));
            case MILESTONE -> mark(survey.marks().milestone(lane.job(), (int) op.value()));
        }
    }

    void finish() {
        part.connections().queues().stream()
                .filter(queue -> queue.lanes.get(number))
                .forEach(this::drain);
        if (!survey.marks().isMarked(lane.job())) {
            mark(survey.marks().round(lane.job(), 0));
        }
    }

    private void mark(int slot) {
        code.add(new Instruction(Kind.MARK).index(slot));
    }

    private void drain(SendQueue queue) {
        code.add(new Instruction(Kind.DRAIN).index(queue.index));
    }

    /** A tag is a flag of its own here, so it needs a fence to arrive with the bytes that it would have ridden in. */
    private static boolean skipsFence(Op op) {
        return op.isRelaxed() && !op.isTag();
    }

    private void signal(Op op) {
        code.add(new Instruction(Kind.NOTIFY)
                .legs(op.legs())
                .target(survey.flags().word(op.peer(), op.signal()), Extent.place(1, 0, 0))
                .value(op.value())
                .option(Option.STORE, op.isStore())
                .option(Option.RELAXED, skipsFence(op)));
    }

    private void await(Op op) {
        if (op.isExact()) {
            // Only a late look can miss a value.
            straggle();
        }
        FlagLayout flags = survey.flags();
        code.add(new Instruction(Kind.WAIT)
                .legs(op.legs())
                .source(flags.word(part.rank(), op.signal()), Long.BYTES)
                .addend(flags.nicWord(part.rank(), op.signal()), Long.BYTES)
                .value(op.value())
                .bytes(op.bits())
                .option(Option.ADDEND, flags.hasNicWord(op.signal(), op.legs()))
                .option(Option.EXACT, op.isExact())
                .option(Option.RELAXED, skipsFence(op)));
        straggle();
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
        Extent source = accesses.extent(op.source(), 0);
        Extent target = source.bytes() == 0 ? Extent.NONE : accesses.extent(op.target(), 0);
        if (op.kind() == OpKind.PUT) {
            accesses.audit(source, History.RECEIVED, Dtype.FP8);
        }
        contents.copy(source, target, History.RECEIVED);
        PostingRules rules = survey.rules(op.context());
        long wqes = rules.wqes(op);
        for (long i = 0; i < wqes; i++) {
            rules.wqe(op, i, wqe);
            Instruction post = new Instruction(op.kind() == OpKind.PUT ? Kind.PUT : Kind.GET)
                    .source(source, 0)
                    .target(target, 0)
                    .value(wqe.offset())
                    .bytes(wqe.bytes());
            SendQueue queue = survey.queueOf(part, op.context(), wqe.queue());
            if (i == wqes - 2 && wqe.offset() + wqe.bytes() == source.bytes() && takesWholePuts(queue)) {
                rules.wqe(op, ++i, wqe);
                post.option(Option.SIGNAL_APART, true);
            }
            if (wqe.drains() != Op.NONE) {
                drain(survey.queueOf(part, op.context(), wqe.drains()));
            }
            code.add(announce(post, op, rules, queue));
        }
    }

    /** As in GIN, one descriptor holds a put and the signal that the proxy chains behind it. */
    private boolean takesWholePuts(SendQueue queue) {
        return survey.target().inKernels() && queue.ring == Structs.Ring.PROXY_RING && !queue.sequenced;
    }

    /** Gives a post its queue, signal, counter and doorbell. */
    private Instruction announce(Instruction post, Op op, PostingRules rules, SendQueue queue) {
        boolean put = op.kind() == OpKind.PUT;
        if (wqe.signal() != Op.NONE
                && Survey.signalsApart(rules, op)
                && survey.flags().hasNicWord(wqe.signal(), 1)) {
            post.option(Option.ATOMIC, true).addend(survey.flags().nicWord(op.peer(), wqe.signal()), 0);
        } else if (wqe.signal() != Op.NONE || (put && queue.sequenced)) {
            post.set(Field.SIGNAL, survey.part(op.peer()).connections().route(queue, wqe));
        }
        // On a lane's own queue the model's rules tell the host beforehand which posts ring.
        boolean foreseen = !queue.isShared() && !survey.target().inKernels();
        return post.index(queue.index)
                .set(
                        Field.LINK,
                        survey.linkOf(part, op.context(), wqe.queue(), op.peer())
                                .index())
                .set(Field.COUNTER, wqe.counter())
                .option(Option.RELAXED, op.isRelaxed())
                .option(Option.AFTER_EARLIER, !put && queue.sequenced)
                .option(Option.CHAINED, !foreseen && wqe.chained())
                .option(Option.DEFER, foreseen ? !rings(rules, queue) : wqe.aggregate());
    }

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
        queues.forEach(this::drain);
    }
}
