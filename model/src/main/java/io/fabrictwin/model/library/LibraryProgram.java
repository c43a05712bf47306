package io.fabrictwin.model.library;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.library.fifo.Counters;
import io.fabrictwin.model.library.schedule.BlockId;
import io.fabrictwin.model.library.schedule.CallSchedule;
import io.fabrictwin.model.library.schedule.ChannelSet;
import io.fabrictwin.model.library.schedule.KernelWork;
import io.fabrictwin.model.library.schedule.Lowering;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.model.plan.StreamProgram;
import io.fabrictwin.model.units.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's streams, lowered to lanes on demand. Each stream has a lane, and so has each block of its kernels. The stream's
 * lane launches a kernel by raising a flag that its blocks wait for, and then waits until they have all finished.
 */
public final class LibraryProgram implements StreamProgram {
    /** Some hundreds of megabytes for one rank. */
    private static final long MOST_CHANNEL_LAUNCHES = 200_000;

    private final int job;
    private final List<String> streams;
    private final Library.Host host;
    private final List<LibraryCall> calls;
    private final IdentityHashMap<LibraryCall, CallSchedule> schedules = new IdentityHashMap<>();
    private final List<ChannelSet> channelSets;
    private final StreamFlags flags;
    private final long launchCost;

    /** @param block null for a stream's own lane */
    public record BlockLane(Lane lane, @Nullable BlockId block) {}

    LibraryProgram(
            int job,
            List<String> streams,
            Library.Host host,
            List<Call> calls,
            List<ChannelSet> channelSets,
            StreamFlags flags,
            long launchCost) {
        this.job = job;
        this.streams = streams;
        this.host = host;
        this.calls = calls.stream().map(Call::spec).toList();
        calls.forEach(call -> schedules.put(call.spec(), call.schedule()));
        this.channelSets = channelSets;
        this.flags = flags;
        this.launchCost = launchCost;
    }

    public Call declared(LibraryCall call) {
        return new Call(call, schedule(call));
    }

    /** A program of job 0 on the same connections, whose hosts issue just this one of the declared calls. */
    public LibraryProgram withHost(Library.Host other, Call only) {
        return new LibraryProgram(0, streams, other, List.of(only), channelSets, flags, launchCost);
    }

    @Override
    public int job() {
        return job;
    }

    @Override
    public List<String> streams() {
        return streams;
    }

    @Override
    public List<LibraryCall> calls() {
        return calls;
    }

    /** Those whose channels divide each call evenly among them. */
    public List<ChannelSet> channelSets() {
        return channelSets;
    }

    public CallSchedule schedule(LibraryCall call) {
        return Objects.requireNonNull(schedules.get(call), "the call was declared on another Library");
    }

    @Override
    public List<StreamOp> ops(int rank) {
        List<StreamOp> issued = new ArrayList<>();
        host.issue(
                rank,
                IntStream.range(0, streams.size())
                        .mapToObj(i -> new GpuStream(rank, i, issued))
                        .toList());
        return issued;
    }

    @Override
    public List<Lane> lanes(int rank) {
        long launches = channelLaunches(rank);
        if (launches > MOST_CHANNEL_LAUNCHES) {
            throw new BadInputException("rank " + rank + " starts a channel on a call " + Numbers.grouped(launches)
                    + " times, past the limit of " + Numbers.grouped(MOST_CHANNEL_LAUNCHES)
                    + " for listing every op; use fewer calls, or lower env.NCCL_MAX_NCHANNELS");
        }
        return lanes(rank, Lowering.EXACT).stream().map(BlockLane::lane).toList();
    }

    public List<BlockLane> lanes(int rank, Lowering lowering) {
        RankLanes lanes = new RankLanes(rank, lowering);
        ops(rank).forEach(lanes::add);
        return lanes.build();
    }

    /** A stream as far as it has been lowered. */
    private static final class StreamState {
        final List<Script> own = new ArrayList<>();
        final Map<BlockId, List<Script>> blocks = new LinkedHashMap<>();
        long launched;
        long finished;
    }

    /** The end of a kernel: so many of its stream's blocks have finished. */
    private record KernelEnd(int stream, long finished) {}

    private final class RankLanes {
        private final int rank;
        private final Lowering lowering;
        private final Counters counters = new Counters();
        private final List<StreamState> states =
                Stream.generate(StreamState::new).limit(streams.size()).toList();
        private final Map<String, KernelEnd> latestByCommunicator = new HashMap<>();

        RankLanes(int rank, Lowering lowering) {
            this.rank = rank;
            this.lowering = lowering;
        }

        void add(StreamOp next) {
            List<Script> own = states.get(next.stream()).own;
            if (next instanceof StreamOp.Launch launch) {
                launch(launch);
            } else if (next instanceof StreamOp.Compute compute) {
                own.add(Script.of(op -> op.compute(compute.picoseconds())));
            } else if (next instanceof StreamOp.Ops ops) {
                own.add(ops.script());
            } else if (next instanceof StreamOp.Await await) {
                own.add(await(flags.events(await.other()), await.count()));
            } else {
                own.add(raise(flags.events(next.stream())));
            }
        }

        private void launch(StreamOp.Launch launch) {
            int stream = launch.stream();
            StreamState state = states.get(stream);
            KernelWork work = new KernelWork(rank, counters, lowering);
            for (StreamOp.Issued issued : launch.calls()) {
                // A communicator's kernels share its connections, so the library keeps them in order across streams.
                KernelEnd earlier = latestByCommunicator.get(issued.call().communicator());
                if (earlier != null && earlier.stream() != stream) {
                    state.own.add(await(flags.finished(earlier.stream()), earlier.finished()));
                }
                lowering.schedule(schedule(issued.call())).lower(work, issued.input(), issued.output());
            }
            Script start = await(flags.launched(stream), ++state.launched);
            Script end = raise(flags.finished(stream));
            work.forEach((block, scripts) -> {
                List<Script> lane = state.blocks.computeIfAbsent(block, any -> new ArrayList<>());
                lane.add(start);
                lane.addAll(scripts);
                lane.add(end);
                state.finished++;
            });
            if (launchCost > 0) {
                state.own.add(Script.of(op -> op.overhead(launchCost)));
            }
            state.own.add(raise(flags.launched(stream)));
            state.own.add(await(flags.finished(stream), state.finished));
            if (work.finish().size() > 0) {
                state.own.add(work.finish());
                state.own.add(end);
                state.finished++;
            }
            KernelEnd ends = new KernelEnd(stream, state.finished);
            launch.calls()
                    .forEach(issued -> latestByCommunicator.put(issued.call().communicator(), ends));
        }

        private Script raise(int flag) {
            return Script.of(op -> op.notify(rank, flag));
        }

        private static Script await(int flag, long total) {
            return Script.of(op -> op.await(flag, total));
        }

        List<BlockLane> build() {
            List<BlockLane> lanes = new ArrayList<>();
            boolean several =
                    states.stream().filter(state -> !state.blocks.isEmpty()).count() > 1;
            for (int stream = 0; stream < states.size(); stream++) {
                StreamState state = states.get(stream);
                String name = streams.get(stream);
                if (!state.own.isEmpty()) {
                    lanes.add(new BlockLane(Lane.of(name, job, Script.sequence(state.own)), null));
                }
                state.blocks.forEach((block, scripts) -> lanes.add(new BlockLane(
                        Lane.of(block.name() + (several ? " on " + name : ""), job, Script.sequence(scripts)), block)));
            }
            return lanes;
        }
    }
}
