package io.fabrictwin.hardware.gpu;

import io.fabrictwin.model.HostException;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what one replay left in the ranks' control memory: its rounds' times, or the waits that gave up. */
final class Replay {
    private final Program program;
    private final long[][] control;

    Replay(Program program, long[][] control) {
        this.program = program;
        this.control = control;
        if (program.queues().stream().anyMatch(queue -> word(queue.gateReport()) != 0)) {
            throw new HostException(
                    "the ranks' kernels did not all run at once; use GPUs that nothing else is using, or fewer ranks");
        }
    }

    private long word(Place place) {
        return control[place.rank()][place.offset()];
    }

    Optional<Finding> hang(Plan plan) {
        List<Explanations.Blocked> blocked =
                program.queues().stream().flatMap(queue -> blocked(plan, queue)).toList();
        return blocked.isEmpty() ? Optional.empty() : Optional.of(new Explanations(plan).hang(blocked, List.of()));
    }

    /** The lanes of a queue's first stuck kernel. Later kernels ran only because that one gave up. */
    private Stream<Explanations.Blocked> blocked(Plan plan, Program.Queue queue) {
        if (control[queue.rank()][Layout.ABORT_WORD] == 0) {
            return Stream.empty();
        }
        return queue.kernels().stream()
                .map(kernel -> kernel.blocks().stream()
                        .flatMap(block -> blocked(plan, block).stream())
                        .toList())
                .filter(lanes -> !lanes.isEmpty())
                .findFirst()
                .orElse(List.of())
                .stream();
    }

    private Optional<Explanations.Blocked> blocked(Plan plan, Program.Block block) {
        LaneCode lane = block.lane();
        if (lane == null) {
            return Optional.empty();
        }
        long report = word(lane.report());
        long index = report / Instruction.MAX_LEGS - 1;
        return block.instructions().stream()
                .filter(wait -> wait.opcode() == Instruction.Opcode.WAIT && wait.tag() == index)
                .findFirst()
                .map(wait -> {
                    int flag = wait.source().offset((int) (report % Instruction.MAX_LEGS));
                    return new Explanations.Blocked(
                            lane.rank(),
                            lane.lane(),
                            index,
                            plan.flags().get(flag - Layout.flag(0)) + " ended at " + control[lane.rank()][flag]);
                });
    }

    /** A job's rounds in nanoseconds. GPUs do not share a clock, so each times its own ranks and the slowest counts. */
    long[] roundNanos(int job, int gpus) {
        List<LaneCode> all =
                program.lanes().filter(lane -> lane.lane().job() == job).toList();
        boolean marked = all.stream().anyMatch(LaneCode::marksRounds);
        List<LaneCode> lanes =
                all.stream().filter(lane -> lane.marksRounds() == marked).toList();
        long[] nanos = new long
                [lanes.stream().mapToInt(lane -> lane.roundEnds().size()).max().orElse(1)];
        for (int next = 0; next < gpus; next++) {
            int gpu = next;
            long start = program.queues().stream()
                    .filter(queue -> queue.rank() % gpus == gpu)
                    .mapToLong(queue -> word(queue.start()))
                    .max()
                    .orElseThrow();
            for (int round = 0; round < nanos.length; round++) {
                long end = start;
                for (LaneCode lane : lanes) {
                    if (lane.rank() % gpus == gpu && round < lane.roundEnds().size()) {
                        end = Math.max(end, word(lane.roundEnds().get(round)));
                    }
                }
                nanos[round] = Math.max(nanos[round], end - start);
                start = end;
            }
        }
        return nanos;
    }
}
