package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.program.Connections.SendQueue;
import io.fabrictwin.hardware.program.Contents.History;
import io.fabrictwin.hardware.program.Instruction.Kind;
import io.fabrictwin.hardware.program.Instruction.Option;
import io.fabrictwin.hardware.program.Patterns.Phased;
import io.fabrictwin.hardware.program.Patterns.Seeded;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Buffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One rank's twin::Program of nic/program.h, while it is being written. */
final class RankProgram {
    private final Survey survey;
    private final Survey.Part part;
    private final Patterns patterns;
    private final Budget budget;
    private final List<Code> lanes;
    /** The rank's own numbers for the patterns that it uses. */
    private final Map<Integer, Integer> patternNumbers = new LinkedHashMap<>();
    /** The size of each buffer that has been allocated or freed, as it now is. */
    private final Map<Integer, Long> liveBytes = new HashMap<>();

    private final Set<Integer> freed = new HashSet<>();

    RankProgram(Survey survey, Survey.Part part, Patterns patterns, Budget budget) {
        this.survey = survey;
        this.part = part;
        this.patterns = patterns;
        this.budget = budget;
        lanes = part.lanes().stream().map(lane -> new Code(budget)).toList();
    }

    Code lane(int number) {
        return lanes.get(number);
    }

    Instruction fill(Extent target, Phased content) {
        return withPattern(Kind.FILL, content).target(target);
    }

    Instruction check(Extent source, Phased content) {
        return withPattern(Kind.CHECK, content).source(source);
    }

    /** What the audit writes over a freed buffer, so that any later use shows. */
    Phased spoilt() {
        return new Phased(patterns.seeded(new Seeded(Op.NONE, Op.NONE, Op.NONE, 0)), 0);
    }

    /** Gives a buffer a new size, which is 0 once it is freed. */
    Instruction account(int index, long bytes) {
        Buffer buffer = survey.plan().buffers().get(index);
        long before = liveBytes.getOrDefault(index, buffer.dynamic() ? 0 : buffer.bytes(part.rank()));
        liveBytes.put(index, bytes);
        return new Instruction(Kind.ACCOUNT).value(buffer.memory() == Memory.GPU ? bytes - before : 0);
    }

    /** The buffers that are freed and not allocated again. */
    Set<Integer> freed() {
        return freed;
    }

    private Instruction withPattern(Kind kind, Phased content) {
        int number = content.pattern() == Patterns.UNKNOWN
                ? Op.NONE
                : patternNumbers.computeIfAbsent(content.pattern(), key -> patternNumbers.size());
        return new Instruction(kind).index(number).offset(content.phase());
    }

    /** @param foretold whether {@code contents} is what a whole run leaves */
    long[] finish(Contents contents, boolean foretold) {
        Code prepare = new Code(budget);
        Code verify = new Code(budget);
        Code restore = new Code(budget);
        part.layout().buffers().forEach((buffer, whole) -> {
            Instruction first = fill(whole, contents.firstContent(part.rank(), buffer));
            prepare.add(first);
            boolean changed =
                    freed.contains(buffer) || verifyBuffer(contents, whole, foretold ? verify : new Code(budget));
            if (freed.contains(buffer)) {
                verify.add(check(whole, spoilt()).option(Option.AUDIT_ONLY, true));
            }
            if (changed) {
                restore.add(first);
            }
        });
        Code barrier = barrier();

        int flags = survey.plan().flags().size();
        Request out = new Request()
                .word(part.rank())
                .word(part.layout().hostBytes())
                .word(part.layout().gpuBytes())
                .flag(part.sharesMemory());
        out.word(flags)
                .word(flags + survey.barrier().flags())
                .word(survey.marks().slots())
                .word(lanes.size())
                .flag(survey.defers());
        out.words(part.neighbours().stream().mapToLong(Integer::longValue).toArray());
        part.connections().write(out);
        out.list(patternNumbers.keySet(), pattern -> out.bytes(patterns.period(pattern)));
        Stream.of(prepare, verify, restore, barrier).forEach(code -> out.words(code.toArray()));
        return out.list(lanes, code -> out.words(code.toArray())).toArray();
    }

    /** Checks all that was written in a buffer, and returns whether anything was. */
    private boolean verifyBuffer(Contents contents, Extent whole, Code verify) {
        List<Contents.Span> written = new ArrayList<>();
        contents.read(whole, (extent, span) -> {
            if (span.history() != History.UNTOUCHED) {
                written.add(span.within(extent.first(), extent.end()));
            }
        });
        written.stream()
                .filter(span -> span.content().pattern() != Patterns.UNKNOWN)
                .forEach(span -> verify.add(check(Extent.of(span.first(), span.end() - span.first()), span.content())));
        return !written.isEmpty();
    }

    private Code barrier() {
        Code code = new Code(budget);
        RunBarrier barrier = survey.barrier();
        RunBarrier.Role role = barrier.roleOf(part.rank());
        int first = survey.plan().flags().size();
        if (role.leader() != part.rank()) {
            code.add(notify(role.leader(), first + barrier.arrivalFlag(part.rank())));
            code.add(new Instruction(Kind.WAIT).signal(first + barrier.releaseFlag()));
            return code;
        }
        role.followers()
                .forEach(rank -> code.add(new Instruction(Kind.WAIT).signal(first + barrier.arrivalFlag(rank))));
        int flag = first;
        for (int peer : role.peers()) {
            SendQueue queue = part.connections().queue(Connections.BARRIER, peer, 1, 0);
            int link = survey.linkOf(part, Connections.BARRIER, peer, peer).index();
            code.add(new Instruction(Kind.PUT).index(queue.index).link(link).signal(flag));
            code.add(new Instruction(Kind.WAIT).signal(flag++));
        }
        part.connections()
                .queuesOf(Connections.BARRIER)
                .forEach(queue -> code.add(new Instruction(Kind.DRAIN).index(queue.index)));
        role.followers().forEach(rank -> code.add(notify(rank, first + barrier.releaseFlag())));
        return code;
    }

    private static Instruction notify(int rank, int flag) {
        return new Instruction(Kind.NOTIFY)
                .target(Extent.of(Extent.place(rank, Extent.CONTROL, 0), 0))
                .signal(flag)
                .value(1);
    }
}
