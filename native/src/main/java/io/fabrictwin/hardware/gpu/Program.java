package io.fabrictwin.hardware.gpu;

import io.fabrictwin.model.ops.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan's first rounds as kernels: a queue of them for each stream of each rank, and a block for each lane. */
record Program(Layout layout, List<Queue> queues) {
    /** Launching every rank's graph can take the driver this long. */
    private static final Duration GATE_PATIENCE = Duration.ofSeconds(10);

    /** @param lane null in the gate */
    record Block(@Nullable LaneCode lane, List<Instruction> instructions) {}

    record Kernel(List<Block> blocks) {
        Stream<Instruction> instructions() {
            return blocks.stream().flatMap(block -> block.instructions().stream());
        }

        int usefulThreads() {
            return instructions().mapToInt(Instruction::usefulThreads).max().orElse(1);
        }

        Kernel keeping(Predicate<Instruction> wanted) {
            return new Kernel(blocks.stream()
                    .map(block -> new Block(
                            block.lane(),
                            block.instructions().stream().filter(wanted).toList()))
                    .filter(block -> !block.instructions().isEmpty())
                    .toList());
        }

        int length() {
            return blocks.stream()
                    .mapToInt(block -> block.instructions().size())
                    .max()
                    .orElse(0);
        }
    }

    /**
     * @param gateReport set if the queues did not all start
     * @param start the stamp of the moment when they had
     */
    record Queue(int rank, List<LaneCode> lanes, List<Kernel> kernels, Place gateReport, Place start) {}

    private record Owner(int rank, int job) {}

    /** @param logs whether every result is copied into the log, which costs time */
    static Program of(Survey survey, int rounds, boolean logs) {
        Layout layout = new Layout(survey.plan(), survey.ranks());
        Map<Owner, List<LaneCode>> streams = new LinkedHashMap<>();
        for (int rank = 0; rank < survey.ranks(); rank++) {
            for (Lane lane : survey.plan().lanes(rank)) {
                streams.computeIfAbsent(new Owner(rank, lane.job()), owner -> new ArrayList<>())
                        .add(new LaneCode(survey, layout, rounds, logs, rank, lane));
            }
        }
        // A rank without lanes may still own memory, which some queue must fill.
        for (int rank = 0; rank < survey.ranks(); rank++) {
            if (survey.plan().lanes(rank).isEmpty()) {
                streams.put(new Owner(rank, 0), List.of());
            }
        }
        List<Queue> queues = new ArrayList<>();
        BitSet filled = new BitSet();
        streams.forEach((owner, lanes) -> {
            Queue queue = new Queue(
                    owner.rank(), lanes, new ArrayList<>(), layout.word(owner.rank()), layout.word(owner.rank()));
            queue.kernels().add(gate(survey, layout, queue, streams.size(), !filled.get(owner.rank())));
            queue.kernels()
                    .addAll(kernels(lanes)
                            .flatMap(kernel -> asTimed(owner.rank(), kernel))
                            .toList());
            filled.set(owner.rank());
            queues.add(queue);
        });
        return new Program(layout, queues);
    }

    /** Fills the rank's buffers, then holds its queue until every other has started. */
    private static Kernel gate(Survey survey, Layout layout, Queue queue, int queues, boolean fills) {
        int seed = Patterns.seed(survey.plan().noise().seed(), queue.start(), 0);
        return new Kernel(List.of(new Block(
                null,
                List.of(
                        Instruction.write(Place.at(queue.rank(), 0), fills ? layout.logStart() : 0, seed),
                        Instruction.notify(
                                layout.ranks(), new Place(0, 1, Layout.GATE_WORD, 0), Instruction.RELEASE, 1),
                        Instruction.await(
                                1,
                                Place.at(queue.rank(), Layout.GATE_WORD),
                                0,
                                queues,
                                queue.gateReport(),
                                GATE_PATIENCE,
                                0),
                        Instruction.stamp(queue.start())))));
    }

    private static Stream<Kernel> kernels(List<LaneCode> lanes) {
        int parts = lanes.stream().mapToInt(lane -> lane.parts().size()).max().orElse(0);
        return IntStream.range(0, parts)
                .mapToObj(part -> new Kernel(lanes.stream()
                        .filter(lane -> part < lane.parts().size()
                                && !lane.parts().get(part).isEmpty())
                        .map(lane -> new Block(lane, lane.parts().get(part)))
                        .toList()))
                .filter(kernel -> !kernel.blocks().isEmpty());
    }

    /** A straight kernel logs nothing. So that what is timed is also checked, a kernel after it logs its results. */
    private static Stream<Kernel> asTimed(int rank, Kernel kernel) {
        Kernel logs = kernel.keeping(Instruction::isLog);
        Kernel work = kernel.keeping(each -> !each.isLog());
        boolean splits = !logs.blocks().isEmpty()
                && logs.instructions().allMatch(log -> log.has(Instruction.LASTING))
                && Straight.of(rank, work).isPresent();
        return splits ? Stream.of(work, logs) : Stream.of(kernel);
    }

    Stream<LaneCode> lanes() {
        return queues.stream().flatMap(queue -> queue.lanes().stream());
    }
}
