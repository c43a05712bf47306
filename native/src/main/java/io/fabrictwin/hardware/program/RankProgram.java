package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.program.Connections.SendQueue;
import io.fabrictwin.hardware.program.Contents.History;
import io.fabrictwin.hardware.program.Instruction.Field;
import io.fabrictwin.hardware.program.Instruction.Kind;
import io.fabrictwin.hardware.program.Instruction.Option;
import io.fabrictwin.hardware.program.Patterns.Phased;
import io.fabrictwin.hardware.program.Patterns.Seeded;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Buffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One rank's twin::Program of program/program.h, while it is being written. */
final class RankProgram {
    private final Survey survey;
    private final Survey.Part part;
    private final Patterns patterns;
    private final Budget budget;
    private final List<InstructionList> lanes;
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
        lanes = part.lanes().stream().map(lane -> new InstructionList(budget)).toList();
    }

    InstructionList lane(int number) {
        return lanes.get(number);
    }

    Instruction fill(Extent target, Phased content) {
        return withPattern(Kind.FILL, content).target(target, 0).bytes(target.bytes());
    }

    /** @param dtype in whose elements it counts, unless the pattern has its own or the bytes make no whole ones */
    Instruction check(Extent source, Phased content, Dtype dtype) {
        Patterns.Tolerance tolerance = patterns.toleranceOf(content).orElse(new Patterns.Tolerance(dtype, 0));
        boolean whole = (source.rowBytes() | (tolerance.ulps() > 0 ? content.phase() : 0))
                        % tolerance.dtype().bytes()
                == 0;
        return withPattern(Kind.CHECK, whole || tolerance.ulps() == 0 ? content : Phased.UNKNOWN)
                .source(source, 0)
                .bytes(source.bytes())
                .elements(whole ? tolerance.dtype() : Dtype.FP8, Epilogue.NONE)
                .value(tolerance.ulps());
    }

    /** What the audit writes over a freed buffer, so that any later use shows. */
    Phased spoilt() {
        return new Phased(patterns.seeded(new Seeded(Op.NONE, Op.NONE, Op.NONE, 0)), 0);
    }

    /** Gives a buffer a new size, which is 0 once it is freed. */
    void resize(int index, long bytes) {
        Buffer buffer = survey.plan().buffers().get(index);
        long before = liveBytes.getOrDefault(index, buffer.dynamic() ? 0 : buffer.bytes(part.rank()));
        liveBytes.put(index, bytes);
        part.allocate(buffer.memory() == Memory.GPU ? bytes - before : 0);
    }

    /** The buffers that are freed and not allocated again. */
    Set<Integer> freed() {
        return freed;
    }

    private Instruction withPattern(Kind kind, Phased content) {
        int number = !content.isKnown()
                ? Op.NONE
                : patternNumbers.computeIfAbsent(content.pattern(), key -> patternNumbers.size());
        return new Instruction(kind).index(number).set(Field.PHASE, content.phase());
    }

    /** @param foretold whether {@code contents} is what a whole run leaves */
    long[] finish(Contents contents, boolean foretold) {
        InstructionList prepare = new InstructionList(budget);
        InstructionList verify = new InstructionList(budget);
        InstructionList restore = new InstructionList(budget);
        part.layout().buffers().forEach((buffer, whole) -> {
            Instruction first = fill(whole, contents.firstContent(part.rank(), buffer));
            prepare.add(first);
            boolean changed = freed.contains(buffer)
                    || verifyBuffer(contents, whole, foretold ? verify : new InstructionList(budget));
            if (freed.contains(buffer)) {
                verify.add(check(whole, spoilt(), Dtype.FP8).option(Option.AUDIT_ONLY, true));
            }
            if (changed) {
                restore.add(first);
            }
        });
        Request out = new Request().words(Structs.words(Stream.of(head())));
        out.words(part.neighbours().stream().mapToLong(Integer::longValue).toArray());
        part.connections().write(out);
        out.list(patternNumbers.keySet(), pattern -> out.bytes(patterns.period(pattern)));
        InstructionList barrier = new InstructionList(budget);
        survey.barrier().ifPresent(ranks -> ranks.write(survey, part, barrier));
        Stream.of(prepare, verify, restore, release(), barrier).forEach(code -> out.words(code.toArray()));
        out.words(IntStream.range(0, lanes.size())
                .mapToLong(lane -> part.teamOf(lane).nextSetBit(0))
                .toArray());
        lanes.forEach(code -> out.words(code.toArray()));
        return out.toArray();
    }

    private Structs.ProgramHead head() {
        FlagLayout flags = survey.flags();
        return new Structs.ProgramHead(
                part.rank(),
                part.layout().hostBytes(),
                part.layout().gpuBytes(),
                part.sharesMemory(),
                part.sharesSignals(),
                flags.planFlags(),
                flags.flags(),
                survey.marks().slots(),
                survey.defers(),
                survey.target().inKernels(),
                flags.hasNicWordsOnGpu(),
                survey.target().kernel() == RunTarget.Kernel.SPECIALISED);
    }

    /** Rings for the WQEs that a run left unrung, and waits for them. */
    private InstructionList release() {
        InstructionList code = new InstructionList(budget);
        for (SendQueue queue : part.connections().queues()) {
            if (survey.defers() && queue.context != Connections.BARRIER) {
                code.add(new Instruction(Kind.RING).index(queue.index));
                code.add(new Instruction(Kind.DRAIN).index(queue.index));
            }
        }
        return code;
    }

    /** Checks all that was written in a buffer, and returns whether anything was. */
    private boolean verifyBuffer(Contents contents, Extent whole, InstructionList verify) {
        List<Contents.Span> written = new ArrayList<>();
        contents.read(whole, (extent, span) -> {
            if (span.history() != History.UNTOUCHED) {
                written.add(span.within(extent.first(), extent.end()));
            }
        });
        written.stream()
                .filter(span -> span.content().isKnown())
                .forEach(span -> verify.add(
                        check(Extent.of(span.first(), span.end() - span.first()), span.content(), Dtype.FP8)));
        return !written.isEmpty();
    }
}
