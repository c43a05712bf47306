package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;
import java.util.stream.LongStream;

/** The program around the collective: where it puts each call's input, how it calls, and how it closes. */
final class Caller {
    private enum Reuse {
        ALLOCATOR,
        IN_PLACE,
        READ_ONLY
    }

    private enum Inputs {
        REGISTERED,
        STAGED
    }

    private enum Close {
        BARRIER,
        NO_BARRIER
    }

    /** The fewest rounds in which a held input's address comes round again. */
    private static final int DEFAULT_ROUNDS = 3;

    private static final Key<Reuse> REUSE = Key.of(
            "workload.input_reuse",
            Types.choice(Reuse.class),
            "allocator",
            "Whether each input comes from a caching allocator, is rewritten in place, or is never written.");
    private static final Key<Inputs> INPUTS = Key.of(
            "workload.inputs",
            Types.choice(Inputs.class),
            "registered",
            "Whether peers read the input itself, or its copy in the one staging buffer.");
    private static final Key<Integer> GRAPH_CALLS = Key.of(
            "workload.graph_calls",
            Types.integer(0, 1000),
            "0",
            "Calls in the graph that each round replays; 0 means one eager call.");
    private static final Key<Close> CLOSE = Key.of(
            "workload.close",
            Types.choice(Close.class),
            "barrier",
            "Whether the ranks meet before they free their inputs.");
    static final List<Key<?>> KEYS = List.of(REUSE, INPUTS, GRAPH_CALLS, CLOSE);

    private final Reuse reuse;
    private final boolean stages;
    private final boolean closesBehindBarrier;
    private final int rounds;
    private final int callsPerRound;
    private final CachingAllocator allocator = new CachingAllocator();
    private final byte[] segmentByCall;

    /** @param holds whether the communicator keeps each input until the next call is queued */
    Caller(Settings settings, boolean holds) {
        reuse = settings.get(REUSE);
        stages = settings.get(INPUTS) == Inputs.STAGED;
        closesBehindBarrier = settings.get(CLOSE) == Close.BARRIER;
        rounds = settings.find(WorkloadKeys.ROUNDS).orElse(DEFAULT_ROUNDS);
        int captured = settings.get(GRAPH_CALLS);
        callsPerRound = Math.max(1, captured);
        // A replay runs no host code, so only the captured calls ever reach the allocator.
        segmentByCall = allocate(reuse != Reuse.ALLOCATOR ? 1 : captured > 0 ? captured : rounds, holds);
    }

    private byte[] allocate(int calls, boolean holds) {
        byte[] segments = new byte[calls];
        for (int call = 0; call < calls; call++) {
            segments[call] = (byte) allocator.allocate();
            int released = holds ? call - 1 : call;
            if (released >= 0) {
                allocator.free(segments[released]);
            }
        }
        return segments;
    }

    /** Which of the allocator's segments holds a call's input. */
    int segment(long call) {
        return segmentByCall[(int) (call % segmentByCall.length)];
    }

    int segments() {
        return allocator.segments();
    }

    /** How many calls write their input where the call before had its own. */
    long reusedInputs() {
        long period = segmentByCall.length;
        return !writesInputs()
                ? 0
                : LongStream.rangeClosed(1, Math.min(period, calls() - 1))
                        .filter(call -> segment(call) == segment(call - 1))
                        .map(call -> (calls() - 1 - call) / period + 1)
                        .sum();
    }

    boolean writesInputs() {
        return reuse != Reuse.READ_ONLY;
    }

    boolean stages() {
        return stages;
    }

    boolean closesBehindBarrier() {
        return closesBehindBarrier;
    }

    int callsPerRound() {
        return callsPerRound;
    }

    long calls() {
        return (long) rounds * callsPerRound;
    }

    int rounds() {
        return rounds;
    }
}
