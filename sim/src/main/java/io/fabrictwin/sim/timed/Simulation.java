package io.fabrictwin.sim.timed;

import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.fold.Mirrors;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.lane.CallFlow;
import io.fabrictwin.sim.lane.JoinBarrier;
import io.fabrictwin.sim.lane.LanePlace;
import io.fabrictwin.sim.lane.LaneRun;
import io.fabrictwin.sim.network.FluidNetwork;
import io.fabrictwin.sim.network.NetworkModel;
import io.fabrictwin.sim.nic.NicState;
import io.fabrictwin.sim.shortcut.ShortPlan;
import io.fabrictwin.sim.shortcut.Weights;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.state.JobClock;
import io.fabrictwin.sim.steady.SteadyStates;
import io.fabrictwin.sim.telemetry.Excerpt;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Tracer;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass through a plan, from empty queues until nothing more can happen. */
public final class Simulation {
    /** A WQE's way through the NIC and the network costs about as much as so many ops. */
    public static final int OPS_A_WQE = 8;

    private final ClusterState state;
    private final NetworkModel network;
    private final Usage usage;
    private final Tally[] totals;
    private final NicState nics;
    private final Weights weights;
    private final Mirrors mirrors;
    private final Excerpt excerpt;
    private final List<LaneRun> lanes = new ArrayList<>();
    private final Set<Approximation> allowed;
    private final Map<Integer, CallFlow> calls = new TreeMap<>();

    /** Hears now and then how far a pass is. */
    @FunctionalInterface
    public interface Pulse {
        /** @param work the ops that have been run, and {@link #OPS_A_WQE} for each WQE that has completed */
        void beat(long ops, double work);
    }

    /** @param tracer hears every span in place of the report's excerpt, if given */
    public Simulation(
            ShortPlan timed,
            Fabric fabric,
            NodeFold fold,
            Set<Approximation> allowed,
            SplittableRandom random,
            @Nullable Tracer tracer) {
        this.allowed = allowed;
        excerpt = new Excerpt(fold);
        weights = timed.weights();
        state = new ClusterState(
                timed.plan(),
                fabric,
                fold,
                tracer == null ? excerpt : tracer,
                random,
                allowed.contains(Approximation.SHARED_SOLVES));
        usage = new Usage(timed.plan(), fabric, fold);
        totals = Stream.generate(Tally::new).limit(state.jobs.length).toArray(Tally[]::new);
        network = new FluidNetwork(state, usage, totals);
        nics = new NicState(state, network, weights);
        mirrors = new Mirrors(timed.plan(), fold);
    }

    /** @param lanesByRank those of each simulated rank */
    public Timing run(List<List<Lane>> lanesByRank, Pulse pulse) {
        for (int rank = 0; rank < lanesByRank.size(); rank++) {
            Clock.heedInterrupt();
            launch(rank, lanesByRank.get(rank));
        }
        // A switch's queue sees only messages, so one job's skipped turns would be hidden from another that waits in
        // it.
        boolean sharesQueues =
                state.jobs.length > 1 && state.plan.cluster().network().queues() != Network.Queues.NONE;
        SteadyStates steady = new SteadyStates(
                state, allowed.contains(Approximation.STEADY_STATE) && !sharesQueues ? lanes : List.of());
        int[] pulses = {0};
        state.clock.run(state.fairShare::settle, () -> {
            // Counting visits every lane, so it is done less often where there are many.
            if (++pulses[0] > lanes.size() / 256) {
                pulses[0] = 0;
                long ops = opsRun();
                pulse.beat(ops, ops + (double) OPS_A_WQE * nics.completed());
            }
        });
        if (!state.fairShare.isIdle()) {
            // Its lane would otherwise be reported as a hang of the user's protocol.
            throw new IllegalStateException("the simulator lost a flow");
        }
        Set<Approximation> used = EnumSet.noneOf(Approximation.class);
        if (steady.hasSkipped()) {
            used.add(Approximation.STEADY_STATE);
        }
        if (state.fairShare.hasSharedSolves()) {
            used.add(Approximation.SHARED_SOLVES);
        }
        if (state.fold.leavesOutRanks()
                && (state.plan.noise().jitter() > 0 || state.fabric.asymmetry().isPresent())) {
            used.add(Approximation.SAMPLED_NODES);
        }
        return timing(used);
    }

    private void launch(int rank, List<Lane> own) {
        Map<Integer, JoinBarrier> barriers = new HashMap<>();
        for (int place = 0; place < own.size(); place++) {
            Lane lane = own.get(place);
            LaneRun run = new LaneRun(
                    state,
                    nics,
                    new LanePlace(
                            rank,
                            lanes.size(),
                            weights.lanes(rank, place),
                            lane,
                            mirrors.script(rank, place, lane),
                            allowed.contains(Approximation.REUSED_TURNS),
                            barriers.computeIfAbsent(lane.job(), job -> new JoinBarrier()),
                            index -> calls.computeIfAbsent(index, any -> CallFlow.of(state, weights.call(index)))));
            lanes.add(run);
            run.launch();
        }
    }

    private long opsRun() {
        return lanes.stream().mapToLong(LaneRun::opsRun).sum();
    }

    /** What each resource carried, once the pass has run. */
    public Usage usage() {
        return usage;
    }

    private Timing timing(Set<Approximation> used) {
        lanes.forEach(lane -> lane.report(usage, totals));
        nics.closeAll();
        network.report();
        calls.values().forEach(call -> call.report(usage, totals[0]));
        PassFindings findings = new PassFindings(state, nics, network, lanes);
        boolean fits = state.ledger.shortage().isEmpty();
        List<Timing.OfJob> jobs = new ArrayList<>();
        int copies = state.fold.copies() * state.fold.rails().count();
        int rounds = 1;
        long end = 0;
        for (int i = 0; i < totals.length; i++) {
            JobClock job = state.jobs[i];
            List<Long> times = job.roundTimes();
            rounds = Math.max(rounds, times.size());
            end = Math.max(end, job.end());
            jobs.add(new Timing.OfJob(
                    findings.status(i),
                    fits && job.isFinished() && !network.hasFailed(i) ? times : List.of(),
                    job.milestones(),
                    job.criticalPath,
                    Usage.perRound(totals[i].doorbells * copies, times.size()),
                    Usage.perRound(totals[i].payload * copies, times.size())));
        }
        Telemetry telemetry = new Telemetry(
                usage.counters(rounds, end),
                excerpt.spans(state.plan.ranks()),
                state.ledger.history(end),
                usage.traffic(rounds),
                IntStream.range(0, jobs.size())
                        .boxed()
                        .flatMap(job -> jobs.get(job).path().shares(job))
                        .toList(),
                List.of());
        return new Timing(jobs, state.ledger.peak(), findings.all(), telemetry, usage.notes(), opsRun(), used);
    }
}
