package io.fabrictwin.sim.lane;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.LinkLoads;
import io.fabrictwin.sim.network.NetworkConnection;
import io.fabrictwin.sim.nic.LanePoster;
import io.fabrictwin.sim.nic.NicState;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.state.FlagWaiter;
import io.fabrictwin.sim.state.JobClock;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;

/** A lane at work. It runs ops until one blocks, and takes that op up again when it is woken. */
public final class LaneRun extends FlagWaiter {
    private static final String[] ACTIVITIES =
            Arrays.stream(OpKind.values()).map(Types::word).toArray(String[]::new);

    public final int rank;
    public final Lane lane;
    public final Script script;

    final ClusterState state;
    final int number;
    final int weight;

    private final OpReader reader;
    private final LanePoster poster;
    private final DirectAccess direct = new DirectAccess(this);
    private final JoinBarrier barrier;
    private final IntFunction<CallFlow> calls;
    private final JobClock job;
    private final long size;
    private final long straggle;

    /** The op under way; -1 before the first. */
    private long index = -1;

    private Op op = new Op();

    /** How far a wait, a compute or a join has got. */
    private int stage;

    private long began;
    private int rounds;
    private boolean blocked;
    private boolean finished;

    /** When its posted writes, and its notifies to peers, will all have landed. */
    private long writesLand;

    private long notifiesLand;

    /** A straggler's pause, still to be taken. */
    private long pause;

    /** The watcher runs just before the op of this index. */
    private long watchedIndex = -1;

    private Runnable watcher = () -> {};
    private boolean held;

    /** When it would have gone on, had it not been held; -1 if it still waits. */
    private long wokenAt = -1;

    private long skippedOps;

    public LaneRun(ClusterState state, NicState nics, LanePlace place) {
        super(state.clock);
        this.state = state;
        rank = place.rank();
        number = place.number();
        weight = place.weight();
        lane = place.lane();
        script = place.script();
        reader = new OpReader(script, place.reusesTurns());
        barrier = place.barrier();
        calls = place.calls();
        size = script.size();
        job = state.jobs[lane.job()];
        poster = new LanePoster(nics, this, rank, lane.job(), number);
        Noise noise = state.plan.noise();
        straggle = noise.stragglerRank() == rank ? noise.stragglerDelay() : 0;
        pause = straggle;
    }

    /** Starts after its job's launch. */
    public void launch() {
        barrier.expectLane();
        job.laneStarted();
        if (spend(state.jittered(state.plan.jobs().get(lane.job()).launch()), Cause.LATENCY)) {
            clock.wake(this);
        }
    }

    @Override
    protected void act() {
        if (held) {
            wokenAt = clock.now();
            return;
        }
        if (blocked) {
            if (!perform()) {
                return;
            }
            blocked = false;
            traceOp();
        }
        while (index + 1 < size) {
            if (pause > 0 && !takesPause()) {
                return;
            }
            if (++index == watchedIndex) {
                watcher.run();
            }
            op = reader.read(index);
            stage = 0;
            clock.step();
            if (!perform()) {
                blocked = true;
                began = clock.now();
                return;
            }
        }
        if (takePause() && spend(Math.max(writesLand, notifiesLand) - clock.now(), Cause.LATENCY)) {
            finished = true;
            job.laneFinished(clock.now(), criticalPath);
        }
    }

    /** Before a direct access the pause becomes part of it: a straggler is a slow reader, whose bytes may be overwritten. */
    private boolean takesPause() {
        op = reader.read(index + 1);
        return switch (op.kind()) {
            case SKIP, READ, WRITE, COPY, REDUCE -> true;
            default -> takePause();
        };
    }

    boolean hasPause() {
        return pause > 0;
    }

    boolean takePause() {
        long delay = pause;
        pause = 0;
        return spend(delay, Cause.STRAGGLER);
    }

    /** Returns whether the op is done. */
    private boolean perform() {
        switch (op.kind()) {
            case SKIP -> {
                if (op.wholeCall() != Op.NONE && stage++ == 0) {
                    calls.apply(op.wholeCall()).arrive(this);
                    return false;
                }
            }
            case PUT, GET -> {
                return poster.post(op, index);
            }
            case FLUSH -> {
                return poster.flush(op);
            }
            case NOTIFY -> notifyPeers();
            case FENCE -> {
                return fence();
            }
            case WAIT -> {
                return await();
            }
            case READ, WRITE, COPY, REDUCE -> {
                return direct.move(op);
            }
            case COMPUTE -> {
                return compute();
            }
            case ALLOC, FREE -> resize();
            case JOIN -> {
                return spend(writesLand - clock.now(), Cause.LATENCY) && (stage++ > 0 || barrier.arrive(this));
            }
            case ROUND -> job.endRound(rounds++, clock.now());
            case MILESTONE -> job.passMilestone((int) op.value(), clock.now());
        }
        return true;
    }

    private boolean await() {
        for (; stage < op.legs(); stage++) {
            if (!state.flag(rank, op.signal() + stage).await(this)) {
                return false;
            }
        }
        pause = straggle * Math.max(1, op.repeats());
        return true;
    }

    @Override
    protected Op awaited() {
        return op;
    }

    /** A store is posted, and lands after this long. */
    void posted(long latency) {
        writesLand = Math.max(writesLand, clock.later(latency));
    }

    private void notifyPeers() {
        long now = clock.now();
        long amount = op.isStore() ? op.value() : Math.max(1, op.repeats());
        for (int peer = op.peer(); peer < op.peer() + op.legs(); peer++) {
            long arrival = op.isRelaxed() && !op.isTag() ? now : Math.max(now, writesLand);
            if (peer != rank) {
                long latency =
                        state.jittered(state.plan.cluster().interconnect().latency());
                notifiesLand = Math.max(notifiesLand, clock.later(latency));
                arrival = Math.max(arrival, notifiesLand);
            }
            state.flag(state.fold.standIn(peer), op.signal()).raiseAt(arrival, amount, op.isStore(), criticalPath);
        }
    }

    /** To flush the NIC is to read through it, which is taken to cost one of its latencies. */
    private boolean fence() {
        long flush = op.isNicFence() ? state.plan.cluster().nic().latency() : 0;
        return stage++ > 0
                || spend(Math.max(0, Math.max(writesLand, notifiesLand) - clock.now()) + flush, Cause.LATENCY);
    }

    private boolean compute() {
        if (stage++ > 0 || (op.isOverhead() && state.plan.byExecutor())) {
            return true;
        }
        long time = op.value() * Math.max(1, op.repeats());
        return op.isOverhead() ? spend(state.jittered(time), Cause.LATENCY) : spend(time, Cause.COMPUTE);
    }

    private void resize() {
        Range range = op.target();
        state.ledger.resize(rank, range.buffer(), range.bytes(), clock.now());
        if (op.kind() == OpKind.ALLOC) {
            state.races.alloc(rank, range.buffer());
        } else {
            state.races.free(rank, range.buffer(), number, index);
        }
    }

    private void traceOp() {
        long now = clock.now();
        if (now > began && state.tracer.wants(rank, now)) {
            String activity = op.isOverhead()
                    ? "overhead"
                    : op.wholeCall() != Op.NONE
                            ? "collective"
                            : ACTIVITIES[op.kind().ordinal()];
            long bytes = Math.max(op.source().bytes(), op.target().bytes());
            state.tracer.span(rank, lane.name(), Op.NONE, activity, began, now, bytes);
        }
    }

    /** Has the watcher run just before the op of this index, in place of any earlier wish. */
    public void watch(long index, Runnable watcher) {
        watchedIndex = index;
        this.watcher = watcher;
    }

    /** Begins no more ops until {@link #resume}. What it has set going runs on. */
    public void hold() {
        held = true;
        direct.release();
    }

    /** Moves a held lane on to a later op that is like the one under way, with the time that the ops between took. */
    public void jump(long ops, CriticalPath time) {
        index += ops;
        skippedOps += ops;
        op = reader.read(index);
        criticalPath.append(time);
    }

    /** Goes on as it would have, so much later. */
    public void resume(long delay) {
        held = false;
        if (wokenAt >= 0) {
            clock.at(wokenAt + delay, this);
            wokenAt = -1;
        }
    }

    /** Adds what one of its ops would ask of the links, without running it. */
    public void load(Op other, LinkLoads loads) {
        switch (other.kind()) {
            case PUT, GET -> poster.forEachMessage(other, (connection, message) -> connection.load(message, loads));
            case READ, WRITE, COPY, REDUCE -> direct.load(other, loads);
            default -> {}
        }
    }

    /** The connection that one of its ops takes, if it takes one that no other lane uses. */
    public Optional<NetworkConnection> ownConnection(Op other) {
        return other.kind() == OpKind.PUT || other.kind() == OpKind.GET
                ? poster.ownConnection(other)
                : Optional.empty();
    }

    /** Counts one of its ops in the telemetry as run so many times. */
    public void count(Op other, long times) {
        switch (other.kind()) {
            case PUT, GET -> poster.forEachMessage(other, (connection, message) -> connection.count(message, times));
            case READ, WRITE, COPY, REDUCE -> direct.count(other, times);
            default -> {}
        }
    }

    /** The op under way; -1 before the first. */
    public long index() {
        return index;
    }

    /** The ops that it has really run. */
    public long opsRun() {
        return index + 1 - skippedOps;
    }

    public boolean isFinished() {
        return finished;
    }

    public boolean isJoining() {
        return op.kind() == OpKind.JOIN;
    }

    /** Why it cannot go on, in a user's words; may be empty. */
    public String obstacle() {
        if (op.kind() != OpKind.WAIT) {
            return poster.obstacle();
        }
        int flag = op.signal() + stage;
        return (op.legs() == 1 ? "it" : state.plan.flags().get(flag)) + " is "
                + state.flag(rank, flag).value();
    }

    /** Adds its direct accesses to the usage, and to its job's totals. */
    public void report(Usage usage, Tally[] jobs) {
        direct.report(usage, jobs[lane.job()]);
    }
}
