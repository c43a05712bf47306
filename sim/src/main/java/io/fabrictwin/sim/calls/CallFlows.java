package io.fabrictwin.sim.calls;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.Fault;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.model.plan.StreamProgram;
import io.fabrictwin.sim.shortcut.CallLoad;
import io.fabrictwin.sim.shortcut.ShortPlan;
import io.fabrictwin.sim.shortcut.Weights;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import io.fabrictwin.sim.timed.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The short cut {@value StepRun#NAME} for a job whose many calls go in lock step between ops of its own, as a weight sync's
 * buckets do. Of calls that differ only in size, and in which of alike nodes they run, the smallest and the largest are
 * simulated op by op. Every call then runs as one flow ({@link io.fabrictwin.sim.lane.CallFlow}), with a time on the line
 * between theirs.
 *
 * <p>What is lost: members start and end a call together, and its buffers are not watched for races.
 */
public final class CallFlows implements Weights {
    /** Over all ranks. With fewer, simulating each call takes no longer. */
    private static final int LEAST_LAUNCHES = 1000;

    /** Sizes further apart than this get a third measurement between them. */
    private static final int WIDE_RANGE = 8;

    private record GroupCall(LibraryCall call, int group) {
        int rank(int member) {
            return call.groups().rank(group, member);
        }
    }

    /** @param places each member's rank, with nodes renumbered in the order of their first members if all are alike */
    private record CallLikeness(CallFamily family, List<Integer> places) {}

    private record MeasuredCall(GroupCall made, CallLoad load) {}

    private final Plan plan;
    private final Map<GroupCall, Integer> indices = new LinkedHashMap<>();
    private final Map<Integer, CallLoad> loads = new HashMap<>();
    private final SortedSet<String> shortcuts = new TreeSet<>();
    private final boolean nodesAreAlike;
    private long launches;

    private CallFlows(Plan plan) {
        this.plan = plan;
        Fabric fabric = plan.fabric();
        nodesAreAlike = fabric.asymmetry().isEmpty()
                && fabric.size() == plan.cluster().nodes() * fabric.perNode()
                && plan.cluster().interconnect().nodesPerDomain() == 1
                && plan.noise().stragglerRank() < 0;
    }

    /** A fault that starts or ends during the run would be measured as it is at the start. */
    public static boolean appliesTo(Plan plan) {
        return plan.jobs().size() == 1
                && plan.jobs().get(0).callsInLockStep()
                && plan.cluster().faults().stream().allMatch(Fault::isPermanent);
    }

    /** Empty if the plan has too few calls to gain, or one that cannot end. */
    public static Optional<ShortPlan> shorten(Plan plan, StepRun.OpEngine engine) {
        CallFlows flows = new CallFlows(plan);
        List<List<Lane>> streams =
                IntStream.range(0, plan.ranks()).mapToObj(flows::streams).toList();
        if (flows.launches < LEAST_LAUNCHES) {
            return Optional.empty();
        }
        try {
            flows.indices.keySet().stream()
                    .collect(Collectors.groupingBy(flows::likeness, LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .forEach(family -> flows.measure(family, engine));
        } catch (CallCost.StuckCall stuck) {
            return Optional.empty();
        }
        return Optional.of(new ShortPlan(
                plan.withLanes(
                        rank -> Stream.concat(plan.lanesByRank().apply(rank).stream(), streams.get(rank).stream())
                                .toList()),
                flows,
                Stream.concat(Stream.of(StepRun.NAME), flows.shortcuts.stream()).toList()));
    }

    private CallLikeness likeness(GroupCall made) {
        Cluster cluster = plan.cluster();
        Map<Integer, Integer> nodes = new HashMap<>();
        List<Integer> places = IntStream.range(0, made.call.groups().size())
                .map(made::rank)
                .mapToObj(rank -> nodesAreAlike
                        ? nodes.computeIfAbsent(cluster.nodeOf(rank), any -> nodes.size()) * cluster.gpusPerNode()
                                + cluster.gpuOf(rank)
                        : rank)
                .toList();
        return new CallLikeness(CallFamily.of(made.call), places);
    }

    private List<Lane> streams(int rank) {
        StreamProgram program = plan.programs().get(0);
        Map<Integer, List<Script>> byStream = new TreeMap<>();
        for (StreamOp next : program.ops(rank)) {
            byStream.computeIfAbsent(next.stream(), any -> new ArrayList<>())
                    .add(
                            next instanceof StreamOp.Launch launch
                                    ? marker(launch, rank)
                                    : ((StreamOp.Ops) next).script());
        }
        return byStream.entrySet().stream()
                .map(stream -> Lane.of(
                        program.streams().get(stream.getKey()), program.job(), Script.sequence(stream.getValue())))
                .toList();
    }

    private Script marker(StreamOp.Launch launch, int rank) {
        LibraryCall call = launch.calls().get(0).call();
        assert !call.op().isPointToPoint() : "a job in lock step makes only whole collectives";
        int index = indices.computeIfAbsent(new GroupCall(call, call.groups().groupOf(rank)), any -> indices.size());
        launches++;
        return Script.of(op -> op.wholeCall(index));
    }

    private void measure(List<GroupCall> family, StepRun.OpEngine engine) {
        List<GroupCall> bySize = family.stream()
                .sorted(Comparator.comparingLong(made -> made.call.bytes()))
                .toList();
        GroupCall least = bySize.get(0);
        GroupCall most = bySize.get(bySize.size() - 1);
        GroupCall between = most.call.bytes() > WIDE_RANGE * least.call.bytes() ? bySize.get(bySize.size() / 2) : most;
        NavigableMap<Long, MeasuredCall> measured = new TreeMap<>();
        for (GroupCall made : List.of(least, between, most)) {
            measured.computeIfAbsent(made.call.bytes(), any -> new MeasuredCall(made, measure(made, engine)));
        }
        Map<List<Object>, Usage> moved = new HashMap<>();
        for (GroupCall made : family) {
            long bytes = made.call.bytes();
            CallLoad below = measured.floorEntry(bytes).getValue().load;
            MeasuredCall larger = measured.ceilingEntry(bytes).getValue();
            CallLoad above = larger.load;
            Usage usage = moved.computeIfAbsent(
                    List.of(above.bytes(), made.call.communicator(), made.group), any -> onNodesOf(made, larger));
            double share = (double) (bytes - below.bytes()) / Math.max(1, above.bytes() - below.bytes());
            double time = below.time() + share * (above.time() - below.time());
            loads.put(
                    indices.get(made),
                    new CallLoad(
                            above.members(),
                            above.channels(),
                            bytes,
                            time,
                            above.cause(),
                            usage,
                            above.totals(),
                            (double) bytes / above.bytes()));
        }
    }

    private Usage onNodesOf(GroupCall made, MeasuredCall like) {
        Cluster cluster = plan.cluster();
        Map<Integer, Integer> nodes = new HashMap<>();
        IntStream.range(0, made.call.groups().size())
                .forEach(
                        member -> nodes.put(cluster.nodeOf(like.made.rank(member)), cluster.nodeOf(made.rank(member))));
        return like.load.usage().onOtherNodes(node -> nodes.getOrDefault(node, node));
    }

    private CallLoad measure(GroupCall made, StepRun.OpEngine engine) {
        RankGroups groups = made.call.groups();
        StepRun.OpTiming run = CallCost.alone(plan, made.call, OptionalInt.of(made.group), engine);
        Timing.OfJob job = run.timing().jobs().get(0);
        shortcuts.addAll(run.shortcuts());
        Tally totals = new Tally();
        totals.payload = job.wireBytes();
        totals.doorbells = job.doorbells();
        double time = (double) Collections.max(job.milestones());
        return new CallLoad(
                groups.size(),
                made.call.channels(),
                made.call.bytes(),
                time,
                job.path().largest(),
                run.usage(),
                totals,
                1);
    }

    @Override
    public CallLoad call(int index) {
        return Objects.requireNonNull(loads.get(index));
    }

    @Override
    public int lanes(int rank, int place) {
        return NONE.lanes(rank, place);
    }

    @Override
    public int[] queuePairs(int rank, int context, int peer) {
        return NONE.queuePairs(rank, context, peer);
    }
}
