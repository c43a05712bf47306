package io.fabrictwin.hardware.program;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.IntFunction;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/**
 * Lowers a plan to every rank's program, for a host thread or for kernels, by walking it in one order that it allows.
 *
 * <p>A plan without races leaves the same bytes in every order, so this walk is the reference for the hardware's. It is
 * lenient: every transfer lands at once, rung or not. Whether the plan hangs is then left for the devices to show.
 */
public final class PlanLowering {
    private final Contents contents;
    private final Map<Integer, RankProgram> programs = new LinkedHashMap<>();
    private final List<Walker> walkers = new ArrayList<>();
    private final PriorityQueue<Walker> ready = new PriorityQueue<>(
            Comparator.<Walker>comparingDouble(walker -> walker.clock).thenComparingInt(walker -> walker.order));
    private final Map<GateKey, Gate> gates = new HashMap<>();
    private final Op op = new Op();
    private boolean stuck;

    /** A flag of a rank, or, below 0, the join of a team of its lanes. */
    private record GateKey(int rank, int flag) {}

    private static final class Gate {
        final List<Walker> waiting = new ArrayList<>();
        long value;
    }

    private static final class Walker {
        final int order;
        final int rank;
        final Script script;
        final LaneLowering writer;
        long next;
        /** Keeps lanes in step, so that a racy plan's reference is the order that its author meant. */
        double clock;

        long joins;
        boolean joining;

        Walker(int order, int rank, Script script, LaneLowering writer) {
            this.order = order;
            this.rank = rank;
            this.script = script;
            this.writer = writer;
        }
    }

    private PlanLowering(Survey survey) {
        Budget budget = new Budget();
        Patterns patterns = new Patterns(survey.plan().noise().seed(), budget);
        contents = new Contents(patterns, budget);
        for (Survey.Part part : survey.parts()) {
            part.layout().buffers().forEach((buffer, whole) -> contents.create(part.rank(), buffer, whole));
            RankProgram program = new RankProgram(survey, part, patterns, budget);
            programs.put(part.rank(), program);
            for (int lane = 0; lane < part.lanes().size(); lane++) {
                walkers.add(new Walker(
                        walkers.size(),
                        part.rank(),
                        part.lanes().get(lane).script().cursor(),
                        new LaneLowering(survey, part, lane, program, contents)));
            }
        }
    }

    /** Gives a function from a rank to its program's words. A survey can be lowered once. */
    public static IntFunction<long[]> lower(Survey survey) {
        PlanLowering lowering = new PlanLowering(survey);
        lowering.walk();
        return rank ->
                Objects.requireNonNull(lowering.programs.remove(rank)).finish(lowering.contents, !lowering.stuck);
    }

    /** What every rank's buffers hold after a run. */
    static Contents finalContents(Survey survey) {
        PlanLowering lowering = new PlanLowering(survey);
        lowering.walk();
        return lowering.contents;
    }

    private void walk() {
        ready.addAll(walkers);
        drain();
        walkers.stream().filter(walker -> walker.next < walker.script.size()).forEach(ready::add);
        if (!ready.isEmpty()) {
            stuck = true;
            gates.values().forEach(gate -> gate.waiting.clear());
            ready.forEach(walker -> walker.writer.stopForetelling());
            drain();
        }
        walkers.forEach(walker -> walker.writer.finish());
    }

    private void drain() {
        for (Walker walker = ready.poll(); walker != null; walker = ready.poll()) {
            if (walker.next == walker.script.size()) {
                continue;
            }
            walker.script.op(walker.next, op);
            if (stuck || mayPass(walker)) {
                walker.writer.write(walker.next++, op);
                walker.clock += op.kind() == OpKind.COMPUTE && !op.isOverhead() ? op.value() : Time.NS;
                announce(walker);
                ready.add(walker);
            }
        }
    }

    /** If not, the walker is left waiting at a gate. */
    private boolean mayPass(Walker walker) {
        if (op.kind() == OpKind.WAIT) {
            return IntStream.range(0, op.legs())
                    .allMatch(leg -> passes(walker, gate(walker.rank, op.signal() + leg), op::passes));
        }
        if (op.kind() != OpKind.JOIN) {
            return true;
        }
        BitSet team = walker.writer.team();
        Gate gate = gate(walker.rank, -1 - team.nextSetBit(0));
        if (!walker.joining) {
            walker.joins++;
            if (++gate.value % team.cardinality() == 0) {
                wake(gate, walker);
            }
        }
        walker.joining = !passes(walker, gate, arrivals -> arrivals >= walker.joins * team.cardinality());
        return !walker.joining;
    }

    private static boolean passes(Walker walker, Gate gate, LongPredicate test) {
        boolean passes = test.test(gate.value);
        if (!passes) {
            gate.waiting.add(walker);
        }
        return passes;
    }

    private void announce(Walker walker) {
        if (op.kind() == OpKind.NOTIFY) {
            for (int leg = 0; leg < op.legs(); leg++) {
                raise(op.peer() + leg, op.signal(), op::raised, walker);
            }
        } else if (op.kind() == OpKind.PUT || op.kind() == OpKind.GET) {
            raise(op.peer(), op.signal(), op::raised, walker);
            raise(walker.rank, op.counter(), count -> count + 1, walker);
        }
    }

    private void raise(int rank, int flag, LongUnaryOperator change, Walker by) {
        if (flag != Op.NONE) {
            Gate gate = gate(rank, flag);
            gate.value = change.applyAsLong(gate.value);
            wake(gate, by);
        }
    }

    private void wake(Gate gate, Walker by) {
        for (Walker walker : gate.waiting) {
            walker.clock = Math.max(walker.clock, by.clock);
            ready.add(walker);
        }
        gate.waiting.clear();
    }

    private Gate gate(int rank, int flag) {
        return gates.computeIfAbsent(new GateKey(rank, flag), key -> new Gate());
    }
}
