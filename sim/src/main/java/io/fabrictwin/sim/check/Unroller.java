package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.protocol.Wqe;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns lanes into steps. Compute and round marks order nothing, so they leave none. */
final class Unroller {
    /** What a step's memory counts as, in units of work. */
    private static final int STEP_WORK = 40;

    private record Destination(Queue queue, int peer) {}

    private final Unrolled code;
    private final Partition partition;
    private final Plan plan;
    private final Budget budget;
    private final Op op = new Op();

    // By rank and index.
    private final Map<Long, Flag> flags = new HashMap<>();
    private final Map<Long, Flag[]> joins = new HashMap<>();
    private final Map<Long, Queues> contexts = new LinkedHashMap<>();
    private final Map<List<Integer>, Queue> queues = new HashMap<>();

    /** The last WQE of the lane being unrolled. */
    private final Map<Destination, Post> latest = new HashMap<>();

    private Unroller(Partition partition, Budget budget) {
        this.partition = partition;
        this.budget = budget;
        plan = partition.plan;
        code = new Unrolled(plan);
    }

    /** @param part one or more of the partition's parts, in the order of their ranks */
    static Unrolled unroll(Partition partition, List<Partition.Member> part, Budget budget) {
        Unroller unroller = new Unroller(partition, budget);
        part.forEach(unroller::lane);
        for (Queues context : unroller.contexts.values()) {
            context.queues.sort(Comparator.comparingInt(queue -> queue.order));
            context.queues.forEach(queue -> queue.users.addAll(context.flushers));
        }
        return unroller.code;
    }

    private void lane(Partition.Member member) {
        Track track = new Track(code.tracks.size(), code.steps.size(), member);
        code.tracks.add(track);
        ProgramOrder order = new ProgramOrder(code, track);
        long joined = 0;
        int rounds = 0;
        for (long index = 0; index < track.ops; index++) {
            track.script.op(index, op);
            budget.spend(STEP_WORK + (long) op.legs());
            switch (op.kind()) {
                case SKIP, COMPUTE, MILESTONE -> {}
                case ROUND -> rounds++;
                case READ, WRITE, COPY, REDUCE -> order.touch(index, op);
                case ALLOC, FREE -> order.resize(index, op);
                case PUT, GET -> post(track, order, index);
                case FLUSH -> flush(track, order, index);
                case FENCE -> order.fence(index, op.isNicFence());
                case NOTIFY -> order.raise(index, legs(leg -> flag(op.peer() + leg, op.signal())), op);
                case WAIT -> order.await(index, legs(leg -> flag(track.rank, op.signal() + leg)), op.value(), op);
                case JOIN -> {
                    Flag[] join = join(track);
                    order.raise(index, join, op);
                    order.await(index, join, ++joined * member.team(), op);
                    order.acquire();
                }
            }
        }
        order.release(track.ops - 1);
        code.rounds = Math.max(code.rounds, rounds);
        latest.clear();
    }

    private Flag[] legs(IntFunction<Flag> flag) {
        Flag[] legs = new Flag[op.legs()];
        Arrays.setAll(legs, flag);
        return legs;
    }

    private void post(Track track, ProgramOrder order, long index) {
        Queues context = context(track.rank);
        long count = context.rules.wqes(op);
        if (count == 0) {
            code.add(new Step.Dropped(track, index));
            return;
        }
        order.publish(index, op);
        Post piece = null;
        for (long i = 0; i < count; i++) {
            budget.spend(STEP_WORK);
            Wqe wqe = new Wqe();
            context.rules.wqe(op, i, wqe);
            Queue queue = queue(context, wqe.queue(), track);
            Post post = code.add(new Post(track, index, code.posts.size(), queue, wqe, op));
            code.posts.add(post);
            queue.add(post);
            context.lastUse.put(track, post);
            post.piece = (int) i;
            post.last = i == count - 1;
            post.signal = raised(op.peer(), wqe.signal(), post);
            post.counter = raised(track.rank, wqe.counter(), post);
            post.drains = wqe.drains() == Op.NONE ? null : queue(context, wqe.drains(), track);
            post.before = context.rules.inOrder() ? latest.put(new Destination(queue, op.peer()), post) : piece;
            if (post.signal != null && context.rules.payloadsOvertake() && !post.tagged) {
                post.heldSignal = code.arrival(post, post.signal, null);
                track.heldSignals.add(post.heldSignal);
            }
            piece = post;
        }
        code.usesTags |= op.kind() == OpKind.PUT && op.isTag();
    }

    private @Nullable Flag raised(int rank, int index, Post by) {
        if (index == Op.NONE) {
            return null;
        }
        Flag flag = flag(rank, index);
        flag.raisedBy(by);
        return flag;
    }

    private void flush(Track track, ProgramOrder order, long index) {
        Queues context = context(track.rank);
        context.lastUse.put(track, code.add(new Step.Flush(track, index, context)));
        context.flushers.add(track);
        order.acquire();
    }

    private Queues context(int rank) {
        int index = op.context();
        return contexts.computeIfAbsent(
                Partition.key(rank, index),
                key -> new Queues(rank, index, plan.contexts().get(index).transport()));
    }

    private Queue queue(Queues context, int number, Track user) {
        Queue queue = queues.computeIfAbsent(List.of(context.rank, context.index, number), key -> {
            int order = context.rules.sharedEndpoints() ? number : Math.floorMod(number - context.rank, plan.ranks());
            Queue made = new Queue(code.queues.size(), context, order);
            code.queues.add(made);
            context.queues.add(made);
            return made;
        });
        queue.users.add(user);
        return queue;
    }

    private Flag[] join(Track track) {
        return joins.computeIfAbsent(Partition.key(track.rank, track.lane.job()), key ->
                new Flag[] {newFlag(track.rank, Flag.JOIN, new FlagUse(track.id))});
    }

    private Flag flag(int rank, int index) {
        return flags.computeIfAbsent(
                Partition.key(rank, index), key -> newFlag(rank, index, partition.use(rank, index)));
    }

    private Flag newFlag(int rank, int index, FlagUse use) {
        budget.spend(STEP_WORK);
        Flag flag = new Flag(code.flags.size(), rank, index, use);
        code.flags.add(flag);
        return flag;
    }
}
