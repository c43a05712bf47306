package io.fabrictwin.sim.check.search;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.machine.PlanState;
import io.fabrictwin.sim.check.machine.WqeStates;
import io.fabrictwin.sim.check.machine.WqeStates.Phase;
import io.fabrictwin.sim.check.machine.WqeStates.QueueCounter;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Symmetry reduction: gives states one key if they differ only by a swap of a rank's identical lanes, or by a rotation of
 * alike ranks. Symmetries are found by comparing ops, not taken from the plan's word. Keys are whole, never hashes, so
 * two different states cannot be mistaken for one.
 */
final class StateKeys {
    private final PlanState machine;
    private final UnrolledPlan code;
    private final WorkBudget budget;
    private final int ranks;
    private final List<List<UnrolledLane>> lanesByRank = new ArrayList<>();
    private final List<List<PostedWqe>> postsByLane;

    /** State that does not follow from how far each lane and WQE has got. */
    private final Map<Integer, List<Flag>> unsteadyFlags;

    private final Map<Integer, List<UnrolledPlan.Region>> mortalBuffers;

    /** By lane, a number that it shares with the lanes that do the same. */
    private final int[] roles;

    /** By how many places a key can be rotated. */
    private final int period;

    private final Map<LongBuffer, Integer> numbers = new HashMap<>();
    private long[] words = new long[16];
    private int length;

    StateKeys(PlanState machine, WorkBudget budget) {
        this.machine = machine;
        this.budget = budget;
        code = machine.code;
        ranks = code.plan.ranks();
        IntStream.range(0, ranks).forEach(rank -> lanesByRank.add(new ArrayList<>()));
        code.lanes.forEach(lane -> lanesByRank.get(lane.rank).add(lane));
        postsByLane = code.lanes.stream()
                .map(lane -> lane.steps.stream()
                        .filter(PostedWqe.class::isInstance)
                        .map(PostedWqe.class::cast)
                        .toList())
                .toList();
        unsteadyFlags = code.flags.stream()
                .filter(flag -> !flag.rises())
                .sorted(Comparator.comparingInt(flag -> flag.index))
                .collect(Collectors.groupingBy(flag -> flag.rank));
        mortalBuffers = code.lifetimes.keySet().stream()
                .sorted(Comparator.comparingInt(UnrolledPlan.Region::buffer))
                .collect(Collectors.groupingBy(UnrolledPlan.Region::rank));
        roles = code.lanes.stream().mapToInt(this::role).toArray();
        List<List<Integer>> casts = lanesByRank.stream()
                .map(lanes ->
                        lanes.stream().map(lane -> roles[lane.id]).sorted().toList())
                .toList();
        int shift = IntStream.rangeClosed(1, ranks)
                .filter(by -> ranks % by == 0 && casts.subList(by, ranks).equals(casts.subList(0, ranks - by)))
                .findFirst()
                .orElse(ranks);
        period = (code.lanes.size() + ranks) / (ranks / shift);
    }

    private int role(UnrolledLane lane) {
        put(lane.planned.job(), lane.isCut() ? 1 : 0);
        Op op = new Op();
        for (LaneStep step : lane.steps) {
            step.op(op);
            put(step.index, op.kind().ordinal(), op.context(), op.signal(), op.counter(), op.legs(), op.value());
            put(op.isAggregate() ? 1 : 0, op.isRelaxed() ? 1 : 0, op.isExact() ? 1 : 0, op.isStore() ? 1 : 0);
            put(op.mask(), op.isTag() ? 1 : 0, op.isNicFence() ? 1 : 0, op.isHeldBack() ? 1 : 0);
            put(op.peer() == Op.NONE ? Op.NONE : Math.floorMod(op.peer() - lane.rank, ranks));
            for (MemoryAccess access : MemoryAccess.of(step, op)) {
                put(Math.floorMod(access.rank() - lane.rank, ranks), access.buffer(), access.writes() ? 1 : 0);
                put(access.start(), access.rowBytes(), access.rows(), access.stride());
            }
            put(Long.MIN_VALUE);
        }
        return number();
    }

    /** The key of the machine's present state. */
    IntBuffer key() {
        int[] key = new int[code.lanes.size() + ranks];
        int next = 0;
        for (int rank = 0; rank < ranks; rank++) {
            int first = next;
            for (UnrolledLane lane : lanesByRank.get(rank)) {
                key[next++] = progress(lane);
            }
            Arrays.sort(key, first, next);
            unsteadyFlags.getOrDefault(rank, List.of()).forEach(flag -> put(flag.index, machine.value(flag)));
            mortalBuffers.getOrDefault(rank, List.of()).forEach(region -> put(machine.isLive(region) ? 1 : 0));
            key[next++] = number();
        }
        budget.spend(8L * key.length);
        return IntBuffer.wrap(leastRotation(key));
    }

    private int progress(UnrolledLane lane) {
        WqeStates nics = machine.nics;
        put(roles[lane.id], machine.position(lane), machine.stage(lane));
        if (machine.next(lane) instanceof LaneStep.Flush flush && flush.context.proxied && machine.stage(lane) > 0) {
            IntStream.range(0, flush.context.queues.size()).forEach(queue -> put(machine.mark(lane, queue)));
        }
        for (Arrival arrival : machine.arrivals.inFlight(lane)) {
            put(Long.MIN_VALUE, arrival.step.at, Math.floorMod(arrival.flag.rank - lane.rank, ranks));
        }
        List<PostedWqe> posts = postsByLane.get(lane.id);
        budget.spend(posts.size());
        for (PostedWqe post : posts) {
            // Where nothing keeps an order, a WQE's slot stops mattering once it is written.
            boolean ordered = post.rules().inOrder() || post.queue.context.proxied;
            boolean gone = ordered ? nics.passed(post, QueueCounter.RETIRED) : nics.reached(post, Phase.COMPLETED);
            boolean lingers = machine.pcie.lingers(post);
            boolean holdsSignal = post.heldSignal != null && !machine.arrivals.hasLanded(post.heldSignal);
            if (nics.phase(post) != Phase.UNPOSTED && (!gone || lingers || holdsSignal)) {
                int slot = ordered || !nics.passed(post, QueueCounter.TURN) ? nics.slot(post) : Op.NONE;
                put(
                        post.at,
                        nics.phase(post).ordinal(),
                        slot,
                        nics.passed(post, QueueCounter.RUNG) ? 1 : 0,
                        lingers ? 1 : 0);
            }
        }
        return number();
    }

    private int[] leastRotation(int[] key) {
        int size = key.length;
        int[] twice = Arrays.copyOf(key, 2 * size);
        System.arraycopy(key, 0, twice, size, size);
        int best = 0;
        for (int start = period; start < size; start += period) {
            best = Arrays.compare(twice, start, start + size, twice, best, best + size) < 0 ? start : best;
        }
        return Arrays.copyOfRange(twice, best, best + size);
    }

    private void put(long... more) {
        if (length + more.length > words.length) {
            words = Arrays.copyOf(words, 2 * (length + more.length));
        }
        System.arraycopy(more, 0, words, length, more.length);
        length += more.length;
    }

    /** A number for the words put since the last call: the same for the same words. */
    private int number() {
        budget.spend(2L + length);
        Integer number = numbers.get(LongBuffer.wrap(words, 0, length));
        if (number == null) {
            budget.spend(16L * length);
            number = numbers.size();
            numbers.put(LongBuffer.wrap(Arrays.copyOf(words, length)), number);
        }
        length = 0;
        return number;
    }
}
