package io.fabrictwin.model.library;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.fifo.ProxyKeys;
import io.fabrictwin.model.library.schedule.ChannelSet;
import io.fabrictwin.model.library.schedule.CommResources;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * NCCL or RCCL, as one workload uses it. The workload first makes communicators and declares their calls, which reads
 * settings and makes connections. It then says, in {@link #streams}, what each rank issues.
 */
@Api({"of", "keys", "world", "communicator", "streams"})
public final class Library {
    private static final String WORLD = "world";

    private final Settings settings;
    private final PlanBuilder plan;
    private final boolean repeats;
    private final Map<String, Communicator> communicators = new LinkedHashMap<>();
    private boolean hasStreams;

    /** What one rank's host issues. It is asked on demand and on any thread, so it reads no settings and declares nothing. */
    @Api("issue")
    @FunctionalInterface
    public interface Host {
        void issue(int rank, List<GpuStream> streams);
    }

    private Library(Settings settings, PlanBuilder plan, boolean repeats) {
        this.settings = settings;
        this.plan = plan;
        this.repeats = repeats;
    }

    public static Library of(Settings settings, PlanBuilder plan) {
        return new Library(settings, plan, true);
    }

    /** For a workload in which each rank issues one call, once. Without a library that halves its staging. */
    public static Library forOneCall(Settings settings, PlanBuilder plan) {
        return new Library(settings, plan, false);
    }

    /** The keys that steer and price the library, for a workload to list among its own. */
    public static List<Key<?>> keys() {
        return Stream.of(LibraryKeys.all(), ProxyKeys.KEYS, List.of(CommTopology.CROSS_NIC))
                .<Key<?>>flatMap(List::stream)
                .toList();
    }

    /** The communicator of every rank. */
    public Communicator world() {
        Communicator world = communicators.get(WORLD);
        return world != null ? world : communicator(WORLD, RankGroups.strided(plan.ranks(), plan.ranks(), 1));
    }

    public Communicator communicator(String name, RankGroups groups) {
        if (communicators.containsKey(name)) {
            throw new BadInputException("there are two communicators named " + name + "; rename one");
        }
        boolean fits = groups instanceof RankGroups.Strided strided
                ? strided.ranks() <= plan.ranks()
                : IntStream.range(0, groups.count() * groups.size())
                        .map(i -> groups.rank(i / groups.size(), i % groups.size()))
                        .allMatch(rank -> rank >= 0 && rank < plan.ranks());
        if (!fits) {
            throw new BadInputException(
                    "communicator " + name + " names a rank that does not exist; use 0 to " + (plan.ranks() - 1));
        }
        CommTopology topology = new CommTopology(settings, plan.cluster(), groups);
        String prefix = name.equals(WORLD) ? "" : name + " ";
        Communicator made =
                new Communicator(name, settings, plan, new CommResources(prefix, settings, plan, topology, repeats));
        communicators.put(name, made);
        return made;
    }

    /** What carries the declared calls between nodes, if any of them leaves its own. */
    public Optional<Backend> backend() {
        return communicators.values().stream()
                .flatMap(communicator -> communicator.resources().backend().stream())
                .findFirst();
    }

    /** The job, with that backend in its results. Call it once the calls are declared. */
    public Job withBackend(Job job) {
        return backend().map(used -> job.with(Columns.BACKEND, used.toString())).orElse(job);
    }

    /** What holds if every rank issues the declared calls alike. */
    public Symmetry symmetry() {
        long period = plan.cluster().interconnect().nodesPerDomain();
        for (Call call : calls()) {
            long step = period;
            int own = call.symmetry().period();
            while (own > 0 && period % own != 0) {
                period += step;
            }
            if (own == 0 || period > plan.cluster().nodes()) {
                return Symmetry.NONE;
            }
        }
        return new Symmetry((int) period);
    }

    private List<Call> calls() {
        return communicators.values().stream()
                .flatMap(communicator -> communicator.calls().stream())
                .toList();
    }

    /** Gives every rank of a job streams of these names, and says what its host puts on them. No call is declared after. */
    public void streams(int job, List<String> names, Host host) {
        // A second program would count the same connections' slices from zero again.
        if (hasStreams) {
            throw new BadInputException("Library.streams is called twice; give each job a Library of its own");
        }
        hasStreams = true;
        communicators.values().forEach(Communicator::close);
        List<ChannelSet> channelSets = communicators.values().stream()
                .flatMap(communicator -> communicator.resources().channelSets().stream())
                .toList();
        plan.program(new LibraryProgram(
                job,
                List.copyOf(names),
                host,
                calls(),
                channelSets,
                StreamFlags.of(plan, names),
                settings.get(LibraryKeys.LAUNCH)));
    }
}
