package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.protocol.Wqe;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns lanes into steps. Compute and round marks order nothing, so they leave none. */
final class Unroller {
    /** What a step's memory counts as, in units of work. */
    private static final int STEP_WORK = 40;

    private record Way(Queue queue, int peer) {}

    private final Unrolled code;
    private final Plan plan;
    private final Budget budget;
    private final Op op = new Op();
    private final Map<Integer, @Nullable Flag[]> flagsByRank = new HashMap<>();

    // Of the rank being unrolled.
    private final Map<Integer, Queues> contexts = new HashMap<>();
    private final Map<List<Integer>, Queue> queues = new HashMap<>();

    // Of the lane being unrolled.
    private final List<Step.Touch> unfenced = new ArrayList<>();

    /** Its writes to its own rank since its last fence or relaxed notify. */
    private final List<Step.Touch> ownWrites = new ArrayList<>();

    private final Map<Way, Post> latest = new HashMap<>();

    private Unroller(Plan plan, Budget budget) {
        this.plan = plan;
        this.budget = budget;
        code = new Unrolled(plan);
    }

    /** @param mostOps of each lane; a longer one is cut there */
    static Unrolled unroll(Plan plan, long mostOps, Budget budget) {
        Unroller unroller = new Unroller(plan, budget);
        for (int rank = 0; rank < plan.ranks(); rank++) {
            unroller.rank(rank, mostOps);
        }
        return unroller.code;
    }

    private void rank(int rank, long mostOps) {
        List<Lane> lanes = plan.lanes(rank);
        Map<Integer, Long> sizes = lanes.stream().collect(Collectors.groupingBy(Lane::job, Collectors.counting()));
        Map<Integer, Flag[]> joins = new HashMap<>();
        for (Lane lane : lanes) {
            Track track = new Track(
                    code.tracks.size(),
                    rank,
                    lane,
                    Math.min(mostOps, lane.script().size()));
            code.tracks.add(track);
            Flag[] join = joins.computeIfAbsent(lane.job(), team -> new Flag[] {newFlag(rank, Flag.JOIN)});
            lane(track, join, sizes.getOrDefault(lane.job(), 1L));
        }
        for (Queues context : contexts.values()) {
            context.queues.sort(Comparator.comparingInt(queue -> queue.order));
            context.queues.forEach(queue -> queue.users.addAll(context.flushers));
        }
        contexts.clear();
        queues.clear();
    }

    private void lane(Track track, Flag[] join, long teamSize) {
        long joins = 0;
        int rounds = 0;
        for (long index = 0; index < track.ops; index++) {
            track.lane.script().op(index, op);
            budget.spend(STEP_WORK + (long) op.legs());
            switch (op.kind()) {
                case SKIP, COMPUTE, MILESTONE -> {}
                case ROUND -> rounds++;
                case FENCE -> fence(track, index);
                case READ, WRITE, COPY, REDUCE, ALLOC, FREE -> touch(track, index);
                case PUT, GET -> post(track, index);
                case FLUSH -> flush(track, index);
                case NOTIFY -> raise(track, index, legs(leg -> flag(op.peer() + leg, op.signal())));
                case WAIT -> await(track, index, legs(leg -> flag(track.rank, op.signal() + leg)), op.value());
                case JOIN -> {
                    raise(track, index, join);
                    await(track, index, join, ++joins * teamSize);
                }
            }
        }
        fence(track, track.ops - 1);
        code.rounds = Math.max(code.rounds, rounds);
        latest.clear();
    }

    private Flag[] legs(IntFunction<Flag> flag) {
        Flag[] flags = new Flag[op.legs()];
        Arrays.setAll(flags, flag);
        return flags;
    }

    private void touch(Track track, long index) {
        boolean lifetime = op.kind() == OpKind.ALLOC || op.kind() == OpKind.FREE;
        if (lifetime && unfenced.stream().anyMatch(write -> write.overtaken)) {
            fence(track, index);
        }
        Step.Touch touch = new Step.Touch(code.steps, track, index);
        Range target = op.target();
        code.hasStandIn |=
                !op.source().isEmpty() && op.source().rows() > 1 && op.source().stride() == 0;
        if (lifetime) {
            ownWrites.clear();
            touch.frees = op.kind() == OpKind.FREE;
            touch.lifetime = code.lifetimes.computeIfAbsent(
                    new Unrolled.Region(target.rank(), target.buffer()), region -> code.lifetimes.size());
        } else if (!target.isEmpty()) {
            ownWrites.add(touch);
            if (target.rank() != track.rank || target.rank(op.legs() - 1) != track.rank) {
                unfenced.add(touch);
            }
        }
    }

    private void fence(Track track, long index) {
        ownWrites.clear();
        if (!unfenced.isEmpty()) {
            Step fence = new Step.Fence(code.steps, track, index);
            unfenced.forEach(touch -> touch.fence = fence);
            unfenced.clear();
        }
    }

    private void raise(Track track, long index, Flag[] flags) {
        code.hasRelaxedNotify |= op.isRelaxed();
        if (op.isRelaxed()) {
            ownWrites.forEach(write -> write.overtaken = true);
            unfenced.addAll(ownWrites);
            ownWrites.clear();
        } else {
            fence(track, index);
        }
        Step notify = new Step.Notify(code.steps, track, index, flags, op.isStore(), op.value());
        for (Flag flag : flags) {
            flag.raisedBy(notify);
        }
    }

    private void await(Track track, long index, Flag[] flags, long total) {
        Step unused = new Step.Wait(code.steps, track, index, flags, op.isExact(), total);
    }

    private void post(Track track, long index) {
        Queues context = context(track.rank);
        code.hasStandIn |=
                !op.source().isEmpty() && op.source().rows() > 1 && op.source().stride() == 0;
        long count = context.rules.wqes(op);
        if (count == 0) {
            Step unused = new Step.Dropped(code.steps, track, index);
        }
        Post piece = null;
        for (long i = 0; i < count; i++) {
            budget.spend(STEP_WORK);
            fence(track, index);
            Wqe wqe = new Wqe();
            context.rules.wqe(op, i, wqe);
            Queue queue = queue(context, wqe.queue(), track);
            Post post = new Post(code.steps, track, index, code.posts.size(), queue, wqe, op);
            code.posts.add(post);
            queue.add(post);
            context.lastUse.put(track, post);
            post.piece = (int) i;
            post.last = i == count - 1;
            post.signal = raised(op.peer(), wqe.signal(), post);
            post.counter = raised(track.rank, wqe.counter(), post);
            post.drains = wqe.drains() == Op.NONE ? null : queue(context, wqe.drains(), track);
            post.before = context.rules.inOrder() ? latest.put(new Way(queue, op.peer()), post) : piece;
            piece = post;
        }
    }

    private @Nullable Flag raised(int rank, int index, Post by) {
        if (index == Op.NONE) {
            return null;
        }
        Flag flag = flag(rank, index);
        flag.raisedBy(by);
        return flag;
    }

    private void flush(Track track, long index) {
        Queues context = context(track.rank);
        Step flush = new Step.Flush(code.steps, track, index, context);
        context.lastUse.put(track, flush);
        context.flushers.add(track);
    }

    private Queues context(int rank) {
        return contexts.computeIfAbsent(
                op.context(),
                index -> new Queues(rank, index, plan.contexts().get(index).transport()));
    }

    private Queue queue(Queues context, int number, Track user) {
        Queue queue = queues.computeIfAbsent(List.of(context.index, number), key -> {
            int order = context.rules.sharedEndpoints() ? number : Math.floorMod(number - context.rank, plan.ranks());
            Queue made = new Queue(code.queues.size(), context, order);
            code.queues.add(made);
            context.queues.add(made);
            return made;
        });
        queue.users.add(user);
        return queue;
    }

    private Flag flag(int rank, int index) {
        @Nullable
        Flag[] flags = flagsByRank.computeIfAbsent(rank, key -> {
            budget.spend(plan.flags().size());
            return new Flag[plan.flags().size()];
        });
        Flag flag = flags[index];
        if (flag == null) {
            flag = newFlag(rank, index);
            flags[index] = flag;
        }
        return flag;
    }

    private Flag newFlag(int rank, int index) {
        budget.spend(STEP_WORK);
        Flag flag = new Flag(code.flags.size(), rank, index);
        code.flags.add(flag);
        return flag;
    }
}
