package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.GpuEvent;
import io.fabrictwin.model.library.GpuStream;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One rank's streams while its host issues a step. Each stream's calls work in place in a buffer of that stream's own. */
final class RankStreams {
    /** The streams, each with the buffer that its calls use. */
    enum StreamRole {
        COMPUTE("activations"),
        /** Calls that a kernel of the same layer hides. */
        BESIDE("overlap buffers"),
        PIPELINE("pipeline buffers"),
        GATHER("weights"),
        REDUCE("gradients");

        final String buffer;

        StreamRole(String buffer) {
            this.buffer = buffer;
        }
    }

    private final int rank;
    private final List<GpuStream> streams;
    private final int firstBuffer;
    private final boolean overlaps;

    RankStreams(int rank, List<GpuStream> streams, int firstBuffer, boolean overlaps) {
        this.rank = rank;
        this.streams = streams;
        this.firstBuffer = firstBuffer;
        this.overlaps = overlaps;
    }

    /** What a call needs of its stream's buffer. A pipeline's group has a send and two receives at most. */
    static long room(StreamRole role, Call call) {
        CollectiveOp op = call.spec().op();
        return call.spec().bytes() * (role == StreamRole.PIPELINE ? 3 : op.isPointToPoint() ? 2 : 1);
    }

    void compute(double picoseconds) {
        if (picoseconds >= 1) {
            stream(StreamRole.COMPUTE).compute((long) Math.min(picoseconds, (double) Time.MAX));
        }
    }

    void blocking(Call call) {
        issue(StreamRole.COMPUTE, call);
    }

    /** Starts calls once the compute so far has ended. Without overlap, later compute waits for them. */
    GpuEvent start(StreamRole role, List<Call> calls) {
        stream(role).await(stream(StreamRole.COMPUTE).record());
        calls.forEach(call -> issue(role, call));
        GpuEvent done = stream(role).record();
        if (!overlaps) {
            await(done);
        }
        return done;
    }

    void await(GpuEvent event) {
        stream(StreamRole.COMPUTE).await(event);
    }

    /** Compute waits for all that has been put on a stream. */
    void drain(StreamRole role) {
        await(stream(role).record());
    }

    /** A send, of what compute has just made, and some receives, as one group. */
    GpuEvent handOff(Optional<Call> send, List<Call> receives) {
        GpuStream stream = stream(StreamRole.PIPELINE);
        Address buffer = address(StreamRole.PIPELINE);
        List<Call.Half> halves = new ArrayList<>();
        send.ifPresent(call -> {
            stream.await(stream(StreamRole.COMPUTE).record());
            halves.add(call.send(buffer));
        });
        receives.forEach(call ->
                halves.add(call.recv(buffer.plus(halves.size() * call.spec().bytes()))));
        stream.group(halves);
        GpuEvent done = stream.record();
        if (!overlaps && send.isPresent()) {
            await(done);
        }
        return done;
    }

    private void issue(StreamRole role, Call call) {
        LibraryCall spec = call.spec();
        Address whole = address(role);
        Address share =
                whole.plus(spec.bytes() / spec.groups().size() * spec.groups().indexOf(rank));
        switch (spec.op()) {
            case ALL_GATHER -> stream(role).call(call, share, whole);
            case REDUCE_SCATTER -> stream(role).call(call, whole, share);
            case ALL_TO_ALL, SEND_RECV -> stream(role).call(call, whole, whole.plus(spec.bytes()));
            default -> stream(role).call(call, whole, whole);
        }
    }

    private GpuStream stream(StreamRole role) {
        return streams.get(role.ordinal());
    }

    private Address address(StreamRole role) {
        return Address.of(firstBuffer + role.ordinal());
    }
}
