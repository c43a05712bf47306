package io.fabrictwin.sim.timed;

import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.fold.Mirrors;
import io.fabrictwin.sim.fold.NodeFold;
import io.fabrictwin.sim.telemetry.Excerpt;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Tracer;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One pass through a plan, from empty queues until nothing more can happen. */
public final class Simulation {
    private final Machine machine;
    private final Mirrors mirrors;
    private final Excerpt excerpt = new Excerpt();

    /** @param tracer hears every span in place of the report's excerpt, if given */
    public Simulation(Plan plan, Fabric fabric, NodeFold fold, SplittableRandom random, @Nullable Tracer tracer) {
        machine = new Machine(plan, fabric, fold, tracer == null ? excerpt : tracer, random);
        mirrors = new Mirrors(plan, fold);
        Arrays.setAll(machine.ranks, id -> new Rank(machine, id));
    }

    /** @param lanes those of each simulated rank */
    public Timing run(List<List<Lane>> lanes, boolean foldSteps) {
        for (Rank rank : machine.ranks) {
            machine.clock.heedInterruptNow();
            launch(rank, lanes.get(rank.id));
        }
        Noise noise = machine.plan.noise();
        boolean folds = foldSteps && noise.jitter() == 0 && noise.stragglerRank() < 0;
        machine.clock.run(machine.network::settle, folds ? new StepFolder(machine, excerpt)::look : () -> {});
        if (!machine.network.isIdle()) {
            // Its lane would otherwise be reported as a hang of the user's protocol.
            throw new IllegalStateException("the simulator lost a flow");
        }
        return timing();
    }

    private void launch(Rank rank, List<Lane> lanes) {
        Map<Integer, Barrier> barriers = new HashMap<>();
        for (int place = 0; place < lanes.size(); place++) {
            Lane lane = lanes.get(place);
            Barrier barrier = barriers.computeIfAbsent(lane.job(), key -> new Barrier());
            barrier.lanes++;
            LaneRun run = new LaneRun(machine, rank, lane, mirrors.script(rank.id, place, lane), barrier);
            machine.lanes.add(run);
            if (run.spend(machine.jittered(machine.plan.jobs().get(lane.job()).launch()), Cause.LATENCY)) {
                machine.clock.wake(run);
            }
        }
    }

    private Timing timing() {
        Usage usage = new Usage(machine.plan, machine.fabric, machine.fold);
        Tally[] totals = tally(usage);
        Diagnosis diagnosis = new Diagnosis(machine);
        boolean fits = machine.ledger.shortage().isEmpty();
        List<Timing.OfJob> jobs = new ArrayList<>();
        int rounds = 1;
        long end = 0;
        for (int i = 0; i < totals.length; i++) {
            JobClock job = machine.jobs[i];
            int own = Math.max(1, job.rounds);
            rounds = Math.max(rounds, own);
            end = Math.max(end, job.end);
            jobs.add(new Timing.OfJob(
                    diagnosis.status(i),
                    fits && diagnosis.finished(i)
                            ? Arrays.stream(job.roundTimes()).boxed().toList()
                            : List.of(),
                    Arrays.stream(job.milestones).boxed().toList(),
                    job.trail,
                    Usage.perRound(totals[i].doorbells * machine.fold.copies(), own),
                    Usage.perRound(totals[i].payload * machine.fold.copies(), own)));
        }
        Telemetry telemetry = new Telemetry(
                usage.counters(rounds, end),
                excerpt.spans(machine.plan.ranks(), machine.fold.ranks()),
                machine.ledger.history(end),
                usage.traffic(rounds));
        return new Timing(
                jobs,
                machine.ledger.peak(),
                diagnosis.findings(),
                telemetry,
                usage.note().stream().toList(),
                machine.ops);
    }

    /** Fills in the usage, and returns each job's totals. */
    private Tally[] tally(Usage usage) {
        Tally[] jobs = new Tally[machine.jobs.length];
        Arrays.setAll(jobs, job -> new Tally());
        machine.directPaths.forEach(path -> path.report(usage, jobs));
        machine.networkPaths.forEach(path -> path.report(usage, jobs));
        return jobs;
    }
}
