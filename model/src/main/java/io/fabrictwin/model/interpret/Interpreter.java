package io.fabrictwin.model.interpret;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan on arrays, one op at a time, in an order that a seed picks. A safe plan leaves the same bytes in every order.
 *
 * <p>It knows no doorbells and no weak memory, which are the checker's: each op takes effect at once, and a put or get
 * joins a queue for its context and peer, whose head may land at any later moment. A put reads its source as it lands.
 */
public final class Interpreter {
    /** A lane or a queue goes on for up to 2 to this power steps before another has its turn. */
    private static final int LONGEST_BURST = 8;

    private final Plan plan;
    private final Values values;
    private final RankMemory memory;
    private final long[][] flags;
    private final List<LaneCursor> lanes = new ArrayList<>();
    private final Map<QueueId, Deque<Posted>> queues = new HashMap<>();

    /** Each takes one step, and says whether it could. */
    private final List<BooleanSupplier> actors = new ArrayList<>();

    private record QueueId(int rank, int context, int peer) {}

    private record Posted(Values.Site site, Op op) {}

    public Interpreter(Plan plan) {
        this(plan, Values.EXACT);
    }

    public Interpreter(Plan plan, Values values) {
        this.plan = plan;
        this.values = values;
        memory = new RankMemory(plan);
        flags = new long[plan.ranks()][plan.flags().size()];
        for (int rank = 0; rank < plan.ranks(); rank++) {
            Map<Integer, List<LaneCursor>> teams = new HashMap<>();
            List<Lane> own = plan.lanes(rank);
            for (int place = 0; place < own.size(); place++) {
                List<LaneCursor> team = teams.computeIfAbsent(own.get(place).job(), job -> new ArrayList<>());
                LaneCursor lane = new LaneCursor(rank, place, own.get(place), team);
                team.add(lane);
                lanes.add(lane);
                actors.add(lane::step);
            }
        }
    }

    public RankMemory memory() {
        return memory;
    }

    /** Runs until nothing can move. Returns the hang, if any lane is then stuck. */
    public Optional<Finding> run(long seed) {
        Random random = new Random(seed);
        boolean moved = true;
        while (moved) {
            moved = false;
            List<BooleanSupplier> order = new ArrayList<>(actors);
            Collections.shuffle(order, random);
            for (BooleanSupplier actor : order) {
                for (int burst = 1 << random.nextInt(LONGEST_BURST); burst > 0 && actor.getAsBoolean(); burst--) {
                    moved = true;
                }
            }
        }
        List<Explanations.Blocked> stuck = lanes.stream()
                .filter(lane -> lane.next < lane.script.size())
                .map(lane -> new Explanations.Blocked(lane.rank, lane.lane, lane.next, ""))
                .toList();
        return stuck.isEmpty() ? Optional.empty() : Optional.of(new Explanations(plan).hang(stuck, List.of()));
    }

    private final class LaneCursor {
        private final int rank;
        private final int place;
        private final Lane lane;
        private final Script script;
        private final List<LaneCursor> team;
        private long next;
        private long joins;

        /** The op under way, once it has been read. */
        private @Nullable Op current;

        LaneCursor(int rank, int place, Lane lane, List<LaneCursor> team) {
            this.rank = rank;
            this.place = place;
            this.lane = lane;
            this.team = team;
            script = lane.script().cursor();
        }

        boolean step() {
            if (next == script.size()) {
                return false;
            }
            Op op = current;
            if (op == null) {
                current = new Op();
                script.op(next, current);
                joins += current.kind() == OpKind.JOIN ? 1 : 0;
                return true;
            }
            if (isBlocked(op)) {
                return false;
            }
            execute(new Values.Site(rank, place, next++), op);
            current = null;
            return true;
        }

        private boolean isBlocked(Op op) {
            return switch (op.kind()) {
                case WAIT -> IntStream.range(0, op.legs()).anyMatch(leg -> !op.passes(flags[rank][op.signal() + leg]));
                case JOIN -> team.stream().anyMatch(other -> other.joins < joins);
                case FLUSH ->
                    IntStream.range(0, plan.ranks())
                            .mapToObj(peer -> queues.get(new QueueId(rank, op.context(), peer)))
                            .anyMatch(queue -> queue != null && !queue.isEmpty());
                default -> false;
            };
        }
    }

    private void execute(Values.Site site, Op op) {
        IntStream legs = IntStream.range(0, op.legs());
        Range target = op.target();
        switch (op.kind()) {
            case PUT, GET -> post(site, op);
            case NOTIFY -> legs.forEach(leg -> raise(op.peer() + leg, op));
            case READ -> legs.forEach(leg -> values.read(site, op, leg, memory.load(op.source(), leg)));
            case WRITE ->
                legs.forEach(leg -> {
                    byte[] bytes = new byte[Math.toIntExact(target.bytes())];
                    values.write(site, op, leg, bytes);
                    store(site, target, leg, bytes);
                });
            case COPY -> legs.forEach(leg -> store(site, target, leg, memory.load(op.source(), leg)));
            case REDUCE -> {
                Stream<byte[]> addend = op.addend().isEmpty() ? Stream.empty() : Stream.of(memory.load(op.addend(), 0));
                List<byte[]> terms = Stream.concat(legs.mapToObj(leg -> memory.load(op.source(), leg)), addend)
                        .toList();
                store(site, target, 0, values.reduce(site, op, terms));
            }
            case ALLOC -> memory.allocate(site.rank(), target.buffer(), target.bytes());
            case FREE -> memory.free(site.rank(), target.buffer());
            case SKIP, WAIT, FENCE, FLUSH, JOIN, COMPUTE, ROUND, MILESTONE -> {}
        }
    }

    private void post(Values.Site site, Op op) {
        queues.computeIfAbsent(new QueueId(site.rank(), op.context(), op.peer()), id -> {
                    // This refuses a peer that the context was never connected to.
                    plan.wiring().queuePair(id.rank(), id.context(), id.peer());
                    Deque<Posted> queue = new ArrayDeque<>();
                    actors.add(() -> land(queue.poll()));
                    return queue;
                })
                .add(new Posted(site, op));
    }

    private boolean land(@Nullable Posted posted) {
        if (posted == null) {
            return false;
        }
        Op op = posted.op();
        store(posted.site(), op.target(), 0, memory.load(op.source(), 0));
        if (op.signal() != Op.NONE) {
            raise(op.peer(), op);
        }
        if (op.counter() != Op.NONE) {
            flags[posted.site().rank()][op.counter()]++;
        }
        return true;
    }

    private void raise(int rank, Op op) {
        flags[rank][op.signal()] = op.raised(flags[rank][op.signal()]);
    }

    private void store(Values.Site site, Range target, int leg, byte[] bytes) {
        if (!target.isEmpty()) {
            values.storing(site, target, leg);
            memory.store(target, leg, bytes);
        }
    }
}
