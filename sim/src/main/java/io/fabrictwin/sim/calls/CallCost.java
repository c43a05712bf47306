package io.fabrictwin.sim.calls;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.LibraryProgram;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.plan.StepSpec;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.timed.Timing;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one kind of call takes when all its groups make it at once, with the fabric to themselves.
 *
 * @param times picoseconds, by representative rank: until the last rank that it stands for is done
 * @param loads by {@link ResourceKind}, the share of the busiest such link that the call fills
 * @param wireBytes for one rank, as is {@code doorbells}
 * @param fixedShare of its time, what does not grow with its bytes
 */
record CallCost(
        Map<Integer, Long> times,
        Map<ResourceKind, Double> loads,
        double wireBytes,
        double doorbells,
        Cause bottleneck,
        double fixedShare,
        List<String> shortcuts) {

    private static final long ANY_SIZE = 1L << 44;

    /** A call so much larger or smaller than a measured one takes its time in proportion, if little of that is fixed. */
    private static final double NEAR_SIZE = 0.15;

    private static final double MOST_FIXED = 0.05;

    /** The cost of a call that differs from this one only by this factor of size, if that can be told from it. */
    Optional<CallCost> scaled(double factor) {
        if (Math.abs(factor - 1) > NEAR_SIZE || fixedShare > MOST_FIXED) {
            return Optional.empty();
        }
        Map<Integer, Long> longer = new HashMap<>();
        times.forEach((rank, time) -> longer.put(rank, Math.round(time * (fixedShare + (1 - fixedShare) * factor))));
        return Optional.of(
                new CallCost(longer, loads, wireBytes * factor, doorbells * factor, bottleneck, fixedShare, shortcuts));
    }

    /** Simulates the call, op by op, in a plan of its own. */
    static CallCost measure(Plan step, LibraryCall call, StepRun.OpEngine engine) {
        StepSpec spec = step.jobs().get(0).step().orElseThrow();
        Plan other = spec.timedAs().get(call);
        StepRun.OpTiming run = other == null ? alone(step, call, OptionalInt.empty(), engine) : engine.time(other);
        Timing.OfJob job = run.timing().jobs().get(0);
        if (other != null && job.status() != Status.OK) {
            throw new StuckCall(run.timing().findings());
        }
        long operations = other == null ? 1 : other.jobs().get(0).operations();
        IntToLongFunction time = other == null
                ? rank -> job.milestones().get(run.standIn().applyAsInt(rank))
                : rank -> job.rounds().get(job.rounds().size() - 1) / operations;
        RankGroups groups = call.groups();
        Map<Integer, Long> times = new HashMap<>();
        IntStream.range(0, step.ranks())
                .filter(rank -> groups.groupOf(rank) >= 0)
                .forEach(
                        rank -> times.merge(spec.representative().applyAsInt(rank), time.applyAsLong(rank), Math::max));
        Map<ResourceKind, Double> loads = new EnumMap<>(ResourceKind.class);
        for (Row counter : run.timing().telemetry().counters()) {
            Arrays.stream(ResourceKind.values())
                    .filter(kind -> Types.word(kind).equals(counter.get(Telemetry.KIND)))
                    .forEach(kind -> loads.merge(kind, counter.get(Telemetry.UTILISATION), Math::max));
        }
        double members = other == null
                ? Math.min(groups.count() * groups.size(), job.milestones().size())
                : (double) groups.size() * operations;
        return new CallCost(
                times,
                loads,
                job.wireBytes() / members,
                job.doorbells() / members,
                job.path().largest(),
                (double) job.path().spent(Cause.LATENCY)
                        / Math.max(1, job.path().end()),
                Stream.concat(run.shortcuts().stream(), Stream.ofNullable(other).map(any -> "substituted"))
                        .toList());
    }

    /** Runs the call in one group, or in all. Each rank passes a milestone of its own when its call ends. */
    static StepRun.OpTiming alone(Plan step, LibraryCall call, OptionalInt group, StepRun.OpEngine engine) {
        LibraryProgram program = (LibraryProgram) step.programs().get(0);
        Symmetry symmetry =
                group.isPresent() ? Symmetry.NONE : program.schedule(call).symmetry();
        // Where each run of nodes keeps to itself, the first stands for all, and its nodes can be folded in their turn.
        Fabric fabric = step.fabric();
        // A call inside each node meets neither the switches' hashes nor the network's faults.
        boolean offTheNetwork = symmetry.period() == 1
                && step.cluster().interconnect().nodesPerDomain() == 1
                && Arrays.stream(fabric.health().afflicted())
                        .allMatch(id -> fabric.kind(id).carriesHeaders());
        boolean oneRun = symmetry.turn() > 0
                && step.noise().jitter() == 0
                && step.noise().stragglerRank() < 0
                && (offTheNetwork || (fabric.asymmetry().isEmpty() && symmetry.period() % fabric.period() == 0));
        Cluster part = oneRun ? step.cluster().firstNodes(symmetry.period()).withFaults(List.of()) : step.cluster();
        Job job = Job.of(part.ranks(), 0)
                .withMilestones(Collections.nCopies(part.ranks(), Columns.TIME_US))
                .withSymmetry(oneRun ? new Symmetry(symmetry.turn()) : symmetry);
        // Stages hold unlike amounts, which would keep their nodes from folding. Only the time is wanted here.
        Memory memory = step.buffers().get(0).memory();
        List<Buffer> buffers = Stream.concat(step.buffers().stream().map(Buffer::name), Stream.of("input", "output"))
                .map(name -> new Buffer(name, memory, rank -> ANY_SIZE, false))
                .toList();
        Address input = Address.of(buffers.size() - 2);
        Address output = Address.of(buffers.size() - 1);
        Call declared = program.declared(call);
        StepRun.OpTiming run = engine.time(step.withOnly(
                part,
                job,
                buffers,
                program.withHost(
                        (rank, streams) -> {
                            int own = call.groups().groupOf(rank);
                            if (own >= 0 && own == group.orElse(own)) {
                                streams.get(0).call(declared, input, output);
                                streams.get(0).ops(Script.of(op -> op.milestone(rank)));
                            }
                        },
                        declared)));
        if (run.timing().jobs().get(0).status() == Status.HANG) {
            throw new StuckCall(run.timing().findings());
        }
        return run;
    }

    /** A call that cannot end on this fabric, as when a link is down, or a kernel that races. */
    static final class StuckCall extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient List<Finding> findings;

        StuckCall(List<Finding> findings) {
            this.findings = findings;
        }
    }
}
