package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.library.LibraryProgram;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.library.schedule.BlockId;
import io.fabrictwin.model.library.schedule.CallSchedule;
import io.fabrictwin.model.library.schedule.ChannelSet;
import io.fabrictwin.model.library.schedule.Lowering;
import io.fabrictwin.model.library.schedule.RingSchedule;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.fold.Rails;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Shrinks the library's part of a plan before it is timed, by no more than its size calls for: a small plan not at all, a
 * larger one by {@link Bundles}, and one that is still large by an {@link Outline} of each pipeline. A large all-to-all goes in
 * {@link WholeMessages}.
 */
public final class Shortcuts implements Weights {
    /** Some ten milliseconds of simulation. */
    private static final double QUICK_OPS = 50_000;

    /** An all-to-all of fewer simulated messages takes a few seconds slice by slice. */
    private static final double QUICK_MESSAGES = 20_000;

    /** Where a short cut is known to be rougher, a plan must be so many times larger before it is taken. */
    private static final double RELUCTANCE = 12;

    private static final long SHORT_SHARE = 4 * Size.MIB;
    private static final double NEVER = Double.POSITIVE_INFINITY;

    private final Plan plan;
    private final List<LibraryProgram> programs;
    private final Bundles bundles;
    private final boolean outlines;
    private final Rails rails;
    private final WholeMessages whole;
    private final boolean onlyRings;
    private final Map<Integer, int[]> weightsByRank = new ConcurrentHashMap<>();

    /** Whether a stage that {@link Outline#isTight} has been lowered. */
    private volatile boolean tight;

    /** @param leastPeers from which an all-to-all goes in whole messages */
    private Shortcuts(Plan plan, Rails rails, boolean bundled, boolean outlines, double leastPeers) {
        this.plan = plan;
        this.rails = rails;
        this.outlines = outlines;
        programs = plan.programs().stream().map(LibraryProgram.class::cast).toList();
        bundles = new Bundles(programs.stream()
                .filter(program -> bundled)
                .flatMap(program -> program.channelSets().stream())
                .toList());
        whole = new WholeMessages(plan, schedules().toList(), leastPeers);
        onlyRings = schedules().allMatch(RingSchedule.class::isInstance);
    }

    /** @param rails those that are enough, by {@link OneRail}. A small plan keeps all */
    public static ShortPlan apply(Plan plan, Rails rails) {
        if (plan.programs().isEmpty()) {
            return ShortPlan.exact(plan);
        }
        Shortcuts everyRail = new Shortcuts(plan, Rails.ALL, true, false, NEVER);
        OpCounts ops = everyRail.opsOfBusiest();
        double ranks = NodeFold.of(plan, plan.fabric()).ranks();
        double simulated = ranks / rails.gpusAlike();
        if (ops.exact() * simulated <= QUICK_OPS) {
            boolean small = rails.gpusAlike() == 1 || Math.max(ops.exact(), ops.bundled()) * ranks <= QUICK_OPS;
            return small ? ShortPlan.exact(plan) : new Shortcuts(plan, rails, false, false, NEVER).shortPlan();
        }
        if (ops.bundled() * simulated <= QUICK_OPS) {
            return new Shortcuts(plan, rails, true, false, NEVER).shortPlan();
        }
        // Whole messages are roughest where each has few slices, and one rail may have few enough of those to run.
        double leastPeers = QUICK_MESSAGES / (everyRail.hasLongStages() ? ranks : simulated);
        return new Shortcuts(plan, rails, true, true, leastPeers).shortPlan();
    }

    /** Bundled too, whatever the plan's size. */
    public static ShortPlan outlined(Plan plan, Rails rails) {
        return new Shortcuts(plan, rails, true, true, NEVER).shortPlan();
    }

    /** Bundled and outlined too, whatever the plan's size. */
    public static ShortPlan inWholeMessages(Plan plan, Rails rails) {
        return new Shortcuts(plan, rails, true, true, 0).shortPlan();
    }

    private record OpCounts(double exact, double bundled) {}

    /**
     * Of a few ranks, the most ops that one has: in the exact plan, and in this one. They count for less where the next short
     * cut would be rough. Under hashing a bundle goes at the pace of its unluckiest member on every hop.
     */
    private OpCounts opsOfBusiest() {
        int firstCaller = IntStream.range(0, plan.ranks())
                .filter(rank ->
                        programs.stream().anyMatch(program -> !program.ops(rank).isEmpty()))
                .findFirst()
                .orElse(0);
        List<List<LibraryProgram.BlockLane>> ranks = IntStream.of(firstCaller, plan.ranks() / 2, plan.ranks() - 1)
                .distinct()
                .mapToObj(this::lowered)
                .toList();
        double bundled = most(ranks, lane -> lane.lane().script().size()) / (tight ? RELUCTANCE : 1);
        boolean hashed = plan.cluster().network().routing() == Network.Routing.HASH;
        boolean staggers =
                programs.stream().flatMap(program -> program.calls().stream()).anyMatch(this::fallsIntoFile);
        boolean sparse = schedules().anyMatch(schedule -> schedule instanceof RingSchedule ring && ring.isSparse());
        double exact = most(ranks, lane -> (double) lane.lane().script().size() * weight(lane));
        return new OpCounts(exact / (hashed || staggers || sparse ? RELUCTANCE : 1), bundled);
    }

    private static double most(
            List<List<LibraryProgram.BlockLane>> ranks, ToDoubleFunction<LibraryProgram.BlockLane> ops) {
        return ranks.stream()
                .mapToDouble(lanes -> lanes.stream().mapToDouble(ops).sum())
                .max()
                .orElse(0);
    }

    /** Under Simple, small slices that leave a NIC one after another stay apart, and so fill a pipeline sooner than a bundle. */
    private boolean fallsIntoFile(LibraryCall call) {
        return !plan.contexts().isEmpty()
                && call.protocol().equals(Protocol.SIMPLE.toString())
                && call.bytes() < SHORT_SHARE * call.channels();
    }

    private ShortPlan shortPlan() {
        List<String> names = new ArrayList<>();
        if (bundles.mergesAny()) {
            names.add(Bundles.NAME);
        }
        if (outlines && hasLongStages()) {
            names.add(Outline.NAME);
        }
        if (whole.shortensAny()) {
            names.add(WholeMessages.NAME);
        }
        if (rails.count() > 1) {
            names.add(OneRail.NAME);
        }
        return names.isEmpty() ? ShortPlan.exact(plan) : new ShortPlan(whole.with(this::lanes), this, names);
    }

    private boolean hasLongStages() {
        return schedules().anyMatch(schedule -> schedule.longestStage() >= Outline.LEAST_PIECES);
    }

    private Stream<CallSchedule> schedules() {
        return programs.stream().flatMap(program -> program.calls().stream().map(program::schedule));
    }

    private List<LibraryProgram.BlockLane> lowered(int rank) {
        Lowering lowering = new RankLowering();
        return programs.stream()
                .flatMap(program -> program.lanes(rank, lowering).stream())
                .toList();
    }

    private List<Lane> lanes(int rank) {
        if (rank % rails.gpusAlike() != 0) {
            return List.of();
        }
        List<Lane> own = plan.lanesByRank().apply(rank);
        List<LibraryProgram.BlockLane> lowered = lowered(rank);
        weightsByRank.put(
                rank,
                IntStream.concat(
                                own.stream().mapToInt(lane -> 1),
                                lowered.stream().mapToInt(this::weight))
                        .toArray());
        return Stream.concat(own.stream(), lowered.stream().map(LibraryProgram.BlockLane::lane))
                .toList();
    }

    private int weight(LibraryProgram.BlockLane lane) {
        BlockId block = lane.block();
        return block == null ? 1 : bundles.weight(block.channels(), block.channel());
    }

    private final class RankLowering implements Lowering {
        private final UnaryOperator<CallSchedule> schedules = whole.ofRank();

        @Override
        public CallSchedule schedule(CallSchedule exact) {
            return schedules.apply(exact);
        }

        @Override
        public boolean keeps(ChannelSet channels, int channel) {
            return bundles.weight(channels, channel) > 0
                    && (rails.gpusAlike() > 1 || channels.way(channel) % rails.count() == 0);
        }

        @Override
        public Script stage(List<Primitive> runs) {
            if (!outlines && Outline.isTight(runs.get(0))) {
                tight = true;
            }
            return outlines && Outline.shortens(runs) ? Outline.of(runs) : Lowering.super.stage(runs);
        }
    }

    @Override
    public boolean hashesAverageOut() {
        return plan.jobs().size() == programs.size()
                && schedules().allMatch(schedule -> whole.peers(schedule) >= WholeMessages.MANY_PEERS);
    }

    @Override
    public Rails rails() {
        return rails;
    }

    @Override
    public int lanes(int rank, int place) {
        return Objects.requireNonNull(weightsByRank.get(rank), "a rank's lanes are made before they are weighed")[
                place];
    }

    /** A ring's channels wait for each other in every step until they have drifted apart. A pipeline's just queue up. */
    @Override
    public boolean drifts() {
        return onlyRings;
    }

    @Override
    public int[] queuePairs(int rank, int context, int peer) {
        int[] members = whole.members(context);
        return members == null ? bundles.members(context) : members;
    }
}
