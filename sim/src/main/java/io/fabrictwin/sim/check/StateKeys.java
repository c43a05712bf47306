package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.sim.check.Nics.Cursor;
import io.fabrictwin.sim.check.Nics.Phase;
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
    private final Machine machine;
    private final Unrolled code;
    private final Budget budget;
    private final int ranks;
    private final List<List<Track>> tracksByRank = new ArrayList<>();
    private final List<List<Post>> postsByTrack;

    /** State that does not follow from how far each lane and WQE has got. */
    private final Map<Integer, List<Flag>> unsteadyFlags;

    private final Map<Integer, List<Unrolled.Region>> mortalBuffers;

    /** By track, a number that it shares with the tracks that do the same. */
    private final int[] roles;

    /** By how many places a key can be rotated. */
    private final int period;

    private final Map<LongBuffer, Integer> numbers = new HashMap<>();
    private long[] words = new long[16];
    private int length;

    StateKeys(Machine machine, Budget budget) {
        this.machine = machine;
        this.budget = budget;
        code = machine.code;
        ranks = code.plan.ranks();
        IntStream.range(0, ranks).forEach(rank -> tracksByRank.add(new ArrayList<>()));
        code.tracks.forEach(track -> tracksByRank.get(track.rank).add(track));
        postsByTrack = code.tracks.stream()
                .map(track -> track.steps.stream()
                        .filter(Post.class::isInstance)
                        .map(Post.class::cast)
                        .toList())
                .toList();
        unsteadyFlags = code.flags.stream()
                .filter(flag -> !flag.rises())
                .sorted(Comparator.comparingInt(flag -> flag.index))
                .collect(Collectors.groupingBy(flag -> flag.rank));
        mortalBuffers = code.lifetimes.keySet().stream()
                .sorted(Comparator.comparingInt(Unrolled.Region::buffer))
                .collect(Collectors.groupingBy(Unrolled.Region::rank));
        roles = code.tracks.stream().mapToInt(this::role).toArray();
        List<List<Integer>> casts = tracksByRank.stream()
                .map(tracks ->
                        tracks.stream().map(track -> roles[track.id]).sorted().toList())
                .toList();
        int shift = IntStream.rangeClosed(1, ranks)
                .filter(by -> ranks % by == 0 && casts.subList(by, ranks).equals(casts.subList(0, ranks - by)))
                .findFirst()
                .orElse(ranks);
        period = (code.tracks.size() + ranks) / (ranks / shift);
    }

    private int role(Track track) {
        put(track.lane.job(), track.isCut() ? 1 : 0);
        Op op = new Op();
        for (Step step : track.steps) {
            step.op(op);
            put(step.index, op.kind().ordinal(), op.context(), op.signal(), op.counter(), op.legs(), op.value());
            put(op.isAggregate() ? 1 : 0, op.isRelaxed() ? 1 : 0, op.isExact() ? 1 : 0, op.isStore() ? 1 : 0);
            put(op.mask(), op.isTag() ? 1 : 0, op.isNicFence() ? 1 : 0, op.isHeldBack() ? 1 : 0);
            put(op.peer() == Op.NONE ? Op.NONE : Math.floorMod(op.peer() - track.rank, ranks));
            for (Access access : Access.of(step, op)) {
                put(Math.floorMod(access.rank() - track.rank, ranks), access.buffer(), access.writes() ? 1 : 0);
                put(access.start(), access.rowBytes(), access.rows(), access.stride());
            }
            put(Long.MIN_VALUE);
        }
        return number();
    }

    /** The key of the machine's present state. */
    IntBuffer key() {
        int[] key = new int[code.tracks.size() + ranks];
        int next = 0;
        for (int rank = 0; rank < ranks; rank++) {
            int first = next;
            for (Track track : tracksByRank.get(rank)) {
                key[next++] = progress(track);
            }
            Arrays.sort(key, first, next);
            unsteadyFlags.getOrDefault(rank, List.of()).forEach(flag -> put(flag.index, machine.value(flag)));
            mortalBuffers.getOrDefault(rank, List.of()).forEach(region -> put(machine.isLive(region) ? 1 : 0));
            key[next++] = number();
        }
        budget.spend(8L * key.length);
        return IntBuffer.wrap(leastRotation(key));
    }

    private int progress(Track track) {
        Nics nics = machine.nics;
        put(roles[track.id], machine.position(track), machine.stage(track));
        if (machine.next(track) instanceof Step.Flush flush && flush.context.proxied && machine.stage(track) > 0) {
            IntStream.range(0, flush.context.queues.size()).forEach(queue -> put(machine.mark(track, queue)));
        }
        for (Arrival arrival : machine.arrivals.inFlight(track)) {
            put(Long.MIN_VALUE, arrival.step.at, Math.floorMod(arrival.flag.rank - track.rank, ranks));
        }
        List<Post> posts = postsByTrack.get(track.id);
        budget.spend(posts.size());
        for (Post post : posts) {
            // Where nothing keeps an order, a WQE's slot stops mattering once it is written.
            boolean ordered = post.rules().inOrder() || post.queue.context.proxied;
            boolean gone = ordered ? nics.passed(post, Cursor.RETIRED) : nics.reached(post, Phase.COMPLETED);
            boolean lingers = machine.pcie.lingers(post);
            boolean holdsSignal = post.heldSignal != null && !machine.arrivals.hasLanded(post.heldSignal);
            if (nics.phase(post) != Phase.UNPOSTED && (!gone || lingers || holdsSignal)) {
                int slot = ordered || !nics.passed(post, Cursor.TURN) ? nics.slot(post) : Op.NONE;
                put(post.at, nics.phase(post).ordinal(), slot, nics.passed(post, Cursor.RUNG) ? 1 : 0, lingers ? 1 : 0);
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
