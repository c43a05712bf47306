package io.fabrictwin.sim.check;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A small random plan. It is dealt out as a chain of hand-offs, most of them right, so that safe plans are common and
 * unsafe ones are wrong in one place.
 */
final class RandomProtocol implements Workload {
    private static final int FLAGS = 3;
    private static final int HALF = 8;

    /** Fills an op whose ranks are all moved on by {@code shift}. */
    private interface Maker extends BiConsumer<Op, IntUnaryOperator> {}

    private final SplittableRandom random;
    private final int ranks;
    private final int[] rankOfLane;
    private final boolean rotated;
    private final boolean twins;
    private final boolean exotic;

    private final int nicShare;
    private final List<List<Maker>> lanes = new ArrayList<>();
    private final Map<List<Integer>, Integer> raised = new HashMap<>();

    private RandomProtocol(long seed) {
        random = new SplittableRandom(seed);
        ranks = random.nextInt(2, 4);
        rotated = oneIn(6);
        twins = oneIn(8);
        exotic = oneIn(4);

        nicShare = pick(0, 5, 8, 10);
        rankOfLane = IntStream.range(0, rotated ? random.nextInt(1, 3) : random.nextInt(2, 5))
                .map(lane -> rotated ? 0 : lane < 2 ? lane : pick(0, random.nextInt(ranks)))
                .toArray();
        Arrays.stream(rankOfLane).forEach(rank -> lanes.add(new ArrayList<>()));
        int holder = 0;
        for (int left = random.nextInt(1, rotated || twins ? 4 : 7); left > 0; left--) {
            holder = handOff(oneIn(6) ? random.nextInt(lanes.size()) : holder);
        }
        access(holder);
    }

    /** @param more further settings, such as noise */
    static Plan plan(long seed, String... more) {
        RandomProtocol protocol = new RandomProtocol(seed);
        return Study.parse(protocol.study(), Path.of("random.yaml"), protocol)
                .with(more)
                .points()
                .get(0)
                .plan();
    }

    static String describe(long seed) {
        Plan plan = plan(seed);
        StringBuilder text =
                new StringBuilder("seed " + seed + " " + plan.contexts().get(0).transport() + "\n");
        for (int rank = 0; rank < plan.ranks(); rank++) {
            for (Lane lane : plan.lanes(rank)) {
                text.append(Explanations.actor(rank, lane)).append('\n');
                LongStream.range(0, lane.script().size()).forEach(index -> text.append("  ")
                        .append(new Explanations(plan).describe(lane, index))
                        .append('\n'));
            }
        }
        return text.toString();
    }

    private String study() {
        return """
                cluster:
                  profile: %s
                  nodes: 1
                  gpus_per_node: %d
                  nic: {delivery: %s, send_queue_depth: %d, max_batch: %d, max_write: %s}
                env: {NCCL_GIN_PROXY_QUEUE_SIZE: %d}
                policy: {posting: %s, empty_put: %s, flush_rings: %s}
                workload: {kind: random}
                """.formatted(
                        pick("p5en-efa", "mi355x-pollara"),
                        ranks,
                        pick("in-order", "any-order"),
                        pick(1, 2, 64, 64),
                        pick(0, 0, 1, 2, 3),
                        pick("8", "1GiB", "1GiB"),
                        pick(1, 2, 64),
                        pick("proxy", "gpu-direct", "gpu-direct"),
                        pick("drop", "post"),
                        pick(true, false));
    }

    /** Returns the lane that is told to go on. */
    private int handOff(int from) {
        int to = random.nextInt(lanes.size());
        int peer = rotated ? random.nextInt(ranks) : rankOfLane[to];
        int flag = random.nextInt(FLAGS);
        if (!oneIn(3)) {
            access(from);
        }
        if (exotic && oneIn(6)) {
            IntStream.range(0, lanes.size())
                    .filter(lane -> rankOfLane[lane] == rankOfLane[from])
                    .forEach(lane -> add(lane, (op, at) -> op.join()));
            return from;
        }
        if (random.nextInt(10) >= nicShare) {
            notification(from, peer, flag);
        } else if (oneIn(4)) {
            return transferAndWait(from, flag);
        } else {
            transfer(from, peer, false, flag, Op.NONE);
            if (oneIn(3)) {
                ending(from, peer);
            }
        }
        if (!oneIn(8)) {
            await(to, flag, raised.getOrDefault(place(peer, flag), 0));
        }
        return to;
    }

    private void notification(int lane, int peer, int flag) {
        boolean relaxed = oneIn(5);
        boolean toAll = !rotated && oneIn(6);
        IntStream.range(0, ranks)
                .filter(rank -> toAll || rank == peer)
                .forEach(rank -> raised.merge(place(rank, flag), 1, Integer::sum));
        long stored = exotic && oneIn(2) ? raised.get(place(peer, flag)) : 0;
        add(lane, (op, at) -> {
            op.notify(toAll ? 0 : at.applyAsInt(peer), flag)
                    .legs(toAll ? ranks : 1)
                    .relaxed(relaxed);
            if (stored > 0) {
                op.store(stored);
            }
        });
    }

    private int transferAndWait(int lane, int flag) {
        int peer = random.nextInt(ranks);
        int counter = oneIn(2) ? flag : Op.NONE;
        transfer(lane, peer, oneIn(2), Op.NONE, counter);
        if (counter != Op.NONE) {
            await(lane, flag, raised.get(place(rankOfLane[lane], flag)));
        } else if (!oneIn(3)) {
            ending(lane, peer);
        }
        return lane;
    }

    private void transfer(int lane, int peer, boolean get, int signal, int counter) {
        int own = rankOfLane[lane];
        int context = oneIn(6) ? 1 : 0;
        boolean aggregate = !get && oneIn(4);
        boolean payload = get || !oneIn(3);
        int from = random.nextInt(2);
        int bytes = oneIn(2) ? HALF : 2 * HALF;
        int offset = bytes == HALF ? pick(0, HALF) : 0;
        raised.merge(place(peer, signal), 1, Integer::sum);
        raised.merge(place(own, counter), 1, Integer::sum);
        add(lane, (op, at) -> {
            int near = at.applyAsInt(own);
            int far = at.applyAsInt(peer);
            (get ? op.get(context, far) : op.put(context, far))
                    .signal(signal)
                    .counter(counter)
                    .aggregate(aggregate);
            if (payload) {
                op.from(get ? far : near, from, offset, bytes).into(get ? near : far, 1 - from, offset, bytes);
            }
        });
    }

    private void ending(int lane, int peer) {
        add(lane, oneIn(3) ? (op, at) -> op.put(0, at.applyAsInt(peer)) : (op, at) -> op.flush(0));
    }

    private void await(int lane, int flag, int raises) {
        long total = Math.max(0, raises * (twins ? 2 : 1) - (oneIn(8) ? 1 : 0) + (oneIn(40) ? 1 : 0));
        boolean exact = oneIn(7);
        add(lane, (op, at) -> op.await(flag, total).exact(exact));
    }

    private void access(int lane) {
        int own = rankOfLane[lane];
        int rank = oneIn(3) ? random.nextInt(ranks) : own;
        int buffer = random.nextInt(2);
        int offset = pick(0, 0, HALF / 2, HALF);
        boolean strided = exotic && oneIn(2);
        boolean writes = oneIn(twins ? 8 : 2);
        if (exotic && oneIn(4)) {
            add(lane, (op, at) -> op.free(at.applyAsInt(own), buffer));
            if (!oneIn(3)) {
                add(lane, (op, at) -> op.alloc(at.applyAsInt(own), buffer, 2 * HALF));
            }
            return;
        }
        add(lane, (op, at) -> (writes ? op.write().target() : op.read().source())
                .set(at.applyAsInt(rank), buffer, strided ? offset / 4 : offset, strided ? 2 : HALF)
                .strided(strided ? 3 : 1, strided ? 4 : HALF));
    }

    private List<Integer> place(int rank, int flag) {
        return List.of(rotated ? 0 : rank, flag);
    }

    private void add(int lane, Maker maker) {
        lanes.get(lane).add(maker);
    }

    private boolean oneIn(int odds) {
        return random.nextInt(odds) == 0;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Override
    public String kind() {
        return "random";
    }

    @Override
    public List<Key<?>> keys() {
        return List.of();
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        int job = plan.job(Job.of(ranks, 0));
        plan.buffer("a", 2 * HALF);
        plan.buffer("b", 2 * HALF);
        plan.flags(FLAGS, index -> "flag " + index);
        plan.ginContexts(2, plan.ginTransport());
        plan.lanes(rank -> {
            List<Lane> own = new ArrayList<>();
            for (int lane = 0; lane < lanes.size(); lane++) {
                List<Maker> ops = lanes.get(lane);
                IntUnaryOperator shift = other -> rotated ? (other + rank) % ranks : other;
                for (int copy = twins ? 2 : 1; copy > 0 && (rotated || rankOfLane[lane] == rank); copy--) {
                    Script script = Script.times(
                            ops.size(), (index, op) -> ops.get((int) index).accept(op, shift));
                    own.add(Lane.of("lane " + own.size(), job, script));
                }
            }
            return own;
        });
    }
}
