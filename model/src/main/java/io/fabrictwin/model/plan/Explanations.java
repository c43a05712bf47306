package io.fabrictwin.model.plan;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan's ops, hangs and races in a user's words, the same from every engine. */
public final class Explanations {
    private static final int MOST_STEPS = 12;

    private final Plan plan;

    /** @param detail what it has so far, such as "it is 0"; may be empty */
    public record Blocked(int rank, Lane lane, long index, String detail) {}

    /** WQEs that were written, but that no doorbell covered. */
    public record Unrung(int rank, int context, long wqes) {}

    /** @param byNic whether the NIC makes the access, for a put or get */
    public record Access(int rank, Lane lane, long index, boolean byNic) {}

    public Explanations(Plan plan) {
        this.plan = plan;
    }

    public static String actor(int rank, Lane lane) {
        return "rank " + rank + " " + lane.name();
    }

    public static String nic(int rank) {
        return "rank " + rank + " NIC";
    }

    public String describe(Lane lane, long index) {
        return describe(opAt(lane, index)) + origin(lane, index);
    }

    /** Where a user wrote the op, to end a sentence: " [line 12, k = 3]". It is empty for a built-in workload. */
    public static String origin(Lane lane, long index) {
        String origin = lane.script().origin(index);
        return origin.isEmpty() ? "" : " [" + origin + "]";
    }

    private static Op opAt(Lane lane, long index) {
        Op op = new Op();
        lane.script().op(index, op);
        return op;
    }

    /** What an op does, to follow its actor: "puts src into rank 1's dst". */
    public String describe(Op op) {
        return switch (op.kind()) {
            case SKIP -> "does nothing";
            case PUT ->
                (op.source().isEmpty()
                                ? "posts "
                                        + (op.signal() == Op.NONE && op.counter() == Op.NONE
                                                ? "an empty put"
                                                : "a put with no payload")
                                        + " to rank " + op.peer()
                                : "puts " + range(op.source(), 1) + " into " + range(op.target(), 1))
                        + extras(op);
            case GET -> "gets " + range(op.source(), 1) + " into " + range(op.target(), 1) + extras(op);
            case FLUSH -> "flushes " + plan.contexts().get(op.context()).name();
            case NOTIFY ->
                (op.isStore() ? "stores " + op.value() + " in " : "adds 1 to ")
                        + plan.flags().get(op.signal()) + " at " + ranks(op.peer(), op.peer() + op.legs() - 1)
                        + (op.isRelaxed() && !op.isTag() ? " (relaxed)" : "");
            case WAIT ->
                "waits for " + plan.flags().get(op.signal()) + (op.legs() > 1 ? " and the next " + (op.legs() - 1) : "")
                        + (op.isExact() ? " to equal " : " to reach ") + Long.toUnsignedString(op.value() & op.mask())
                        + (op.bits() < Long.SIZE ? " in " + op.bits() + " bits" : "")
                        + (op.isRelaxed() ? " (relaxed)" : "");
            case FENCE -> op.isNicFence() ? "fences, and flushes what has reached its NIC" : "fences";
            case READ -> "reads " + range(op.source(), op.legs());
            case WRITE -> "writes " + range(op.target(), op.legs());
            case COPY -> "copies " + range(op.source(), op.legs()) + " into " + range(op.target(), op.legs());
            case REDUCE ->
                "sums " + range(op.source(), op.legs()) + (op.addend().isEmpty() ? "" : " and " + range(op.addend(), 1))
                        + " into " + range(op.target(), 1);
            case COMPUTE -> "computes for " + Time.format((double) op.value());
            case ALLOC ->
                "allocates " + Size.format(op.target().bytes()) + " for "
                        + plan.buffers().get(op.target().buffer()).name();
            case FREE -> "frees " + plan.buffers().get(op.target().buffer()).name();
            case JOIN -> "waits for the rank's other lanes";
            case ROUND -> "ends a round";
            case MILESTONE -> "passes a milestone";
        };
    }

    private String extras(Op op) {
        return (op.signal() == Op.NONE ? "" : ", with " + plan.flags().get(op.signal()))
                + (op.isStore() ? " set to " + op.value() : "")
                + (op.counter() == Op.NONE ? "" : ", with " + plan.flags().get(op.counter()))
                + (op.context() > 0
                        ? ", on " + plan.contexts().get(op.context()).name()
                        : "")
                + (op.isRelaxed() ? ", relaxed" : "")
                + (op.isAggregate() ? ", aggregated" : "");
    }

    private String range(Range range, int legs) {
        if (range.buffer() == Op.NONE) {
            return "nothing";
        }
        Buffer buffer = plan.buffers().get(range.buffer());
        boolean whole = range.offset() == 0 && range.bytes() == buffer.bytes(range.rank());
        String bytes =
                buffer.name() + (whole ? "" : "[" + range.offset() + ".." + (range.offset() + range.extent()) + ")");
        return legs == 1 || range.rankStep() == 0
                ? "rank " + range.rank() + "'s " + bytes
                : bytes + " of " + ranks(range.rank(), range.rank(legs - 1));
    }

    private static String ranks(int first, int last) {
        return first == last ? "rank " + first : "ranks " + first + " to " + last;
    }

    /** @param blocked the lanes that cannot go on, at least one, the most telling first */
    public Finding hang(List<Blocked> blocked, List<Unrung> unrung) {
        List<Finding.Step> steps = new ArrayList<>();
        unrung.stream()
                .limit(MOST_STEPS / 2)
                .forEach(queue -> steps.add(new Finding.Step(
                        nic(queue.rank()), "never sees " + wqes(queue) + ": no doorbell was rung", "", true)));
        blocked.stream()
                .limit(MOST_STEPS - steps.size())
                .forEach(lane -> steps.add(new Finding.Step(actor(lane.rank(), lane.lane()), stuck(lane), "", true)));
        Blocked first = blocked.get(0);
        int others = blocked.size() - 1;
        String summary = actor(first.rank(), first.lane()) + " " + stuck(first)
                + (others == 0
                        ? ""
                        : ", and " + Numbers.grouped(others) + (others == 1 ? " other lane is" : " other lanes are")
                                + " stuck too")
                + unrung.stream()
                        .filter(queue -> queue.rank() != first.rank())
                        .findFirst()
                        .or(() -> unrung.stream().findFirst())
                        .map(queue -> "; rank " + queue.rank() + " never rang for " + wqes(queue))
                        .orElse("");
        return new Finding(Status.HANG, summary, steps);
    }

    private String stuck(Blocked lane) {
        return describe(opAt(lane.lane(), lane.index())) + " for ever"
                + (lane.detail().isEmpty() ? "" : " (" + lane.detail() + ")") + origin(lane.lane(), lane.index());
    }

    private String wqes(Unrung queue) {
        return queue.wqes()
                + (queue.wqes() == 1 ? " WQE on " : " WQEs on ")
                + plan.contexts().get(queue.context()).name();
    }

    /** Two accesses that collide in a buffer of rank {@code owner}; either may be a free. */
    public Finding race(Access first, Access second, int owner, int buffer) {
        List<Finding.Step> steps = Stream.of(first, second)
                .map(access -> new Finding.Step(
                        access.byNic() ? nic(access.rank()) : actor(access.rank(), access.lane()),
                        describe(access.lane(), access.index()),
                        "",
                        true))
                .toList();
        String summary = "two accesses collide in rank " + owner + "'s "
                + plan.buffers().get(buffer).name() + ": "
                + steps.stream()
                        .map(step -> step.actor() + " " + step.action())
                        .collect(Collectors.joining(", while "));
        if (holdsSource(first, owner, buffer) || holdsSource(second, owner, buffer)) {
            summary += "; the put has not completed, so its source is still in use:"
                    + " first wait for a counter on it, or flush after its doorbell";
        }
        return new Finding(Status.RACE, summary, steps);
    }

    /** Whether it is a put that uses the buffer only as its source, and keeps that until it completes. */
    private static boolean holdsSource(Access access, int owner, int buffer) {
        Op op = opAt(access.lane(), access.index());
        Predicate<Range> inBuffer = range -> range.rank() == owner && range.buffer() == buffer;
        return op.kind() == OpKind.PUT && inBuffer.test(op.source()) && !inBuffer.test(op.target());
    }
}
