package io.fabrictwin.sim.timed;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.memory.Rotation;
import java.util.Arrays;

/** A lane at work. It runs ops until one blocks, and takes that op up again at the same {@link #stage} when woken. */
final class LaneRun extends Worker {
    private static final String[] ACTIVITIES =
            Arrays.stream(OpKind.values()).map(Types::word).toArray(String[]::new);

    final Machine machine;
    final Rank rank;
    final Lane lane;
    final Script script;

    /** Its place among all lanes. */
    final int number;

    final Op op = new Op();
    final Sender sender = new Sender(this);
    final Mover mover = new Mover(this);
    /** The op under way; -1 before the first. */
    long index = -1;

    int stage;
    int rounds;
    boolean blocked;
    boolean finished;
    /** When its posted writes, and its notifies to peers, will all have landed. */
    long writesLand;

    long noticesLand;
    /** A straggler's pause, still to be taken. */
    long pause;

    private final long size;
    private final Barrier barrier;
    private final JobClock job;
    private final long straggle;

    private long began;

    LaneRun(Machine machine, Rank rank, Lane lane, Script script, Barrier barrier) {
        super(machine.clock);
        this.machine = machine;
        this.rank = rank;
        this.lane = lane;
        this.script = script;
        this.barrier = barrier;
        number = machine.lanes.size();

        size = script.size();
        job = machine.jobs[lane.job()];
        Noise noise = machine.plan.noise();
        straggle = noise.stragglerRank() == rank.id ? noise.stragglerDelay() : 0;
        pause = straggle;
    }

    @Override
    protected void act() {
        if (blocked) {
            if (!perform()) {
                return;
            }
            blocked = false;
            traceOp();
        }
        machine.lastLane = this;
        while (index + 1 < size) {
            if (pause > 0 && !takesPause()) {
                return;
            }
            script.op(++index, op);
            machine.ops++;
            stage = 0;
            if (!perform()) {
                blocked = true;
                began = machine.time();
                return;
            }
            clock.heedInterrupt();
        }
        if (takePause() && spend(writesLand - clock.now(), Cause.LATENCY)) {
            finished = true;
            job.extend(machine.time(), trail);
        }
    }

    /** Moves on to a later op that is like the one under way. */
    void jump(long ops, Rotation rotation) {
        if (ops > 0) {
            index += ops;
            script.op(index, op);
            mover.advance(ops, rotation);
        }
    }

    /** Before a direct access the pause becomes part of it: a straggler is a slow reader, whose bytes may be overwritten. */
    private boolean takesPause() {
        script.op(index + 1, op);
        return switch (op.kind()) {
            case SKIP, READ, WRITE, COPY, REDUCE -> true;
            default -> takePause();
        };
    }

    boolean takePause() {
        long delay = pause;
        pause = 0;
        return spend(delay, Cause.STRAGGLER);
    }

    /** Returns whether the op is done. */
    private boolean perform() {
        switch (op.kind()) {
            case SKIP -> {}
            case PUT, GET -> {
                return sender.post();
            }
            case FLUSH -> {
                return sender.flush();
            }
            case NOTIFY -> notifyPeers();
            case FENCE -> {
                return spend(Math.max(writesLand, noticesLand) - clock.now(), Cause.LATENCY);
            }
            case WAIT -> {
                return await();
            }
            case READ, WRITE, COPY, REDUCE -> {
                return mover.move();
            }
            case COMPUTE -> {
                return compute();
            }
            case ALLOC, FREE -> resize();
            case JOIN -> {
                return join();
            }
            case ROUND -> job.endRound(rounds++, machine.time());
            case MILESTONE -> job.milestones[(int) op.value()] = machine.time();
        }
        return true;
    }

    private boolean await() {
        for (; stage < op.legs(); stage++) {
            if (!passes(rank.flags[op.signal() + stage])) {
                rank.await(op.signal() + stage, this);
                return false;
            }
        }
        pause = straggle;
        return true;
    }

    boolean passes(long value) {
        return op.passes(value);
    }

    private void notifyPeers() {
        long now = clock.now();
        machine.flagsStored |= op.isStore();
        for (int peer = op.peer(); peer < op.peer() + op.legs(); peer++) {
            long arrival = op.isRelaxed() && !op.isTag() ? now : Math.max(now, writesLand);
            if (peer != rank.id) {
                long latency =
                        machine.jittered(machine.plan.cluster().interconnect().latency());
                noticesLand = Math.max(noticesLand, clock.later(latency));
                arrival = Math.max(arrival, noticesLand);
            }
            if (arrival > now) {
                machine.notices.take().send(this, peer, arrival);
            } else {
                Rank target = machine.ranks[peer];
                target.set(op.signal(), op.isStore() ? op.value() : target.flags[op.signal()] + 1, trail);
            }
        }
    }

    private boolean compute() {
        if (stage++ > 0 || (op.isOverhead() && machine.plan.byExecutor())) {
            return true;
        }
        return op.isOverhead() ? spend(machine.jittered(op.value()), Cause.LATENCY) : spend(op.value(), Cause.COMPUTE);
    }

    private void resize() {
        Range range = op.target();
        machine.ledger.resize(rank.id, range.buffer(), range.bytes(), machine.time());
        if (op.kind() == OpKind.ALLOC) {
            machine.races.alloc(rank.id, range.buffer());
        } else {
            machine.races.free(rank.id, range.buffer(), number, index);
        }
    }

    private boolean join() {
        if (!spend(writesLand - clock.now(), Cause.LATENCY)) {
            return false;
        }
        return stage++ > 0 || barrier.arrive(this);
    }

    private void traceOp() {
        long now = machine.time();
        if (now > began && machine.tracer.wants(rank.id, now)) {
            String activity =
                    op.isOverhead() ? "overhead" : ACTIVITIES[op.kind().ordinal()];
            machine.tracer.span(
                    rank.id,
                    lane.name(),
                    Op.NONE,
                    activity,
                    began,
                    now,
                    Math.max(op.source().bytes(), op.target().bytes()));
        }
    }
}
