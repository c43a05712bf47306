package io.fabrictwin.model.workload.step;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Megatron's order of forward and backward passes on each stage, 1F1B or interleaved, with the sends between them.
 *
 * <p>Sends and receives run on a stream of their own, in the order in which compute alone would make them ready. Both ends
 * of each then take it at the same place in one order, so no stage can wait for another in a circle.
 */
final class PipelineSchedule {
    /** What a stage's host issues next. */
    sealed interface StageItem {}

    /** @param chunk in the model's order */
    record Pass(int chunk, int microBatch, boolean forward) implements StageItem {}

    /**
     * Sends and a receive that go in one group.
     *
     * @param sent the pass whose result leaves, if any
     * @param awaited the passes of this stage whose inputs arrive
     */
    record Handoff(Optional<Pass> sent, List<Pass> awaited) implements StageItem {}

    private final int stages;
    private final int chunks;
    private final List<List<Pass>> orders = new ArrayList<>();
    private final Map<Pass, Long> ends = new HashMap<>();
    private final ToLongFunction<Pass> duration;

    /** @param duration an estimate, which decides only the order of the sends */
    PipelineSchedule(StepShape shape, ToLongFunction<Pass> duration) {
        stages = shape.layout().stages();
        chunks = shape.layout().pipeline().chunks().size();
        this.duration = pass -> Math.max(1, duration.applyAsLong(pass));
        IntStream.range(0, stages).forEach(stage -> orders.add(order(stage, shape)));
        play();
    }

    private List<Pass> order(int stage, StepShape shape) {
        int each = chunks / stages;
        int total = shape.microBatches() * each;
        int later = stages - stage - 1;
        int warmUp = shape.trains() ? Math.min(total, each == 1 ? later : 2 * later + (each - 1) * stages) : total;
        List<Pass> order = new ArrayList<>();
        for (int turn = 0; turn < total + (shape.trains() ? warmUp : 0); turn++) {
            if (turn < total) {
                order.add(nth(stage, turn, true));
            }
            if (turn >= warmUp) {
                order.add(nth(stage, turn - warmUp, false));
            }
        }
        return order;
    }

    /** A stage takes as many micro-batches as there are stages through one of its chunks, and then through the next. */
    private Pass nth(int stage, int turn, boolean forward) {
        int each = chunks / stages;
        int local = turn / stages % each;
        return new Pass(
                (forward ? local : each - 1 - local) * stages + stage, turn / chunks * stages + turn % stages, forward);
    }

    private void play() {
        int[] next = new int[stages];
        long[] free = new long[stages];
        boolean moved = true;
        while (moved) {
            moved = false;
            for (int stage = 0; stage < stages; stage++) {
                for (; next[stage] < orders.get(stage).size(); next[stage]++) {
                    Pass pass = orders.get(stage).get(next[stage]);
                    Optional<Pass> producer = neighbour(pass, -1);
                    if (producer.isPresent() && !ends.containsKey(producer.get())) {
                        break;
                    }
                    free[stage] =
                            Math.max(free[stage], producer.map(this::end).orElse(0L)) + duration.applyAsLong(pass);
                    ends.put(pass, free[stage]);
                    moved = true;
                }
            }
        }
        assert ends.size() == stages * orders.get(0).size() : "every pass gets its input";
    }

    private long end(Pass pass) {
        return Objects.requireNonNull(ends.get(pass));
    }

    /** The pass on another stage that comes so many after this one. */
    private Optional<Pass> neighbour(Pass pass, int after) {
        int chunk = pass.chunk + (pass.forward ? after : -after);
        return chunk < 0 || chunk >= chunks
                ? Optional.empty()
                : Optional.of(new Pass(chunk, pass.microBatch, pass.forward));
    }

    List<Pass> passes(int stage) {
        return orders.get(stage);
    }

    List<StageItem> items(int stage) {
        Map<Long, Pass> sends = new HashMap<>();
        NavigableMap<Long, List<Pass>> handoffs = new TreeMap<>();
        for (Pass pass : orders.get(stage)) {
            neighbour(pass, -1).ifPresent(producer -> handoffs.computeIfAbsent(end(producer), any -> new ArrayList<>())
                    .add(pass));
            if (neighbour(pass, 1).isPresent()) {
                sends.put(end(pass), pass);
                handoffs.computeIfAbsent(end(pass), any -> new ArrayList<>());
            }
        }
        List<StageItem> items = new ArrayList<>();
        LongConsumer handOffUntil = time -> {
            Map<Long, List<Pass>> due = handoffs.headMap(time, true);
            due.forEach((at, awaited) -> items.add(new Handoff(Optional.ofNullable(sends.get(at)), awaited)));
            due.clear();
        };
        for (Pass pass : orders.get(stage)) {
            handOffUntil.accept(end(pass) - duration.applyAsLong(pass));
            items.add(pass);
        }
        handOffUntil.accept(Long.MAX_VALUE);
        return items;
    }
}
