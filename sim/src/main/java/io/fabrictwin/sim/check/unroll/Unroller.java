package io.fabrictwin.sim.check.unroll;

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
public final class Unroller {
    /** What a step's memory counts as, in units of work. */
    private static final int STEP_WORK = 40;

    private record Destination(UnrolledQueue queue, int peer) {}

    private final UnrolledPlan code;
    private final Partition partition;
    private final Plan plan;
    private final WorkBudget budget;
    private final Op op = new Op();

    // By rank and index.

    private final Map<Long, Flag[]> joins = new HashMap<>();
    private final Map<Long, UnrolledContext> contexts = new LinkedHashMap<>();
    private final Map<List<Integer>, UnrolledQueue> queues = new HashMap<>();

    /** The last WQE of the lane being unrolled. */
    private final Map<Destination, PostedWqe> latest = new HashMap<>();

    private Unroller(Partition partition, WorkBudget budget) {
        this.partition = partition;
        this.budget = budget;
        plan = partition.plan;
        code = new UnrolledPlan(plan);
    }

    /** @param part one or more of the partition's parts, in the order of their ranks */
    public static UnrolledPlan unroll(Partition partition, List<Partition.Member> part, WorkBudget budget) {
        Unroller unroller = new Unroller(partition, budget);
        part.forEach(unroller::lane);
        for (UnrolledContext context : unroller.contexts.values()) {
            context.queues.sort(Comparator.comparingInt(queue -> queue.order));
            context.queues.forEach(queue -> queue.users.addAll(context.flushers));
        }
        unroller.code.flags.forEach(flag -> flag.use.unrolled = null);
        return unroller.code;
    }

    private void lane(Partition.Member member) {
        UnrolledLane lane = new UnrolledLane(code.lanes.size(), code.steps.size(), member);
        code.lanes.add(lane);
        ProgramOrder order = new ProgramOrder(code, lane);
        long joined = 0;
        int rounds = 0;
        for (long index = 0; index < lane.ops; index++) {
            lane.script.op(index, op);
            budget.spend(STEP_WORK + (long) op.legs());
            switch (op.kind()) {
                case SKIP, COMPUTE, MILESTONE -> {}
                case ROUND -> rounds++;
                case READ, WRITE, COPY, REDUCE -> order.touch(index, op);
                case ALLOC, FREE -> order.resize(index, op);
                case PUT, GET -> post(lane, order, index);
                case FLUSH -> flush(lane, order, index);
                case FENCE -> order.fence(index, op.isNicFence());
                case NOTIFY -> order.raise(index, legs(leg -> flag(op.peer() + leg, op.signal())), op);
                case WAIT -> {
                    if (!partition.isStart(lane.rank, op.signal())) {
                        order.await(index, legs(leg -> flag(lane.rank, op.signal() + leg)), op.value(), op);
                    }
                }
                case JOIN -> {
                    Flag[] join = join(lane);
                    order.raise(index, join, op);
                    order.await(index, join, ++joined * member.team(), op);
                    order.acquire();
                }
            }
        }
        order.release(lane.ops - 1);
        code.rounds = Math.max(code.rounds, rounds);
        latest.clear();
    }

    private Flag[] legs(IntFunction<Flag> flag) {
        Flag[] legs = new Flag[op.legs()];
        Arrays.setAll(legs, flag);
        return legs;
    }

    private void post(UnrolledLane lane, ProgramOrder order, long index) {
        UnrolledContext context = context(lane.rank);
        long count = context.rules.wqes(op);
        if (count == 0) {
            code.add(new LaneStep.Dropped(lane, index));
            return;
        }
        order.publish(index, op);
        PostedWqe piece = null;
        for (long i = 0; i < count; i++) {
            budget.spend(STEP_WORK);
            Wqe wqe = new Wqe();
            context.rules.wqe(op, i, wqe);
            UnrolledQueue queue = queue(context, wqe.queue(), lane);
            PostedWqe post = code.add(new PostedWqe(lane, index, code.posts.size(), queue, wqe, op));
            code.posts.add(post);
            queue.add(post);
            context.lastUse.put(lane, post);
            post.piece = (int) i;
            post.last = i == count - 1;
            post.signal = raised(op.peer(), wqe.signal(), post);
            post.counter = raised(lane.rank, wqe.counter(), post);
            post.drains = wqe.drains() == Op.NONE ? null : queue(context, wqe.drains(), lane);
            post.before = context.rules.inOrder() ? latest.put(new Destination(queue, op.peer()), post) : piece;
            if (post.signal != null && context.rules.payloadsOvertake() && !post.tagged) {
                post.heldSignal = code.arrival(post, post.signal, null);
                lane.heldSignals.add(post.heldSignal);
            }
            piece = post;
        }
        code.usesTags |= op.kind() == OpKind.PUT && op.isTag();
    }

    private @Nullable Flag raised(int rank, int index, PostedWqe by) {
        if (index == Op.NONE) {
            return null;
        }
        Flag flag = flag(rank, index);
        flag.raisedBy(by);
        return flag;
    }

    private void flush(UnrolledLane lane, ProgramOrder order, long index) {
        UnrolledContext context = context(lane.rank);
        context.lastUse.put(lane, code.add(new LaneStep.Flush(lane, index, context)));
        context.flushers.add(lane);
        order.acquire();
    }

    private UnrolledContext context(int rank) {
        int index = op.context();
        return contexts.computeIfAbsent(
                Partition.key(rank, index),
                key -> new UnrolledContext(
                        rank, index, plan.contexts().get(index).transport()));
    }

    private UnrolledQueue queue(UnrolledContext context, int number, UnrolledLane user) {
        UnrolledQueue queue = queues.computeIfAbsent(List.of(context.rank, context.index, number), key -> {
            int order = context.rules.sharedEndpoints() ? number : Math.floorMod(number - context.rank, plan.ranks());
            UnrolledQueue made = new UnrolledQueue(code.queues.size(), context, order);
            code.queues.add(made);
            context.queues.add(made);
            return made;
        });
        queue.users.add(user);
        return queue;
    }

    private Flag[] join(UnrolledLane lane) {
        return joins.computeIfAbsent(Partition.key(lane.rank, lane.planned.job()), key ->
                new Flag[] {newFlag(lane.rank, Flag.JOIN, new FlagUse(lane.id))});
    }

    private Flag flag(int rank, int index) {
        FlagUse use = partition.use(rank, index);
        if (use.unrolled == null) {
            use.unrolled = newFlag(rank, index, use);
        }
        return use.unrolled;
    }

    private Flag newFlag(int rank, int index, FlagUse use) {
        budget.spend(STEP_WORK);
        Flag flag = new Flag(code.flags.size(), rank, index, use);
        code.flags.add(flag);
        return flag;
    }
}
