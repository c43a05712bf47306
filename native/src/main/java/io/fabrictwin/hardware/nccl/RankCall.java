package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.program.Structs.HostStep;
import io.fabrictwin.hardware.program.Structs.StepKind;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One rank's part in a call, from the collective's definition: what it passes to the library, and what it must get back.
 * Addresses are offsets in the rank's allocation, and members are indices in its group.
 *
 * @param comm the communicator's place among the rank's
 */
record RankCall(StreamOp.Issued issued, int rank, int stream, int comm) {
    /** So many bytes that go to a member or come from one, at an offset of this rank's input or output. */
    private record Part(int member, long offset, long bytes) {}

    private LibraryCall call() {
        return issued.call();
    }

    private int members() {
        return call().groups().size();
    }

    private int own() {
        return call().groups().indexOf(rank);
    }

    private boolean sums() {
        return switch (call().op()) {
            case ALL_REDUCE, REDUCE_SCATTER, REDUCE -> true;
            default -> false;
        };
    }

    private long share() {
        return call().op().isDivided() ? call().bytes() / members() : call().bytes();
    }

    long inputBytes() {
        return switch (call().op()) {
            case ALL_GATHER -> share();
            case BROADCAST -> own() == call().root() ? call().bytes() : 0;
            case ALL_TO_ALL, SEND_RECV -> sent().stream().mapToLong(Part::bytes).sum();
            default -> call().bytes();
        };
    }

    long outputBytes() {
        return received().stream().mapToLong(Part::bytes).sum();
    }

    private List<Part> sent() {
        if (call().op() == CollectiveOp.ALL_TO_ALL) {
            return packed(true);
        }
        return issued.input().isNone() ? List.of() : whole(own() + call().root());
    }

    /** Of a sum, the member is meaningless. */
    private List<Part> received() {
        return switch (call().op()) {
            case ALL_GATHER, ALL_TO_ALL -> packed(false);
            case SEND_RECV -> issued.output().isNone() ? List.of() : whole(own() - call().root());
            case REDUCE -> own() == call().root() ? whole(0) : List.of();
            default -> whole(call().root());
        };
    }

    private List<Part> whole(int member) {
        return List.of(new Part(Math.floorMod(member, members()), 0, share()));
    }

    private List<Part> packed(boolean outgoing) {
        List<Part> parts = new ArrayList<>();
        long offset = 0;
        for (int member = 0; member < members(); member++) {
            long bytes = outgoing ? between(own(), member) : between(member, own());
            if (bytes > 0) {
                parts.add(new Part(member, offset, bytes));
            }
            offset += bytes;
        }
        return parts;
    }

    private long between(int from, int to) {
        int group = call().groups().groupOf(rank);
        return call().counts()
                .map(counts -> counts.bytes(
                        call().groups().rank(group, from), call().groups().rank(group, to)))
                .orElse(share());
    }

    /** Where a part that this rank receives starts in its sender's input. */
    private long origin(Part part) {
        return switch (call().op()) {
            case REDUCE_SCATTER -> own() * share();
            case ALL_TO_ALL ->
                call().counts().isEmpty()
                        ? own() * share()
                        : IntStream.range(0, own())
                                .mapToLong(earlier -> between(part.member(), earlier))
                                .sum();
            default -> 0;
        };
    }

    private HostStep step(StepKind kind, long peer, long bytes, long input, long output) {
        int seed = call().groups().rank(call().groups().groupOf(rank), 0);
        return new HostStep(
                kind, stream, comm, call().dtype(), peer, bytes, input, output, sums() ? members() : 0, seed);
    }

    /** Writes known inputs, and spoils the output so that a call that does nothing shows. */
    List<HostStep> prepare(long input, long output) {
        return Stream.of(
                        step(StepKind.STEP_FILL, own(), inputBytes(), 0, input),
                        step(StepKind.STEP_SPOIL, 0, outputBytes(), 0, output))
                .filter(step -> step.bytes() > 0)
                .toList();
    }

    /** Sends and receives must be issued inside a group. */
    List<HostStep> issue(long input, long output) {
        if (call().op().isPointToPoint()) {
            return Stream.concat(
                            sent().stream()
                                    .map(to ->
                                            step(StepKind.STEP_SEND, to.member(), to.bytes(), input + to.offset(), 0)),
                            received().stream()
                                    .map(from -> step(
                                            StepKind.STEP_RECV,
                                            from.member(),
                                            from.bytes(),
                                            0,
                                            output + from.offset())))
                    .toList();
        }
        StepKind kind =
                switch (call().op()) {
                    case ALL_GATHER -> StepKind.STEP_ALL_GATHER;
                    case REDUCE_SCATTER -> StepKind.STEP_REDUCE_SCATTER;
                    case BROADCAST -> StepKind.STEP_BROADCAST;
                    case REDUCE -> StepKind.STEP_REDUCE;
                    default -> StepKind.STEP_ALL_REDUCE;
                };
        return List.of(step(kind, call().root(), share(), input, output));
    }

    List<HostStep> checks(long output) {
        return received().stream()
                .map(part -> step(
                        StepKind.STEP_CHECK,
                        sums() ? Op.NONE : part.member(),
                        part.bytes(),
                        origin(part),
                        output + part.offset()))
                .toList();
    }

    @Override
    public String toString() {
        return call().op() + " of " + Size.format(call().bytes()) + " on " + call().communicator();
    }
}
